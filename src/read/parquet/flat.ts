// The fast path, for flat numbers and booleans in plain or dictionary pages. It is ours because
// hyparquet makes a JavaScript array of each such page that has a dictionary or a missing value.
// Here each row becomes a code into packed entries, or the entries are the column as they stand.

import { Cursor } from '../binary/cursor.js'
import { type ElementType, elementsOf } from '../binary/elements.js'
import { type Codes, Indexed, type Scalars } from '../columnar.js'
import { type Chunk, type Decode, type Page, slotsIn, usesDictionary } from './pages.js'
import { countAt, countUp, isAll, readBooleans, readIndices, readLevels, spread } from './runs.js'

/** Gives memory that need not be zeroed. */
type Allocate = (length: number) => Uint8Array<ArrayBuffer>

/** Reads a page's `count` values, and writes their codes unless there is no need for any. */
type ReadValues = (page: Page, bytes: Uint8Array, count: number, codes?: Codes) => void

function codesFor(slots: number, entries: number, allocate: Allocate): Codes {
  const Type = entries <= 128 ? Int8Array : Int32Array
  return new Type(allocate(slots * Type.BYTES_PER_ELEMENT).buffer, 0, slots)
}

const wordsOf = ({ buffer, byteOffset, length }: Uint8Array) =>
  new Int32Array(buffer, byteOffset, length / 4)

/** Copies the dictionary's entries at `codes`, a 32-bit word at a time if their width allows. */
function gather(dictionary: Uint8Array, codes: Int32Array, width: number, into: Uint8Array): void {
  const [from, to] = width % 4 === 0 ? [dictionary, into].map(wordsOf) : [dictionary, into]
  const units = width / from.BYTES_PER_ELEMENT
  for (let index = 0; index < codes.length; index++) {
    for (let unit = 0; unit < units; unit++)
      to[index * units + unit] = from[codes[index] * units + unit]
  }
}

class FlatDecoder {
  constructor(
    private readonly valueLevel: number,
    private readonly allocate: Allocate,
  ) {}

  booleans(pages: Page[]): Scalars {
    const codes = codesFor(slotsIn(pages), 2, this.allocate)
    this.readPages(pages, codes, ({ encoding }, bytes, _, into = codes) =>
      readBooleans(bytes, encoding, into),
    )
    return new Indexed(codes, [false, true])
  }

  numbers(element: ElementType, pages: Page[], dictionary?: Page): Scalars {
    const size = dictionary?.slots ?? 0
    const entries = this.allocate(size * element.width)
    if (dictionary) entries.set(new Cursor(dictionary.unpack().values).take(entries.length))
    // A writer drops a dictionary that grows large, and spells out the pages that follow.
    if (!pages.every(usesDictionary)) return this.speltOut(element, pages, entries)
    const codes = codesFor(slotsIn(pages), size, this.allocate)
    this.readPages(pages, codes, (_page, bytes, _, into = codes) => readIndices(bytes, size, into))
    return new Indexed(codes, elementsOf(entries, size, element))
  }

  private speltOut(element: ElementType, pages: Page[], dictionary: Uint8Array): Scalars {
    const { width } = element
    const packed = this.allocate(slotsIn(pages) * width)
    let length = 0
    const codes = this.readPages(pages, undefined, (page, bytes, count, pageCodes) => {
      const into = packed.subarray(length * width, (length + count) * width)
      if (usesDictionary(page)) {
        const indices = readIndices(bytes, dictionary.length / width, new Int32Array(count))
        gather(dictionary, indices, width, into)
      } else into.set(new Cursor(bytes).take(into.length))
      if (pageCodes) countUp(pageCodes, length)
      length += count
    })
    const entries = elementsOf(packed, length, element)
    return codes ? new Indexed(codes, entries) : entries
  }

  /** Without `given` codes, it makes some only if a value is missing. */
  private readPages(pages: Page[], given: Codes | undefined, read: ReadValues): Codes | undefined {
    const { valueLevel } = this
    let [codes, start] = [given, 0]
    for (const page of pages) {
      const { definitions, values } = page.unpack()
      const isFull = valueLevel === 0 || isAll(valueLevel, definitions, page.slots)
      const levels = isFull
        ? undefined
        : readLevels(definitions, valueLevel, new Int8Array(page.slots))
      const present = levels ? countAt(valueLevel, levels) : page.slots
      if (!codes && present < page.slots) {
        codes = codesFor(slotsIn(pages), slotsIn(pages), this.allocate)
        countUp(codes.subarray(0, start), 0)
      }
      if (present > 0) read(page, values, present, codes?.subarray(start, start + present))
      if (codes && levels)
        spread(codes.subarray(start, start + page.slots), present, valueLevel, levels)
      start += page.slots
    }
    return codes
  }
}

/** Gives nothing for a chunk that needs the general path. */
export function flatDecoder({ leaf, pages }: Chunk, allocate: Allocate): Decode | undefined {
  const { type, itemLevel, valueLevel } = leaf
  if (itemLevel !== undefined) return undefined
  const decoder = new FlatDecoder(valueLevel, allocate)
  const packed = pages.filter(({ encoding }) => encoding !== 'PLAIN')
  if (type.storage === 'boolean')
    return (run) => ({ count: slotsIn(run), values: decoder.booleans(run) })
  if (type.storage !== 'fixed' || !packed.every(usesDictionary)) return undefined
  return (run, dictionary) => ({
    count: slotsIn(run),
    values: decoder.numbers(type.element, run, dictionary),
  })
}
