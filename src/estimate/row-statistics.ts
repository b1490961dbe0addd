// Statistics that need more of a row than its score, its class and its weight.

import type { Floats } from '../backend/points.js'
import type { StudyKernels } from '../backend/study-kernels.js'
import { reusable } from '../engine/rows.js'
import type { Slice } from '../engine/slices.js'
import type { ModelPlan } from '../metrics/model.js'
import { toProbability } from '../metrics/probability.js'
import { isBelow } from '../metrics/rounding.js'
import type { Statistic, Sums } from '../metrics/statistic.js'

export interface CellRows {
  slice: Slice
  /** The cell of each row, where there are several. */
  cells?: Floats
  /** As in src/engine/placements.ts. */
  placements(): Float64Array
  study?: StudyKernels
  /** Gives the statistic's sums in this cell. */
  sumsOf(cell: number): Sums
}

export interface RowStatistic extends Statistic {
  addRows?(rows: CellRows): void
}

/**
 * The Bayes decision rule: flag a row when missing it is expected to cost at least as much as a
 * false alarm. It needs no threshold, but relies on calibrated probabilities.
 */
export function expectedLoss(plan: ModelPlan, rider: number): RowStatistic {
  const probabilityOf = toProbability(plan)
  return {
    sums: 4,
    addRows({ slice: { classes, keys, weights, costs, riders = [] }, cells, sumsOf }) {
      for (let row = 0; row < keys.length; row++) {
        if (isBelow(probabilityOf(keys[row]), riders[rider][row])) continue
        const sums = sumsOf(cells ? cells[row] | 0 : 0)
        sums.add(classes[row], weights ? weights[row] : 1)
        if (costs) sums.add(2 + classes[row], costs[row])
      }
    },
    figures: {
      expectedFp: (sums, { negativeScale }) => sums.get(0) * negativeScale,
      expectedTp: (sums) => sums.get(1),
      expectedFpCost: (sums, { negativeScale }) => sums.get(2) * negativeScale,
      expectedTpCost: (sums) => sums.get(3),
    },
  }
}

function addByClass(
  values: Float64Array,
  labels: Floats,
  cells: Floats | undefined,
  classes: number,
  into: Float64Array,
): void {
  for (let row = 0; row < values.length; row++)
    into[(cells ? (cells[row] | 0) * classes : 0) + (labels[row] | 0)] += values[row]
}

/**
 * For Hand and Till's (2001) AUC: the sum of this class's ROC AUCs against each other class alone.
 * `supports` has each class's weight, cell by cell.
 */
export function oneVersusOne(rider: number, classes: number, supports: Float64Array): RowStatistic {
  const take = reusable(Float64Array)
  return {
    sums: 1,
    addRows({ slice: { negatives, weights, riders = [] }, cells, placements, sumsOf, study }) {
      const lost = take(supports.length).fill(0)
      const values = placements().subarray(0, negatives)
      if (weights) for (let row = 0; row < negatives; row++) values[row] *= weights[row]
      if (study && !cells)
        lost.set(study.sumByCode(riders[rider].subarray(0, negatives), values, classes))
      else addByClass(values, riders[rider], cells, classes, lost)
      for (let at = 0; at < lost.length; at++)
        if (lost[at] > 0) sumsOf(Math.floor(at / classes)).add(0, lost[at] / supports[at])
    },
    figures: { againstEach: (sums, { positive }) => sums.get(0) / (2 * positive) },
  }
}
