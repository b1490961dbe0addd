// From consecutive pages to rows. Each slot of a page becomes a code into the entries, unless every
// value is present and spelt out, when the entries are the column as they stand.

import { Cursor } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { Lists } from '../binary/lists.js'
import { type Codes, Indexed, MISSING, type Scalars } from '../columnar.js'
import { bitWidthOf, ENCODING, isAll, readRuns, unpackBits } from './encodings.js'
import { type Decoding, fixedEntries, unknownEncoding, variableEntries } from './entries.js'
import type { Page } from './pages.js'
import type { Leaf } from './schema.js'

export interface Rows {
  count: number
  values: Scalars | Lists
}

const NO_BYTES = new Uint8Array(0)

const usesDictionary = ({ encoding }: Page) =>
  encoding === ENCODING.dictionary || encoding === ENCODING.plainDictionary

const slotsIn = (pages: Page[]) => pages.reduce((sum, page) => sum + page.slots, 0)

function readLevels(bytes: Uint8Array | undefined, highest: number, into: Int32Array): Int32Array {
  readRuns(bytes ?? NO_BYTES, bitWidthOf(highest), highest + 1, into)
  return into
}

/** A list may go on from one page into the next. */
export function startsRow(page: Page, leaf: Leaf): boolean {
  if (leaf.itemLevel === undefined) return true
  return page.slots > 0 && readLevels(page.unpack().repetitions, 1, new Int32Array(1))[0] === 0
}

function codesFor(slots: number, entries: number, { allocate }: Decoding): Codes {
  const Type = entries <= 128 ? Int8Array : Int32Array
  return new Type(allocate(slots * Type.BYTES_PER_ELEMENT).buffer, 0, slots)
}

function readCodes<Into extends Codes>(bytes: Uint8Array, limit: number, into: Into): Into {
  readRuns(bytes.subarray(1), new Cursor(bytes).byte(), limit, into)
  return into
}

function countUp(codes: Codes, first: number): void {
  for (let index = 0; index < codes.length; index++) codes[index] = first + index
}

function countEqual(levels: Int32Array, level: number): number {
  let count = 0
  for (let slot = 0; slot < levels.length; slot++) count += +(levels[slot] === level)
  return count
}

/** Moves the codes of the values that are present, which come first, out to their slots. */
function spread(codes: Codes, present: number, levels: Int32Array, valueLevel: number): void {
  for (let slot = levels.length - 1, next = present; slot >= next; slot--)
    codes[slot] = levels[slot] === valueLevel ? codes[--next] : MISSING
}

function readBooleans(bytes: Uint8Array, encoding: number, into: Codes): void {
  if (encoding === ENCODING.plain) unpackBits(bytes, 1, 2, into)
  else if (encoding === ENCODING.rle) readRuns(bytes.subarray(4), 1, 2, into)
  else throw unknownEncoding(encoding)
}

function listsOf(
  items: Scalars,
  repetitions: Int32Array,
  levels: Int32Array,
  itemLevel: number,
): Rows {
  ensure(repetitions[0] === 0, 'a list has no start')
  const count = countEqual(repetitions, 0)
  const [starts, lengths] = [new Int32Array(count), new Int32Array(count)]
  for (let slot = 0, row = -1; slot < levels.length; slot++) {
    if (repetitions[slot] === 0) starts[++row] = slot
    if (levels[slot] >= itemLevel) lengths[row]++
    else if (levels[slot] < itemLevel - 1) lengths[row] = MISSING
  }
  return { count, values: new Lists(starts, lengths, items) }
}

export function decodePages(
  leaf: Leaf,
  dictionary: Page | undefined,
  pages: Page[],
  decoding: Decoding,
): Rows {
  const { type, valueLevel, itemLevel } = leaf
  const slots = slotsIn(pages)
  const dictionarySize = dictionary && pages.some(usesDictionary) ? dictionary.slots : 0
  // A writer drops a dictionary that grows large. Its pages are then spelt out like the rest.
  const isSpeltOut = type.storage !== 'boolean' && !pages.every(usesDictionary)
  const capacity = dictionarySize + (isSpeltOut ? slots : 0)
  const entries =
    type.storage === 'fixed'
      ? fixedEntries(type.element, capacity, decoding)
      : type.storage === 'bytes'
        ? variableEntries(type.scale, decoding)
        : undefined
  if (dictionary && dictionarySize > 0)
    entries?.add(dictionary.unpack().values, dictionarySize, ENCODING.plain)

  const lists = itemLevel !== undefined && {
    repetitions: new Int32Array(slots),
    levels: new Int32Array(slots),
  }
  let codes = isSpeltOut ? undefined : codesFor(slots, dictionarySize, decoding)
  let [start, entryCount] = [0, 0]
  for (const page of pages) {
    const { repetitions, definitions, values } = page.unpack()
    const end = start + page.slots
    let levels: Int32Array | undefined
    if (lists) {
      readLevels(repetitions, 1, lists.repetitions.subarray(start, end))
      levels = readLevels(definitions, valueLevel, lists.levels.subarray(start, end))
    } else if (valueLevel > 0 && !isAll(valueLevel, definitions ?? NO_BYTES, page.slots)) {
      levels = readLevels(definitions, valueLevel, new Int32Array(page.slots))
    }
    const present = levels ? countEqual(levels, valueLevel) : page.slots
    if (!codes && present < page.slots) {
      codes = codesFor(slots, slots, decoding)
      countUp(codes.subarray(0, start), 0)
    }
    const presentCodes = codes?.subarray(start, start + present) ?? new Int32Array(0)
    if (present > 0) {
      if (!entries) readBooleans(values, page.encoding, presentCodes)
      else if (!isSpeltOut) readCodes(values, dictionarySize, presentCodes)
      else {
        if (usesDictionary(page))
          entries.repeat(readCodes(values, dictionarySize, new Int32Array(present)))
        else entries.add(values, present, page.encoding)
        countUp(presentCodes, entryCount)
        entryCount += present
      }
    }
    if (codes && levels) spread(codes.subarray(start, end), present, levels, valueLevel)
    start = end
  }

  const spelt = entries?.finish(isSpeltOut ? dictionarySize : 0) ?? [false, true]
  const items = codes ? new Indexed(codes, spelt) : spelt
  return lists
    ? listsOf(items, lists.repetitions, lists.levels, itemLevel)
    : { count: slots, values: items }
}
