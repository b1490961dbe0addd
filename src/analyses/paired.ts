// DeLong's paired test. Each model's sweep gives every row's placement. These are stored by row
// number, which brings one row's placements together, and their differences are then folded.

import { rangesFor } from '../engine/cuts.js'
import type { Pass } from '../engine/pass.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import type { Slice } from '../engine/slices.js'
import { PAUSE } from '../engine/work.js'
import { joinMoments, type Moments, varianceOfMean } from '../metrics/delong.js'
import { delongInterval } from '../metrics/interval.js'
import { upperTail } from '../metrics/normal.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import type { Analysis } from './analysis.js'
import { concluded, type Pair, pairsOf, zOf } from './comparison.js'
import { rowMarker, writeRowNumbers } from './frame.js'

/**
 * For each pair of models, the moments of the negatives' differences and then of the positives'. Every
 * span keeps its own until the end, so they are packed.
 */
type Differences = Float64Array

function momentsAt(packed: Differences, index: number): Moments {
  return { count: packed[3 * index], mean: packed[3 * index + 1], squares: packed[3 * index + 2] }
}

function addMoments(packed: Differences, index: number, more: Moments): void {
  const { count, mean, squares } = joinMoments(momentsAt(packed, index), more)
  packed.set([count, mean, squares], 3 * index)
}

function joinDifferences(left: Differences, right: Differences): Differences {
  for (let index = 0; 3 * index < left.length; index++)
    addMoments(left, index, momentsAt(right, index))
  return left
}

/** Makes each number hold both a placement and its model. */
function addModel(placements: Float64Array, model: number, models: number): void {
  for (let row = 0; row < placements.length; row++)
    placements[row] = placements[row] * models + model
}

function lowestOf(keys: ArrayLike<number>): number {
  let lowest = Infinity
  for (let row = 0; row < keys.length; row++) if (keys[row] < lowest) lowest = keys[row]
  return lowest
}

/** Lays out a slice's placements with a column for each model. Its row numbers leave no gap. */
function spread(
  { keys, riders = [], classes }: Slice,
  table: Float64Array,
  sides: Uint8Array,
): void {
  const [values] = riders
  const rows = sides.length
  const models = table.length / rows
  const first = lowestOf(keys)
  for (let at = 0; at < keys.length; at++) {
    const row = (keys[at] - first) | 0
    const placement = Math.floor(values[at] / models)
    table[((values[at] - placement * models) | 0) * rows + row] = placement
    sides[row] = classes[at]
  }
}

/** Multiplying by the class takes the place of a branch, which would be a coin toss. */
function differencesOf(
  first: Float64Array,
  second: Float64Array,
  sides: Uint8Array,
  negatives: number,
): Moments[] {
  const positives = sides.length - negatives
  let sum = 0
  let positiveSum = 0
  for (let row = 0; row < sides.length; row++) {
    sum += first[row] - second[row]
    positiveSum += sides[row] * (first[row] - second[row])
  }
  const negativeMean = (sum - positiveSum) / negatives || 0
  const positiveMean = positiveSum / positives || 0
  let negativeSquares = 0
  let positiveSquares = 0
  for (let row = 0; row < sides.length; row++) {
    const difference = first[row] - second[row]
    negativeSquares += (1 - sides[row]) * (difference - negativeMean) ** 2
    positiveSquares += sides[row] * (difference - positiveMean) ** 2
  }
  return [
    { count: negatives, mean: negativeMean, squares: negativeSquares },
    { count: positives, mean: positiveMean, squares: positiveSquares },
  ]
}

const pairing: Pass<{ models: number; pairs: Pair[] }, Differences> = {
  name: 'paired',
  stage: 'pairing',
  *run({ stored, span, plan: { models, pairs }, workspace }) {
    const [tables, sideLists] = [reusable(Float64Array), reusable(Uint8Array)]
    const joined = new Float64Array(6 * pairs.length)
    for (const range of walkRanges(workspace.engine, stored, span)) {
      for (const slice of range?.slices() ?? []) {
        const rows = slice.keys.length / models
        const [table, sides] = [tables(rows * models), sideLists(rows)]
        spread(slice, table, sides)
        const columnOf = (model: number) => table.subarray(model * rows)
        for (const [pair, [a, b]] of pairs.entries()) {
          const own = differencesOf(columnOf(a), columnOf(b), sides, slice.negatives / models)
          for (const side of [0, 1]) addMoments(joined, 2 * pair + side, own[side])
        }
      }
      yield PAUSE
    }
    return joined
  },
}

export const paired: Analysis = {
  isWanted: ({ settings, scores }) =>
    settings.ci === 'delong' && scores > 1 && !settings.hasNoLabels,
  rider: rowMarker,
  passes: [pairing],

  sweepStores({ scores }, rows) {
    const ranges = Math.min(rows, rangesFor(rows * scores))
    const cuts = new Float64Array(ranges - 1).map((_, cut) =>
      Math.floor(((cut + 1) * rows) / ranges),
    )
    return { placements: { fields: ['keys'], riders: 1, cuts } }
  },

  foldRows({ setup: { scores: models }, score, firstRows, workspace }) {
    const take = reusable(Float64Array)
    return {
      of({ classes }, marks, placementsOf) {
        const [keys, values] = [take(classes.length), placementsOf()]
        writeRowNumbers(marks, firstRows, keys)
        addModel(values, score, models)
        workspace.add('placements', { classes, keys, riders: [values] })
      },
      join() {},
    }
  },

  *conclude({ study: { stores }, settings: { level = DEFAULT_LEVEL, against }, report, run }) {
    const { models } = report
    const pairs = pairsOf(models, against)
    const { summaries } = yield* run(pairing, {
      inputs: [{ stored: stores.placements, plan: { models: models.length, pairs } }],
    })
    const moments = summaries[0].reduce(joinDifferences)
    const comparisons = pairs.map(([a, b], pair) => {
      const [negatives, positives] = [0, 1].map((side) => momentsAt(moments, 2 * pair + side))
      const variance =
        varianceOfMean(negatives, positives.count) + varianceOfMean(positives, negatives.count)
      const difference = models[a].rocAuc - models[b].rocAuc
      const interval = delongInterval(difference, variance, level, -1)
      const z = zOf(difference, interval)
      const p = Number.isNaN(z) ? NaN : 2 * upperTail(z)
      return { a: models[a].score, b: models[b].score, difference, interval, z, p }
    })
    report.comparisons = concluded(comparisons)
  },
}
