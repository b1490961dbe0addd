// The passes of a logistic fit over a model's stored scores.

import type { Floats } from '../backend/points.js'
import type { FitLine, FitSums } from '../backend/study-kernels.js'
import type { Pass, Task } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import type { Slice } from '../engine/slices.js'
import type { Pause } from '../engine/work.js'
import { PAUSE } from '../engine/work.js'
import { sumFit } from '../metrics/logistic.js'
import { certainScores, type ScoreScale, toLogit } from '../metrics/probability.js'

export interface LogitPlan extends ScoreScale {
  /** Subtracted from each logit, so that logits far from 0 and close together keep their digits. */
  centre: number
  negativeScale: number
}

export const NO_SUMS: FitSums = [0, 0, 0, 0, 0, 0]

export const added = (left: FitSums, right: FitSums, scale = 1) =>
  left.map((sum, index) => sum + scale * right[index]) as FitSums

/** The JavaScript twin of `logitsOf` in StudyKernels. */
function writeLogits(scores: Floats, plan: LogitPlan, logits: Float64Array): Float64Array {
  const logitAt = toLogit(plan)
  const [low, high] = certainScores(plan)
  // A probability that was rounded to 0 or 1 would otherwise decide the fit.
  for (let row = 0; row < scores.length; row++)
    logits[row] = scores[row] > low && scores[row] < high ? logitAt(scores[row]) - plan.centre : NaN
  return logits
}

/** The kernels cannot apply a recalibration, so JavaScript does the work when there is one. */
const kernelsFor = ({ recalibration }: LogitPlan, { backend }: Engine) =>
  recalibration ? undefined : backend.study

function* walkLogits({
  stored,
  span,
  plan,
  workspace: { engine },
}: Task<LogitPlan, undefined>): Generator<[Slice, Float64Array] | Pause> {
  const take = reusable(Float64Array)
  for (const range of walkRanges(engine, stored, span)) {
    for (const slice of range?.slices() ?? []) {
      const { keys } = slice
      yield [
        slice,
        kernelsFor(plan, engine)?.logitsOf(keys, plan, plan.centre) ??
          writeLogits(keys, plan, take(keys.length)),
      ]
    }
    yield PAUSE
  }
}

/** Gives the sums for one Newton step. */
export const fitting: Pass<LogitPlan & { line: FitLine }, FitSums> = {
  name: 'calibration',
  stage: 'fitting',

  *run(task) {
    const { line, negativeScale } = task.plan
    const sumsOf = kernelsFor(task.plan, task.workspace.engine)?.sumFit ?? sumFit
    let sums = NO_SUMS
    for (const step of walkLogits(task)) {
      if (step) {
        const [{ weights, negatives }, xs] = step
        sums = added(sums, sumsOf(xs, weights, [0, negatives], 0, line), negativeScale)
        sums = added(sums, sumsOf(xs, weights, [negatives, xs.length], 1, line))
      }
      yield PAUSE
    }
    return sums
  },
}

const BINS = 256

/** For each class, a span's rows in bins: their weight, and their mean logit. */
type Sketch = { weights: Float64Array; xs: Float64Array }[]

function addToBins(
  xs: Float64Array,
  weights: Floats | undefined,
  low: number,
  scale: number,
  into: Sketch[0],
): void {
  for (let row = 0; row < xs.length; row++) {
    const x = xs[row]
    if (Number.isNaN(x)) continue
    const bin = ((x - low) * scale) & (BINS - 1)
    into.weights[bin] += weights ? weights[row] : 1
    into.xs[bin] += weights ? weights[row] * x : x
  }
}

/** Bins the logits. A fit to the bins is so near the exact one that a single step confirms it. */
export const sketching: Pass<LogitPlan & Record<'lowest' | 'highest', number>, Sketch> = {
  name: 'sketch of logits',
  stage: 'fitting',

  *run(task) {
    const {
      plan,
      span,
      stored: { cuts },
    } = task
    const [low, high] = [
      Math.max(plan.lowest, cuts[span.start - 1] ?? -Infinity),
      Math.min(plan.highest, cuts[span.end - 1] ?? Infinity),
    ].map((score) => toLogit(plan)(score) - plan.centre)
    const scale = (BINS - 1) / (high - low)
    const sketch = [0, 1].map(() => ({
      weights: new Float64Array(BINS),
      xs: new Float64Array(BINS),
    }))
    for (const step of walkLogits(task)) {
      if (step) {
        const [{ weights, negatives }, xs] = step
        addToBins(xs.subarray(0, negatives), weights, low, scale, sketch[0])
        addToBins(xs.subarray(negatives), weights?.subarray(negatives), low, scale, sketch[1])
      }
      yield PAUSE
    }
    return sketch.map(({ weights, xs }) => ({
      weights,
      xs: xs.map((sum, bin) => sum / weights[bin]),
    }))
  },
}

export function sumSketches(
  sketches: Sketch[],
  { negativeScale }: LogitPlan,
  line: FitLine,
): FitSums {
  return sketches.reduce((sums, sides) => {
    const [negatives, positives] = sides.map(({ weights, xs }, label) =>
      sumFit(xs, weights, [0, BINS], label, line),
    )
    return added(added(sums, negatives, negativeScale), positives)
  }, NO_SUMS)
}
