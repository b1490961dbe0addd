// Any page, through hyparquet: text, lists, Spark ML vectors and the rarer encodings.
// It is asked for raw values, since its own decimals are rounded twice.

import type { ColumnDecoder, DataPageHeader, DecodedArray } from 'hyparquet/src/types.js'
import { bytesOf, Cursor, ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { damage, ensure, fromLibrary, unsupported } from '../binary/damage.js'
import { decimalAt, elementsOf, MAX_DECIMAL_BYTES } from '../binary/elements.js'
import { Lists } from '../binary/lists.js'
import { stringOf } from '../binary/strings.js'
import { Indexed, MISSING, type Scalars } from '../columnar.js'
import { countDeltas, countRuns, ensurePrefixes } from './guards.js'
import { type Decode, type Page, type Rows, slotsIn, usesDictionary } from './pages.js'
import { OUT_OF_RANGE } from './runs.js'
import type { Leaf, LeafType } from './schema.js'

type Levels = ArrayLike<number>

const CORRUPT_PAGE = 'a page is corrupt'
/** hyparquet unpacks wider indices wrongly. */
const MAX_INDEX_BITS = 24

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
  const values = ([] as unknown[]).concat(...pages)
  if (type.storage === 'boolean') return values
  const { scale } = type
  return values.map((bytes) => {
    ensure(bytes instanceof Uint8Array, CORRUPT_PAGE)
    if (scale === undefined) return stringOf(bytes)
    const width = bytes.length
    ensure(width > 0 && width <= MAX_DECIMAL_BYTES, 'a decimal has an impossible length')
    return decimalAt(bytes, 0, { kind: 'decimal', width, scale, isBigEndian: true })
  })
}

/** Gives each slot the code of its value, which is an index if there are any, or counts on. */
function writeCodes(
  codes: Int32Array,
  levels: Levels,
  valueLevel: number,
  { indices, first, limit }: { indices?: Levels; first: number; limit: number },
): void {
  for (let slot = 0, next = 0; slot < codes.length; slot++) {
    const level = valueLevel === 0 ? 0 : levels[slot]
    if (level < valueLevel) codes[slot] = MISSING
    else {
      const code = indices ? indices[next++] : first + next++
      if (!(level === valueLevel && code >= 0 && code < limit)) throw damage(OUT_OF_RANGE)
      codes[slot] = code
    }
  }
}

function listsOf(items: Scalars, repetitions: Levels, levels: Levels, itemLevel: number): Rows {
  ensure(repetitions[0] === 0, 'a list has no start')
  let count = 0
  for (let slot = 0; slot < levels.length; slot++) count += +(repetitions[slot] === 0)
  const [starts, lengths] = [new Int32Array(count), new Int32Array(count)]
  for (let slot = 0, row = -1; slot < levels.length; slot++) {
    if (repetitions[slot] === 0) starts[++row] = slot
    if (levels[slot] >= itemLevel) lengths[row]++
    else if (levels[slot] < itemLevel - 1) lengths[row] = MISSING
  }
  return { count, values: new Lists(starts, lengths, items) }
}

/** A section of levels as the first version of a page has it: after its length. */
function withLength(levels: Uint8Array, highest: number, slots: number): Uint8Array[] {
  if (highest === 0) return []
  ensure(countRuns(levels, 32 - Math.clz32(highest), slots) >= slots, ENDS_EARLY)
  const length = new Uint8Array(4)
  viewOf(length).setUint32(0, levels.length, true)
  return [length, levels]
}

async function loadPageReader(leaf: Leaf, memory: number) {
  const { readDataPage } = await import('hyparquet/src/datapage.js')
  const { deltaBinaryUnpack } = await import('hyparquet/src/delta.js')
  const element = leaf.path[leaf.path.length - 1]

  /** The most values that the bytes can give, where hyparquet would not notice too few. */
  function capacityOf(page: Page, bytes: Uint8Array): number {
    const { encoding, slots } = page
    if (encoding === 'PLAIN' || encoding === 'BYTE_STREAM_SPLIT') return slots
    if (leaf.type.storage === 'boolean') {
      ensure(encoding === 'RLE', CORRUPT_PAGE)
      return countRuns(bytes.subarray(4), 1, slots)
    }
    if (usesDictionary(page)) {
      const width = new Cursor(bytes).byte()
      if (width <= MAX_INDEX_BITS) return width ? countRuns(bytes.subarray(1), width, slots) : slots
      throw unsupported('a dictionary this large', 'Write the file with smaller row groups.')
    }
    if (encoding === 'DELTA_BYTE_ARRAY') ensurePrefixes(bytes, slots, memory, deltaBinaryUnpack)
    if (encoding?.startsWith('DELTA')) return countDeltas(bytes, slots)
    throw unsupported('this encoding', 'Write the file with the plain or dictionary encoding.')
  }

  return (page: Page) => {
    const { repetitions, definitions, values } = page.unpack()
    // hyparquet reads as far as the buffer goes, and keeps views of it, so it gets an exact copy.
    const bytes = joinedBytes([
      ...withLength(repetitions, page.isDictionary ? 0 : +!!leaf.itemLevel, page.slots),
      ...withLength(definitions, page.isDictionary ? 0 : leaf.valueLevel, page.slots),
      values,
    ])
    const schemaPath = page.isDictionary ? [] : leaf.path.map((element) => ({ element }))
    // A page of only missing values may have no bytes for them, whatever its encoding.
    const encoding = values.length === 0 ? 'PLAIN' : page.encoding
    return fromLibrary(CORRUPT_PAGE, () => {
      const capacity = values.length === 0 ? 0 : capacityOf(page, values)
      const header = { num_values: page.slots, encoding } as DataPageHeader
      const column = { type: element.type, element, schemaPath } as ColumnDecoder
      const decoded = readDataPage(bytes, header, column)
      ensure(decoded.dataPage.length <= capacity, ENDS_EARLY)
      return decoded
    })
  }
}

export async function generalDecoder(leaf: Leaf, memory: number): Promise<Decode> {
  const readPage = await loadPageReader(leaf, memory)
  const { type, valueLevel, itemLevel } = leaf
  return (pages, dictionary) => {
    const codes = new Int32Array(slotsIn(pages))
    const spelt = dictionary && pages.some(usesDictionary) ? [readPage(dictionary).dataPage] : []
    const dictionarySize = spelt[0]?.length ?? 0
    const [repetitions, levels] = [0, 0].map(() => new Uint8Array(itemLevel ? codes.length : 0))
    let [start, entryCount] = [0, dictionarySize]
    for (const page of pages) {
      const { repetitionLevels, definitionLevels, dataPage } = readPage(page)
      const indices = usesDictionary(page) ? (dataPage as Levels) : undefined
      const limit = indices ? dictionarySize : entryCount + dataPage.length
      const pageCodes = codes.subarray(start, start + page.slots)
      writeCodes(pageCodes, definitionLevels, valueLevel, { indices, first: entryCount, limit })
      if (!indices) {
        spelt.push(dataPage)
        entryCount = limit
      }
      if (itemLevel) {
        repetitions.set(repetitionLevels, start)
        levels.set(definitionLevels, start)
      }
      start += page.slots
    }
    const items = new Indexed(
      codes,
      fromLibrary(CORRUPT_PAGE, () => entriesOf(spelt, type)),
    )
    if (itemLevel) return listsOf(items, repetitions, levels, itemLevel)
    return { count: codes.length, values: items }
  }
}
