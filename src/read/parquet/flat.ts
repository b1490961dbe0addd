// The fast path, for numbers and booleans. It is ours because hyparquet makes a JavaScript array of
// each page that has a dictionary or a missing value. Here each slot becomes a code into packed
// entries, or the entries are the column as they stand.

import { Cursor } from '../binary/cursor.js'
import { type ElementType, elementsOf } from '../binary/elements.js'
import { type Codes, Indexed } from '../columnar.js'
import { type Chunk, type Page, usesDictionary } from './pages.js'
import { countUp, readBooleans, readIndices } from './runs.js'
import type { Decode } from './slots.js'

const wordsOf = ({ buffer, byteOffset, length }: Uint8Array) =>
  new Int32Array(buffer, byteOffset, length / 4)

/** Copies the dictionary's entries at `codes`, a 32-bit word at a time if their width allows. */
function gather(dictionary: Uint8Array, codes: Codes, width: number, into: Uint8Array): void {
  const [from, to] = width % 4 === 0 ? [dictionary, into].map(wordsOf) : [dictionary, into]
  const units = width / from.BYTES_PER_ELEMENT
  for (let index = 0; index < codes.length; index++) {
    for (let unit = 0; unit < units; unit++)
      to[index * units + unit] = from[codes[index] * units + unit]
  }
}

const booleans: Decode = (slots) => {
  const codes = slots.codesFor(2)
  slots.read(codes, (page, bytes, _, into = codes) => readBooleans(page, bytes, into))
  return new Indexed(codes, [false, true])
}

/** `toPlain` rewrites a page that is neither plain nor of dictionary indices. */
export function numbersIn(
  element: ElementType,
  toPlain?: (page: Page, bytes: Uint8Array, count: number) => Uint8Array,
): Decode {
  const { width } = element
  return (slots, dictionary) => {
    const size = dictionary?.slots ?? 0
    const known = slots.allocate(size * width)
    if (dictionary) known.set(new Cursor(dictionary.unpack().values).take(known.length))
    if (slots.pages.every(usesDictionary)) {
      const codes = slots.codesFor(size)
      slots.read(codes, (page, bytes, _, into = codes) => readIndices(page, bytes, size, into))
      return new Indexed(codes, elementsOf(known, size, element))
    }
    // A writer drops a dictionary that grows large, and spells out the pages that follow.
    const packed = slots.allocate(slots.count * width)
    let length = 0
    const codes = slots.read(undefined, (page, bytes, count, pageCodes) => {
      const into = packed.subarray(length * width, (length + count) * width)
      if (usesDictionary(page))
        gather(known, readIndices(page, bytes, size, new Int32Array(count)), width, into)
      else if (toPlain && page.encoding !== 'PLAIN') into.set(toPlain(page, bytes, count))
      else into.set(new Cursor(bytes).take(into.length))
      if (pageCodes) countUp(pageCodes, length)
      length += count
    })
    const entries = elementsOf(packed, length, element)
    return codes ? new Indexed(codes, entries) : entries
  }
}

/** Gives nothing for a chunk that needs the general path. */
export function flatDecoder({ leaf: { type }, pages }: Chunk): Decode | undefined {
  if (type.storage === 'boolean') return booleans
  const isSimple = pages.every((page) => page.encoding === 'PLAIN' || usesDictionary(page))
  return type.storage === 'fixed' && isSimple ? numbersIn(type.element) : undefined
}
