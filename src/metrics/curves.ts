// Whole curves, with scikit-learn's points in scikit-learn's order. Each is a choice of the sweep's
// points and a way to turn them into columns. They come in stretches, so a file can be streamed.

import type { Points } from '../backend/points.js'
import { blocksOf, type Sweep, smallBlocksOf } from '../engine/sweep.js'
import type { Totals } from './fold.js'

/** Consecutive points of a curve, from index 0. The next stretch may overwrite them. */
export type Stretch = Pick<Points, 'size' | 'thresholds' | 'tp' | 'fp'>

/** Fills `into` with one value a point. */
type Projection = (stretch: Stretch, totals: Totals, into: Float64Array) => void

export interface Curve<Column extends string> {
  trace(sweep: Sweep, totals: Totals): Iterable<Stretch>
  columns: Record<Column, Projection>
  /** Whether the last point has no threshold. */
  endsWithoutThreshold?: boolean
}

function createStretch(length: number): Stretch {
  const floats = () => new Float64Array(length)
  return { size: 0, thresholds: floats(), tp: floats(), fp: floats() }
}

function emptied(stretch: Stretch | undefined, length: number): Stretch {
  if (!stretch || stretch.tp.length < length) return createStretch(length)
  stretch.size = 0
  return stretch
}

function append(stretch: Stretch, threshold: number, tp: number, fp: number): void {
  stretch.thresholds[stretch.size] = threshold
  stretch.tp[stretch.size] = tp
  stretch.fp[stretch.size++] = fp
}

function onePoint(threshold: number, tp: number, fp: number): Stretch {
  const stretch = createStretch(1)
  append(stretch, threshold, tp, fp)
  return stretch
}

/** The point that flags nothing. */
const origin = () => onePoint(Infinity, 0, 0)

function* stretchesOf(blocks: Iterable<Points>): Generator<Stretch> {
  for (const { size, thresholds, tp, fp } of smallBlocksOf(blocks)) {
    yield { size, thresholds: thresholds.subarray(1), tp: tp.subarray(1), fp: fp.subarray(1) }
  }
}

const descending = (sweep: Sweep) => stretchesOf(blocksOf(sweep))

/** From the lowest score to the highest, leaving out the points for which `skip` is true. */
function* ascending(
  sweep: Sweep,
  skip?: (points: Points, point: number) => boolean,
): Generator<Stretch> {
  let stretch: Stretch | undefined
  for (const points of smallBlocksOf(blocksOf(sweep, true), true)) {
    stretch = emptied(stretch, points.size)
    for (let point = points.size; point > 0; point--) {
      if (skip?.(points, point)) continue
      append(stretch, points.thresholds[point], points.tp[point], points.fp[point])
    }
    yield stretch
  }
}

/** The first point, the last, and each where the curve turns, as `drop_intermediate` keeps. */
function* turns(sweep: Sweep): Generator<Stretch> {
  // Whether a block's last point is kept depends on the next block's first step.
  let last: Stretch | undefined
  let tpStep = NaN
  let fpStep = NaN
  for (const points of blocksOf(sweep)) {
    const { size, thresholds, tp, fp } = points
    // NaN makes the first step differ from the next, so the very first point is kept.
    if (!last) tp[0] = NaN
    else if (tp[1] - last.tp[0] !== tpStep || fp[1] - last.fp[0] !== fpStep) yield last
    last = onePoint(thresholds[size], tp[size], fp[size])
    tpStep = tp[size] - tp[size - 1]
    fpStep = fp[size] - fp[size - 1]
    if (size > 1) yield* stretchesOf([{ ...points, size: sweep.backend.keepTurns(size) }])
  }
  if (last) yield last
}

/** At most `maxPoints`: both ends, and the first point in each equal step of tpr + fpr. */
export function* thinned(
  stretches: Iterable<Stretch>,
  totals: Totals,
  maxPoints: number,
): Generator<Stretch> {
  const steps = (maxPoints - 2) / 2
  const perTp = totals.positive > 0 ? steps / totals.positive : 0
  const perFp = totals.negative > 0 ? steps / totals.negative : 0
  const end = createStretch(1)
  let kept: Stretch | undefined
  let lastStep = -1
  for (const { size, thresholds, tp, fp } of stretches) {
    kept = emptied(kept, size)
    for (let point = 0; point < size; point++) {
      const step = Math.floor(tp[point] * perTp + fp[point] * perFp)
      end.size = 0
      append(step === lastStep ? end : kept, thresholds[point], tp[point], fp[point])
      lastStep = step
    }
    yield kept
  }
  yield end
}

function copied(name: 'thresholds' | 'tp' | 'fp'): Projection {
  return (stretch, _, into) => into.set(stretch[name].subarray(0, into.length))
}

/** Writes (start + sign × value) / divisor for each value. */
function rescale(values: Float64Array, [start, sign, divisor]: number[], into: Float64Array): void {
  for (let point = 0; point < into.length; point++)
    into[point] = (start + sign * values[point]) / divisor
}

const thresholds = copied('thresholds')
const tpr: Projection = ({ tp }, { positive }, into) => rescale(tp, [0, 1, positive], into)
const fpr: Projection = ({ fp }, { negative }, into) => rescale(fp, [0, 1, negative], into)
const fnr: Projection = ({ tp }, { positive }, into) => rescale(tp, [positive, -1, positive], into)
const fn: Projection = ({ tp }, { positive }, into) => rescale(tp, [positive, -1, 1], into)
const tn: Projection = ({ fp }, { negative }, into) => rescale(fp, [negative, -1, 1], into)

const precision: Projection = ({ size, tp, fp }, _, into) => {
  for (let point = 0; point < size; point++) {
    const flagged = tp[point] + fp[point]
    into[point] = flagged > 0 ? tp[point] / flagged : 1
  }
}

const share: Projection = ({ size, tp, fp }, { positive, negative }, into) => {
  for (let point = 0; point < size; point++)
    into[point] = (tp[point] + fp[point]) / (positive + negative)
}

const lift: Projection = (stretch, totals, into) => {
  precision(stretch, totals, into)
  rescale(into, [0, 1, totals.positive / (totals.positive + totals.negative)], into)
}

export function rocCurveOf(dropIntermediate: boolean): Curve<'fpr' | 'tpr' | 'thresholds'> {
  return {
    *trace(sweep) {
      yield origin()
      yield* dropIntermediate ? turns(sweep) : descending(sweep)
    },
    columns: { fpr, tpr, thresholds },
  }
}

export const PR_CURVE: Curve<'precision' | 'recall' | 'thresholds'> = {
  *trace(sweep) {
    yield* ascending(sweep)
    yield origin()
  },
  columns: { precision, recall: tpr, thresholds },
  endsWithoutThreshold: true,
}

/** From the highest threshold that misses nothing to the lowest that raises no false alarm. */
export const DET_CURVE: Curve<'fpr' | 'fnr' | 'thresholds'> = {
  *trace(sweep, { positive }) {
    let ended = false
    yield* ascending(sweep, ({ tp, fp }, point) => {
      if (ended || tp[point - 1] >= positive) return true
      ended = fp[point] === 0
      return false
    })
    if (!ended) yield origin()
  },
  columns: { fpr, fnr, thresholds },
}

export const CONFUSION_CURVE: Curve<'thresholds' | 'tp' | 'fp' | 'tn' | 'fn'> = {
  trace: descending,
  columns: { thresholds, tp: copied('tp'), fp: copied('fp'), tn, fn },
}

export const GAIN_CURVE: Curve<'share' | 'gain' | 'lift' | 'thresholds'> = {
  trace: descending,
  columns: { share, gain: tpr, lift, thresholds },
}
