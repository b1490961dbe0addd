// A slot is a value, a missing value or an empty list. Levels say which, and where each row starts.

import { ensure } from '../binary/damage.js'
import { Lists, picked } from '../binary/lists.js'
import { type Codes, MISSING, type Scalars } from '../columnar.js'
import type { Page } from './pages.js'
import { countAt, countUp, isAll, readLevels, spread } from './runs.js'
import type { Leaf } from './schema.js'

export interface Rows {
  count: number
  values: Scalars | Lists
}

/** Gives a value for each slot. There is a dictionary if any of the pages uses it. */
export type Decode = (slots: Slots, dictionary?: Page) => Scalars

/** Reads a page's `count` values, and writes their codes unless there is no need for any. */
type ReadValues = (page: Page, bytes: Uint8Array, count: number, codes?: Codes) => void

/**
 * Moves `places` on to the next item of one list, and tells whether they are now the `wanted` ones.
 */
function movesTo(wanted: number[], places: Int32Array, list: number): boolean {
  if (list > 0) places[list - 1]++
  return places.fill(0, list).every((place, at) => place === wanted[at])
}

/** Consecutive pages that hold whole rows. The memory from `allocate` need not be zeroed. */
export class Slots {
  readonly count: number
  /** Only lists keep their levels. */
  private readonly kept?: Int8Array[]

  constructor(
    readonly pages: Page[],
    private readonly leaf: Leaf,
    readonly allocate: (length: number) => Uint8Array<ArrayBuffer>,
  ) {
    this.count = pages.reduce((sum, { slots }) => sum + slots, 0)
    if (leaf.itemLevels.length > 0)
      this.kept = [new Int8Array(this.count), new Int8Array(this.count)]
  }

  codesFor(entries: number): Codes {
    const Type = entries <= 128 ? Int8Array : Int32Array
    return new Type(this.allocate(this.count * Type.BYTES_PER_ELEMENT).buffer, 0, this.count)
  }

  /** Without `given` codes, it makes some only if a value is missing. */
  read(given: Codes | undefined, read: ReadValues): Codes | undefined {
    const { valueLevel, itemLevels } = this.leaf
    let [codes, start] = [given, 0]
    for (const page of this.pages) {
      const { repetitions, definitions, values } = page.unpack()
      const end = start + page.slots
      let [repeats, levels] = this.kept?.map((all) => all.subarray(start, end)) ?? []
      if (repeats) readLevels(page, repetitions, itemLevels.length, repeats)
      else if (valueLevel > 0 && !isAll(valueLevel, definitions, page.slots))
        levels = new Int8Array(page.slots)
      const present = levels
        ? countAt(valueLevel, readLevels(page, definitions, valueLevel, levels))
        : page.slots
      if (!codes && present < page.slots) {
        codes = this.codesFor(this.count)
        countUp(codes.subarray(0, start), 0)
      }
      // A page of only missing values may have no bytes for them, whatever its encoding.
      if (present > 0) read(page, values, present, codes?.subarray(start, start + present))
      if (codes && levels) spread(codes.subarray(start, end), present, valueLevel, levels)
      start = end
    }
    return codes
  }

  /** The rows that the slots' values make, once they are read. */
  rowsOf(values: Scalars): Rows {
    if (!this.kept) return { count: this.count, values }
    const { itemLevels, elements } = this.leaf
    const depth = elements.length
    const itemLevel = itemLevels[depth] ?? itemLevels[depth - 1]
    const [repetitions, levels] = this.kept
    ensure(repetitions[0] === 0, 'a list has no start')
    const count = countAt(0, repetitions)
    const [starts, lengths] = [new Int32Array(count), new Int32Array(count).fill(MISSING)]
    const places = new Int32Array(depth)
    for (let slot = 0, row = -1, isChosen = true; slot < levels.length; slot++) {
      // Which list has a new item here, from 1 for the outermost. 0 is a new row.
      const list = repetitions[slot]
      if (list === 0) starts[++row] = slot
      if (list <= depth) {
        isChosen = depth === 0 || movesTo(elements, places, list)
        if (isChosen) starts[row] = slot
        if (isChosen && levels[slot] >= itemLevel - 1) lengths[row] = 0
      }
      if (isChosen && levels[slot] >= itemLevel) lengths[row]++
    }
    if (depth < itemLevels.length) return { count, values: new Lists(starts, lengths, values) }
    const chosen = starts.map((slot, row) => (lengths[row] > 0 ? slot : MISSING))
    return { count, values: picked(chosen, values) }
  }
}
