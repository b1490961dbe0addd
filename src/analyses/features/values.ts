// A feature's numbers. They are stored and swept as a score is.

import type { Points } from '../../backend/points.js'
import { countOnes, nextNaN, reusable } from '../../engine/rows.js'
import type { Stored } from '../../engine/store.js'
import type { Workspace } from '../../engine/workspace.js'
import type { Frame } from '../../estimate/frame.js'
import { pooledDistributionOf, pooledQuantilesFold } from '../../metrics/distribution.js'
import { type Fold, type Totals, together } from '../../metrics/fold.js'
import { rankingFold } from '../../metrics/ranking.js'
import type { Conclusion } from '../analysis.js'
import { foldingPass, totalsOfStore } from '../folding-pass.js'
import { countAll } from '../tallying.js'
import type { ByClass } from './report.js'

export const valueStore = (feature: number) => `feature ${feature}`

function keepNumbers(
  numbers: Float64Array,
  classes: Uint8Array,
  keptNumbers: Float64Array,
  keptClasses: Uint8Array,
): number {
  let kept = 0
  for (let row = 0; row < numbers.length; row++) {
    keptNumbers[kept] = numbers[row]
    keptClasses[kept] = classes[row]
    kept += +!Number.isNaN(numbers[row])
  }
  return kept
}

/** Gives a function that stores a column's numbers, and counts them. */
export function valueCollector(workspace: Workspace) {
  const [takeKeys, takeClasses] = [reusable(Float64Array), reusable(Uint8Array)]
  return (feature: number, numbers: Float64Array, frame: Frame): ByClass => {
    let rows = { keys: numbers, classes: frame.classes }
    if (nextNaN(numbers) < numbers.length) {
      const [keys, classes] = [takeKeys(numbers.length), takeClasses(numbers.length)]
      const kept = keepNumbers(numbers, frame.classes, keys, classes)
      rows = { keys: keys.subarray(0, kept), classes: classes.subarray(0, kept) }
    }
    workspace.add(valueStore(feature), rows, frame.isAll)
    const positive = countOnes(rows.classes)
    return { positive, negative: rows.classes.length - positive }
  }
}

const MAX_CODES = 1000

export interface Ties {
  distinct: number
  /** The sum of each distinct value's squared row count. */
  squares: number
  areWhole: boolean
  /** Each value's row counts. Empty if there are too many values for them to be category codes. */
  codes: ByClass[]
}

function tiesIn({ size, thresholds, tp, fp }: Points): Ties {
  let squares = 0
  for (let point = 1; point <= size; point++) {
    const rows = tp[point] + fp[point] - (tp[point - 1] + fp[point - 1])
    squares += rows * rows
  }
  return {
    distinct: size,
    squares,
    areWhole: thresholds.subarray(1, size + 1).every(Number.isInteger),
    codes: Array.from({ length: size > MAX_CODES ? 0 : size }, (_, point) => ({
      positive: tp[point + 1] - tp[point],
      negative: fp[point + 1] - fp[point],
    })),
  }
}

const tiesFold: Fold<Ties, Ties> = {
  of: tiesIn,
  join: (upper, lower) => ({
    distinct: upper.distinct + lower.distinct,
    squares: upper.squares + lower.squares,
    areWhole: upper.areWhole && lower.areWhole,
    codes: upper.distinct + lower.distinct > MAX_CODES ? [] : [...upper.codes, ...lower.codes],
  }),
  finish: (ties) => ties,
}

const valuesFold = (totals: Totals) =>
  together({ ranking: rankingFold(totals), quantiles: pooledQuantilesFold(totals), ties: tiesFold })

export const valuesPass = foldingPass('values', valuesFold)

export function* figuresOfValues({ run }: Conclusion, stores: Stored[]) {
  const inputs = stores.map((stored) => ({ stored, plan: totalsOfStore(stored) }))
  const { summaries } = yield* run(valuesPass, { inputs })
  const swept = inputs.map(({ plan }, input) => {
    const { join, finish } = valuesFold(plan)
    return finish(summaries[input].reduce(join))
  })
  const distributions = yield* countAll(
    run,
    inputs.map(({ stored, plan }, input) => ({
      stored,
      ...pooledDistributionOf(swept[input].quantiles, plan),
    })),
  )
  return swept.map(({ ranking, ties }, input) => ({
    ...distributions[input],
    rocAuc: ranking.rocAuc,
    ties,
  }))
}
