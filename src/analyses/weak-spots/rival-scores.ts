// Tells another model's scores from a feature. Within a band of them any model ranks badly, so a
// search would blame the band and hide the real faults.

import type { Steps } from '../../engine/work.js'
import { sum } from '../../estimate/means.js'
import { strataIn, widthOfProfile } from '../../metrics/strata.js'
import type { Axis } from './axes.js'
import type { Search } from './search.js'

/** Models of one outcome mostly agree by more than this, and a single feature by less. */
const LEAST_CORRELATION = 0.6
/** With fewer, a column is a flag or a rating. */
const LEAST_BINS = 8

export const mayBeProbabilities = ({ isOrdered, bins, binning }: Axis): boolean =>
  !!isOrdered &&
  bins >= LEAST_BINS &&
  binning.bounds.slice(1).every((edge) => edge >= 0 && edge <= 1)

/** Each bin's middle rank, minus the mean rank. */
function centredRanks(weights: number[]): number[] {
  let below = -sum(weights) / 2
  return weights.map((weight) => {
    below += weight
    return below - weight / 2
  })
}

/** Spearman's, of a table of weights. */
function rankCorrelation(table: number[][]): number {
  const margins = [table.map(sum), table[0].map((_, at) => sum(table.map((row) => row[at])))]
  const [ofRows, ofColumns] = margins.map(centredRanks)
  const [rowSquares, columnSquares] = [ofRows, ofColumns].map((ranks, side) =>
    sum(ranks.map((rank, at) => margins[side][at] * rank ** 2)),
  )
  const products = table.flatMap((row, bin) =>
    row.map((weight, at) => weight * ofRows[bin] * ofColumns[at]),
  )
  return sum(products) / Math.sqrt(rowSquares * columnSquares)
}

/** Those of the search's axes that rise or fall closely with its model's scores. */
export function* rivalScoresIn({ axes, strata, count }: Search): Steps<Axis[]> {
  if (axes.length === 0) return []
  const tables = yield* count([])
  const width = widthOfProfile(strata)
  return axes.filter(({ bins }, at) => {
    // The first bin holds the missing values.
    const weights = Array.from({ length: bins - 1 }, (_, bin) => {
      const profile = tables[at].subarray((bin + 1) * width, (bin + 2) * width)
      return Array.from(
        { length: strataIn(profile) },
        (_, stratum) => profile[2 * stratum] + profile[2 * stratum + 1],
      )
    })
    return Math.abs(rankCorrelation(weights)) >= LEAST_CORRELATION
  })
}
