// The calibration slope and intercept. Each of Newton's steps is one pass over the stored scores.

import type { Pass } from '../engine/pass.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import type { Slice } from '../engine/slices.js'
import { PAUSE, type Steps } from '../engine/work.js'
import { hasBothClasses } from '../metrics/fold.js'
import { waldInterval } from '../metrics/interval.js'
import {
  type Estimate,
  type Fit,
  type FitLine,
  type FitSums,
  fitOffset,
  fitSlope,
  NO_ESTIMATE,
  sumsOf,
} from '../metrics/logistic.js'
import { entropyOf } from '../metrics/losses.js'
import { certainScores, logitOf, type ScoreScale, toLogit } from '../metrics/probability.js'
import { remainder } from '../metrics/rounding.js'
import type { FittedRows } from '../metrics/separation.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { percent } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'

interface FitPlan extends ScoreScale {
  line: FitLine
  /** Taken from each logit, so that logits far from 0 and close together keep their digits. */
  centre: number
  negativeScale: number
}

const NO_SUMS: FitSums = [0, 0, 0, 0, 0, 0]

const added = (left: FitSums, right: FitSums, scale = 1) =>
  left.map((sum, index) => sum + scale * right[index]) as FitSums

function writeLogits(scores: ArrayLike<number>, plan: FitPlan, logits: Float64Array): void {
  const logitAt = toLogit(plan)
  const [low, high] = certainScores(plan)
  // A probability that was rounded to 0 or 1 would otherwise decide the fit.
  for (let row = 0; row < scores.length; row++)
    logits[row] = scores[row] > low && scores[row] < high ? logitAt(scores[row]) - plan.centre : NaN
}

/** The twin of the kernel. */
function plainFitter({ keys, weights, negatives }: Slice, plan: FitPlan, xs: Float64Array) {
  writeLogits(keys, plan, xs)
  return (offset: number, slope: number) => [
    sumsOf(xs, weights, [0, negatives], 0, { offset, slope }),
    sumsOf(xs, weights, [negatives, keys.length], 1, { offset, slope }),
  ]
}

const fitting: Pass<FitPlan, FitSums> = {
  name: 'calibration',
  stage: 'fitting',

  *run({ stored, span, plan, workspace: { engine } }) {
    const take = reusable(Float64Array)
    let sums = NO_SUMS
    for (const range of walkRanges(engine, stored, span)) {
      for (const slice of range?.slices() ?? []) {
        const sumsAt =
          engine.backend.study?.fitter(slice, plan, plan.centre) ??
          plainFitter(slice, plan, take(slice.keys.length))
        const [negatives, positives] = sumsAt(plan.line.offset, plan.line.slope) as FitSums[]
        sums = added(added(sums, negatives, plan.negativeScale), positives)
        yield PAUSE
      }
      yield PAUSE
    }
    return sums
  },
}

type Estimates = Record<'slope' | 'intercept', Estimate>

function* estimatesOf({ study, run, warn }: Conclusion, index: number): Steps<Estimates> {
  const { totals: all, logits, oddsFactor } = study.plans[index]
  const totals = study.models[index].fitted as FittedRows
  const { isSeparated } = totals
  if (!hasBothClasses(totals)) {
    warn(
      hasBothClasses(all) &&
        'A class has only probabilities of 0 or 1, so the calibration slope and intercept are undefined.',
      index,
    )
    return { slope: NO_ESTIMATE, intercept: NO_ESTIMATE }
  }
  const [lowest, highest] = [totals.lowest, totals.highest].map(toLogit({ logits, oddsFactor }))
  const centre = Math.max(lowest, Math.min(highest, 0))
  const plan = { logits, oddsFactor, centre, negativeScale: all.negativeScale }
  let passes = 0

  function* solve<Result>(fit: Fit<Result>): Steps<Result> {
    let step = fit.next()
    while (!step.done) {
      // How many passes a fit takes is not known, so each fills a share of what is left.
      const progress = (done: number) => (index + 1 - 0.75 ** done) / study.models.length
      const { summaries, release } = yield* run(fitting, {
        inputs: [{ stored: study.stored[index], plan: { ...plan, line: step.value } }],
        share: [progress(passes), progress(++passes)],
      })
      release()
      step = fit.next(summaries[0].reduce((left, right) => added(left, right), NO_SUMS))
    }
    return step.value
  }

  const total = totals.positive + totals.negative
  const prevalence = totals.positive / total
  const held = yield* solve(fitOffset(prevalence, [lowest - centre, highest - centre], centre))
  warn(!held && 'The fit of the calibration intercept did not converge, so it is undefined.', index)
  const intercept = held ? { ...held.estimate, value: held.estimate.value - centre } : NO_ESTIMATE
  if (lowest === highest || isSeparated) {
    const cause =
      lowest === highest ? 'Every probability is the same' : 'A threshold separates the classes'
    warn(`${cause}, so the calibration slope is undefined.`, index)
    return { slope: NO_ESTIMATE, intercept }
  }
  // A slope of 1 is the nearer start, unless it fits worse than the prevalence alone.
  const slope = yield* solve(
    held && held.sums[0] < total * entropyOf(totals)
      ? fitSlope(held.line, held.sums)
      : fitSlope({ offset: logitOf(prevalence), slope: 0 }),
  )
  warn(
    Number.isNaN(slope.value) &&
      'The fit of the calibration slope did not converge, so it is undefined.',
    index,
  )
  return { slope, intercept }
}

export const calibrationFit: Analysis = {
  isWanted: ({ settings }) => !!settings.calibration && !settings.hasNoLabels,
  passes: [fitting],

  *conclude(conclusion) {
    const { study, settings, report, warn } = conclusion
    const { ci, cluster, level = DEFAULT_LEVEL } = settings
    const arePlainRows = !cluster && !study.plans[0].totals.weighted
    for (const [index, { calibration }] of report.models.entries()) {
      if (!calibration) continue
      const estimates = yield* estimatesOf(conclusion, index)
      const { positive, negative } = study.plans[index].totals
      const fitted = study.models[index].fitted as FittedRows
      calibration.certainRows = remainder(
        positive + negative,
        fitted.positive + fitted.negative,
        1e-12,
      )
      warn(
        calibration.certainRows > 0 &&
          `The probability is 0 or 1 in ${percent(calibration.certainRows / (positive + negative))} of the rows. It has no logit, so the calibration slope and intercept leave those out.`,
        index,
      )
      calibration.slope = estimates.slope.value
      calibration.intercept = estimates.intercept.value
      for (const name of ci && arePlainRows ? (['slope', 'intercept'] as const) : []) {
        const { value, standardError } = estimates[name]
        calibration.intervals = {
          ...calibration.intervals,
          [name]: waldInterval(value, standardError, level),
        }
      }
    }
    warn(
      ci &&
        !arePlainRows &&
        report.models.some(({ calibration }) => calibration && !calibration.intervals) &&
        `Calibration has no intervals: their formulas do not hold for ${cluster ? 'clustered' : 'weighted'} rows.`,
    )
  },
}
