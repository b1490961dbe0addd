// Each row's placement, which is its rank against the other class, for DeLong and one-vs-one AUC.

import type { Backend } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import type { Slice } from './slices.js'

/**
 * Writes each row's placement: the other class's weight above it, plus that at or above it.
 * `points` are those of the rows' range, which the backend has just swept.
 */
export function placementsOf(
  { keys, negatives }: Slice,
  { size, thresholds, tp, fp }: Points,
  { order, study }: Backend,
  into: Float64Array,
): Float64Array {
  if (size === 1) return into.fill(tp[0] + tp[1], 0, negatives).fill(fp[0] + fp[1], negatives)
  if (study) return study.placeRows(negatives, into.length)
  const hasTies = size < into.length
  for (let rank = 0, point = 0; rank < into.length; rank++) {
    const row = order[rank]
    point += hasTies && rank > 0 ? +(keys[row] < thresholds[point]) : 1
    // Arithmetic, since a branch on the class would often be mispredicted.
    const isPositive = +(row >= negatives)
    into[row] =
      isPositive * (fp[point - 1] + fp[point]) + (1 - isPositive) * (tp[point - 1] + tp[point])
  }
  return into
}
