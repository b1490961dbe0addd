// Any page: text, lists, Spark ML vectors and the rarer encodings. hyparquet decodes the values,
// raw, since its own decimals are rounded twice. Levels and dictionary indices do not go through
// it, as it fails on a last run without padding and on indices of over 24 bits.

import type { ColumnDecoder, DataPageHeader, DecodedArray } from 'hyparquet/src/types.js'
import { bytesOf, ENDS_EARLY } from '../binary/cursor.js'
import { ensure, fromLibrary, unsupported } from '../binary/damage.js'
import { decimalAt, elementsOf, MAX_DECIMAL_BYTES } from '../binary/elements.js'
import { Lists } from '../binary/lists.js'
import { Indexed, MISSING, type Scalars } from '../columnar.js'
import { uuidText } from '../spelling.js'
import { countDeltas, ensurePrefixes } from './guards.js'
import { binaryText, int96Text, stringText } from './keys.js'
import { type Decode, type Page, type Rows, slotsIn, usesDictionary } from './pages.js'
import { countAt, countUp, readBooleans, readIndices, readLevels, spread } from './runs.js'
import type { Leaf, LeafType } from './schema.js'

const CORRUPT_PAGE = 'a page is corrupt'
const SPELLINGS = { string: stringText, binary: binaryText, uuid: uuidText }

function joinedBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0))
  let filled = 0
  for (const part of parts) {
    joined.set(part, filled)
    filled += part.length
  }
  return joined
}

/** The values that pages spell out, each as our columns hold it. */
function entriesOf(pages: DecodedArray[], type: LeafType): ArrayLike<unknown> {
  if (type.storage === 'fixed') {
    const { width } = type.element
    const parts = pages.flatMap((page) => (ArrayBuffer.isView(page) ? bytesOf(page) : page))
    const count = pages.reduce((sum, { length }) => sum + length, 0)
    const packed = joinedBytes(parts)
    ensure(packed.length === count * width, 'a value has the wrong length')
    return elementsOf(packed, count, type.element)
  }
  if (type.storage === 'boolean') return [false, true]
  const { meaning, scale } = type
  return ([] as unknown[]).concat(...pages).map((bytes) => {
    if (meaning === 'int96') return int96Text(bytes as bigint)
    ensure(bytes instanceof Uint8Array, CORRUPT_PAGE)
    if (meaning !== 'decimal') return SPELLINGS[meaning](bytes)
    const width = bytes.length
    ensure(width > 0 && width <= MAX_DECIMAL_BYTES, 'a decimal has an impossible length')
    return decimalAt(bytes, 0, { kind: 'decimal', width, scale, isBigEndian: true })
  })
}

function listsOf(
  items: Scalars,
  repetitions: Int8Array,
  levels: Int8Array,
  itemLevel: number,
): Rows {
  ensure(repetitions[0] === 0, 'a list has no start')
  const count = countAt(0, repetitions)
  const [starts, lengths] = [new Int32Array(count), new Int32Array(count)]
  for (let slot = 0, row = -1; slot < levels.length; slot++) {
    if (repetitions[slot] === 0) starts[++row] = slot
    if (levels[slot] >= itemLevel) lengths[row]++
    else if (levels[slot] < itemLevel - 1) lengths[row] = MISSING
  }
  return { count, values: new Lists(starts, lengths, items) }
}

async function loadValueReader({ element }: Leaf, memory: number) {
  const { readDataPage } = await import('hyparquet/src/datapage.js')
  const { deltaBinaryUnpack } = await import('hyparquet/src/delta.js')
  // With no path, hyparquet looks for no levels.
  const column = { type: element.type, element, schemaPath: [] } as unknown as ColumnDecoder

  return ({ encoding, slots }: Page, bytes: Uint8Array, count: number) =>
    fromLibrary(CORRUPT_PAGE, () => {
      if (encoding === 'DELTA_BYTE_ARRAY') ensurePrefixes(bytes, slots, memory, deltaBinaryUnpack)
      if (encoding?.startsWith('DELTA')) ensure(countDeltas(bytes, slots) >= count, ENDS_EARLY)
      else if (encoding !== 'PLAIN' && encoding !== 'BYTE_STREAM_SPLIT')
        throw unsupported('this encoding', 'Write the file with the plain or dictionary encoding.')
      const header = { num_values: count, encoding } as DataPageHeader
      // hyparquet reads as far as the buffer goes, so it gets an exact copy.
      return readDataPage(new Uint8Array(bytes), header, column).dataPage
    })
}

export async function generalDecoder(leaf: Leaf, memory: number): Promise<Decode> {
  const readValues = await loadValueReader(leaf, memory)
  const { type, valueLevel, itemLevel } = leaf
  return (pages, dictionary) => {
    const codes = new Int32Array(slotsIn(pages))
    const [repetitions, levels] = [0, 0].map(() => new Int8Array(codes.length))
    const spelt = dictionary
      ? [readValues(dictionary, dictionary.unpack().values, dictionary.slots)]
      : []
    const dictionarySize = dictionary?.slots ?? 0
    let [start, entryCount] = [0, dictionarySize]
    for (const page of pages) {
      const sections = page.unpack()
      const end = start + page.slots
      if (itemLevel) readLevels(sections.repetitions, 1, repetitions.subarray(start, end))
      const pageLevels = readLevels(sections.definitions, valueLevel, levels.subarray(start, end))
      const present = countAt(valueLevel, pageLevels)
      const into = codes.subarray(start, start + present)
      // A page of only missing values may have no bytes for them, whatever its encoding.
      if (present > 0) {
        if (type.storage === 'boolean') readBooleans(sections.values, page.encoding, into)
        else if (usesDictionary(page)) readIndices(sections.values, dictionarySize, into)
        else {
          spelt.push(readValues(page, sections.values, present))
          countUp(into, entryCount)
          entryCount += present
        }
      }
      spread(codes.subarray(start, end), present, valueLevel, pageLevels)
      start = end
    }
    const entries = fromLibrary(CORRUPT_PAGE, () => entriesOf(spelt, type))
    const items = new Indexed(codes, entries)
    if (itemLevel) return listsOf(items, repetitions, levels, itemLevel)
    return { count: codes.length, values: items }
  }
}
