// Logistic fits of the label on one number, x, by Newton's method. A fit is a generator: it yields
// a line, and is given the sums over all rows at that line.

import type { FitLine, FitSums } from '../backend/study-kernels.js'
import { logitOf } from './probability.js'

const MAX_STEPS = 60
/** Newton's method squares the error, so after a step this small about 1e-12 is left. */
const LAST_STEP = 1e-6
/** A relative rise in the loss below this is put down to rounding. */
const LOSS_SLACK = 1e-10

export interface Coefficient {
  value: number
  standardError: number
}

export const NO_COEFFICIENT: Coefficient = { value: NaN, standardError: NaN }

export type Fit<Result> = Generator<FitLine, Result, FitSums>

/** A Newton step's sums over rows `start` to `end`, all of class `label`. NaN rows are skipped. */
export function sumFit(
  xs: Float64Array,
  weights: ArrayLike<number> | undefined,
  [start, end]: [number, number],
  label: number,
  { offset, slope }: FitLine,
): FitSums {
  const sign = 2 * label - 1
  let [loss, r, rx, v, vx, vxx] = [0, 0, 0, 0, 0, 0]
  for (let row = start; row < end; row++) {
    const x = xs[row]
    if (Number.isNaN(x)) continue
    const weight = weights ? weights[row] : 1
    const margin = sign * (offset + slope * x)
    const odds = Math.exp(-Math.abs(margin))
    const likelier = 1 / (1 + odds)
    const residual = weight * (margin > 0 ? odds * likelier : likelier)
    const variance = weight * odds * likelier * likelier
    loss += weight * (Math.max(0, -margin) + Math.log1p(odds))
    r += residual
    rx += residual * x
    v += variance
    vx += variance * x
    vxx += variance * x * x
  }
  return [loss, sign * r, sign * rx, v, vx, vxx]
}

/** Fits the offset with the slope held at 1. It bisects where a Newton step leaves the bracket. */
export function* fitOffset(
  prevalence: number,
  [lowest, highest]: [number, number],
  start: number,
): Fit<{ estimate: Coefficient; line: FitLine; sums: FitSums } | undefined> {
  let [low, high] = [logitOf(prevalence) - highest - 1, logitOf(prevalence) - lowest + 1]
  let offset = Math.max(low, Math.min(high, start))
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const line = { offset, slope: 1 }
    const sums = yield line
    const [, r, , v] = sums
    const next = offset + r / v
    if (Math.abs(r / v) < LAST_STEP)
      return { estimate: { value: next, standardError: v ** -0.5 }, line, sums }
    if (r > 0) low = offset
    else high = offset
    offset = next > low && next < high ? next : (low + high) / 2
  }
  return undefined
}

/** Fits the slope and the offset. A step that raises the loss is halved. */
export function* fitSlope(
  start: FitLine,
  known?: FitSums,
): Fit<{ estimate: Coefficient; line: FitLine } | undefined> {
  let line = start
  let sums = known ?? (yield line)
  for (let steps = 0; steps < MAX_STEPS; ) {
    const [loss, r, rx, v, vx, vxx] = sums
    const mean = vx / v
    const information = vxx - mean * vx
    if (!(information > 0)) break
    const slopeStep = (rx - mean * r) / information
    const offsetStep = r / v - mean * slopeStep
    // The step is measured in log odds, so that the scale of x does not matter.
    if (Math.abs(r / v) + Math.abs(slopeStep) * Math.sqrt(information / v) < LAST_STEP)
      return {
        estimate: { value: line.slope + slopeStep, standardError: information ** -0.5 },
        line: { offset: line.offset + offsetStep, slope: line.slope + slopeStep },
      }
    const from = line
    for (let share = 1; steps++ < MAX_STEPS; share /= 2) {
      line = { offset: from.offset + share * offsetStep, slope: from.slope + share * slopeStep }
      sums = yield line
      if (sums[0] <= loss * (1 + LOSS_SLACK)) break
    }
  }
  return undefined
}
