// A slicing's first few groups are listed before the scan, and each row's place in the list rides
// along with its scores. The sort of the whole table then serves them too.

import { bitsOf, type Keys, keysOfNames, nameAt } from '../../engine/keys.js'
import { reusable } from '../../engine/rows.js'
import { SAMPLE_ROWS } from '../../engine/store.js'
import { type Design, isPaired, isResampled } from '../../estimate/design.js'

/** The listed groups' coded names (see slicing.ts). */
export type Listed = (string | null)[]

/**
 * Every task of a sweep keeps the sums of each cell, problem and pair, so together they must be
 * few.
 */
const MAX_STATES = 1024
const TABLE_BITS = 13

/**
 * Picks the groups to list from the first rows. None are listed for the bootstrap, which needs a
 * group's rows on their own, or for a join, which also needs the rows without labels.
 */
export function listedGroups(
  design: Omit<Design, 'divisions'>,
  by: Keys[],
): (Listed | undefined)[] {
  const { settings, scores } = design
  if (scores === 0 || settings.hasNoLabels || settings.isJoined || isResampled(design)) return []
  const states = scores + 1 + (isPaired(design) ? (scores * (scores - 1)) / 4 : 0)
  const width = 1 + (settings.netBenefit?.length ?? 0) / 10
  let room = Math.floor(MAX_STATES / width / Math.max(1, states - +!settings.multiclass))
  return by.map((keys) => {
    const firsts = new Map<number, number>()
    for (let row = 0; row < Math.min(keys.keys.length, SAMPLE_ROWS) && firsts.size <= room; row++)
      if (!firsts.has(keys.keys[row])) firsts.set(keys.keys[row], row)
    // Rows that start with a single group are likely sorted, and the others are still to come.
    if (firsts.size < 2 || firsts.size > room) return undefined
    room -= firsts.size
    return Array.from(firsts.values(), (row) => nameAt(keys, row))
  })
}

export const keysOfListed = (names: Listed): Keys =>
  keysOfNames([...names.keys()], names, new Float64Array(names.length))

function lookUp(table: Float64Array, codes: Int32Array, into: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = table[codes[row]]
  return into
}

const placeOf = (low: number, high: number) =>
  Math.imul(low ^ high, 0x9e3779b1) >>> (32 - TABLE_BITS)

/** Finds each row's place in a list. A group that is not in it gets the place after the last. */
export class GroupFinder {
  private readonly bits: Int32Array
  private readonly table = new Int16Array(1 << TABLE_BITS)
  private readonly take = reusable(Float64Array)

  constructor(private readonly names: Listed) {
    this.bits = bitsOf(keysOfListed(names).keys)
    this.table.fill(names.length)
    for (const group of names.keys()) {
      let place = placeOf(this.bits[2 * group], this.bits[2 * group + 1])
      while (this.table[place] < names.length) place = (place + 1) % this.table.length
      this.table[place] = group
    }
  }

  /** The next call overwrites the result. */
  cellsOf(keys: Keys): Float64Array {
    const { coded } = keys
    if (!coded) return this.find(keys, this.take(keys.keys.length))
    const ofCode = this.find(coded.names, new Float64Array(coded.names.keys.length))
    return lookUp(ofCode, coded.codes, this.take(coded.codes.length))
  }

  private find(keys: Keys, cells: Float64Array): Float64Array {
    this.lookUpKeys(bitsOf(keys.keys), cells)
    if (keys.texts) this.checkTexts(keys, keys.texts.starts, cells)
    return cells
  }

  private lookUpKeys(rows: Int32Array, into: Float64Array): void {
    const { bits, table } = this
    const unlisted = this.names.length
    for (let row = 0; row < into.length; row++) {
      const low = rows[2 * row]
      const high = rows[2 * row + 1]
      let place = placeOf(low, high)
      let group = table[place]
      while (group !== unlisted && (bits[2 * group] !== low || bits[2 * group + 1] !== high)) {
        place = (place + 1) & (table.length - 1)
        group = table[place]
      }
      into[row] = group
    }
  }

  /**
   * Unlists rows whose name only shares a hash with a listed one. Each stored text is read once.
   */
  private checkTexts(keys: Keys, starts: Int32Array, cells: Float64Array): void {
    const { names } = this
    const known = new Int32Array(names.length + 1).fill(-1)
    for (let row = 0; row < cells.length; row++) {
      const group = cells[row] | 0
      if (starts[row] === known[group] || group === names.length) continue
      if (nameAt(keys, row) === names[group]) known[group] = starts[row]
      else cells[row] = names.length
    }
  }
}
