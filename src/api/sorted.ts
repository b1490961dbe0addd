// Sorts rows once, and answers any number of questions about them.

import type { Backend } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import type { Rows } from '../engine/rows.js'
import { inputOf, ROW_RULES } from '../input/arrays.js'
import { checkOptions } from '../input/options.js'
import type { Counts } from '../metrics/confusion.js'
import { lastPointWhere, totalsOf } from '../metrics/fold.js'
import { thresholdReader } from './predictions.js'
import { readersOf } from './readers.js'
import { recordSweep } from './recorded-sweep.js'
import type { Labels, Numbers, RowOptions, SortedScores } from './types.js'

/** Each class's total over the scores that pass `test`, which must be the highest ones. */
function totalsWhere(
  blocks: readonly Points[],
  test: (score: number) => boolean,
): [positive: number, negative: number] {
  let low = 0
  let high = blocks.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (test(blocks[middle].thresholds[1])) low = middle + 1
    else high = middle
  }
  if (low === 0) return [0, 0]
  const points = blocks[low - 1]
  const point = lastPointWhere(points, (index) => test(points.thresholds[index]))
  return [points.tp[point], points.fp[point]]
}

/** `slice` would not do: on a Node Buffer it returns a view. */
function copyOf({ classes, keys, weights }: Rows): Rows {
  return { classes: new Uint8Array(classes), keys: keys.slice(), weights: weights?.slice() }
}

export function sweep(
  backend: Backend,
  labels: Labels,
  scores: Numbers,
  options: RowOptions = {},
): SortedScores {
  checkOptions(options, ROW_RULES)
  const given = inputOf(labels, scores, options)
  const rows = copyOf(given.rows)
  const input = { ...given, rows }
  const recorded = recordSweep(backend, rows)
  const totals = totalsOf(recorded.total, !!rows.weights)
  // Weights are also summed from the lowest score up: a difference of two totals loses digits.
  const fromBelow =
    rows.weights && recordSweep(backend, { ...rows, keys: rows.keys.map((key) => -key) }).blocks

  function countsAt(cutoff: number): Counts {
    const [tp, fp] = totalsWhere(recorded.blocks, (score) => score >= cutoff)
    const [fn, tn] = fromBelow
      ? totalsWhere(fromBelow, (negated) => -negated < cutoff)
      : [totals.positive - tp, totals.negative - fp]
    return { tp, fp, tn, fn }
  }

  const at = thresholdReader(() => rows.keys instanceof Float32Array, countsAt)
  return {
    ...readersOf(({ read, compute }, own) =>
      read ? read(recorded, totals, own) : compute(backend, input, own),
    ),
    rows: rows.classes.length,
    at,
    confusionAt: at,
  }
}
