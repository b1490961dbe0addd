import type { Backend, Field, Tally } from '../backend/backend.js'
import { joinSums, sumOf } from '../backend/sum.js'

export function emptyTally(): Tally {
  return {
    negatives: 0,
    positives: 0,
    fp: sumOf(0),
    tp: sumOf(0),
    fpCost: sumOf(0),
    tpCost: sumOf(0),
  }
}

export function joinTallies(left: Tally, right: Tally): Tally {
  return {
    negatives: left.negatives + right.negatives,
    positives: left.positives + right.positives,
    fp: joinSums(left.fp, right.fp),
    tp: joinSums(left.tp, right.tp),
    fpCost: joinSums(left.fpCost, right.fpCost),
    tpCost: joinSums(left.tpCost, right.tpCost),
  }
}

export function rowsOf(tally: Tally): number {
  return tally.negatives + tally.positives
}

/** Adds the rows that `partition` just left in the backend's columns, one tally a range. */
export function addPartition(
  tallies: Tally[],
  backend: Backend,
  fields: readonly Field[],
  offsets: Uint32Array,
): void {
  const hasWeights = fields.includes('weights')
  const hasCosts = fields.includes('costs')
  for (let range = 0; range < tallies.length; range++) {
    const tally = tallies[range]
    const start = offsets[2 * range]
    const middle = offsets[2 * range + 1]
    const end = offsets[2 * range + 2]
    tally.negatives += middle - start
    tally.positives += end - middle
    if (hasWeights) {
      backend.addUp(tally.fp, 'weights', start, middle)
      backend.addUp(tally.tp, 'weights', middle, end)
    } else {
      tally.fp.value = tally.negatives
      tally.tp.value = tally.positives
    }
    if (hasCosts) {
      backend.addUp(tally.fpCost, 'costs', start, middle)
      backend.addUp(tally.tpCost, 'costs', middle, end)
    }
  }
}
