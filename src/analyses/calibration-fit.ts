// The calibration slope and intercept. Each Newton step is one pass over the stored scores.

import type { FitLine, FitSums } from '../backend/study-kernels.js'
import type { Runner } from '../engine/pass.js'
import { runningTotalsOf } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import { rowsAt } from '../engine/tallies.js'
import { type Steps, wait } from '../engine/work.js'
import { hasBothClasses } from '../metrics/fold.js'
import { waldInterval } from '../metrics/interval.js'
import {
  type Coefficient,
  type Fit,
  fitOffset,
  fitSlope,
  NO_COEFFICIENT,
} from '../metrics/logistic.js'
import { entropyOf } from '../metrics/losses.js'
import { logitOf, toLogit } from '../metrics/probability.js'
import { remainder } from '../metrics/rounding.js'
import type { FittedRows } from '../metrics/separation.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { percent } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import type { LogitPlan } from './fit-passes.js'
import { added, fitting, NO_SUMS, sketching, sumSketches } from './fit-passes.js'

/** Below this many rows, it is quicker to fit directly than to make a sketch first. */
const LEAST_SKETCHED_ROWS = 1 << 17

type SumsAt = (line: FitLine) => Steps<FitSums>

function* solve<Result>(fit: Fit<Result>, sumsAt: SumsAt): Steps<Result> {
  let step = fit.next()
  while (!step.done) step = fit.next(yield* sumsAt(step.value))
  return step.value
}

/**
 * Fits the intercept and the slope, starting from `rough` if given. `range` is the lowest and
 * highest logit, minus `centre`.
 */
function* fitBoth(
  totals: FittedRows,
  range: [number, number],
  centre: number,
  sumsAt: SumsAt,
  rough?: Fits,
): Steps<Fits> {
  const total = totals.positive + totals.negative
  const prevalence = totals.positive / total
  const held = yield* solve(
    fitOffset(prevalence, range, rough?.held?.estimate.value ?? centre),
    sumsAt,
  )
  if (range[0] === range[1] || totals.isSeparated) return { held }
  const near = rough?.free && (yield* solve(fitSlope(rough.free.line), sumsAt))
  if (near) return { held, free: near }
  // A slope of 1 is the nearer start, unless it fits worse than the prevalence alone.
  const start =
    held && held.sums[0] < total * entropyOf(totals)
      ? fitSlope(held.line, held.sums)
      : fitSlope({ offset: logitOf(prevalence), slope: 0 })
  return { held, free: yield* solve(start, sumsAt) }
}

/** `held` fixes the slope at 1, and `free` fits it. A fit that does not converge is undefined. */
type Fits = Partial<Record<'held' | 'free', { estimate: Coefficient; line: FitLine }>>

/** The fitted lines take logits minus `centre`. Progress is reported from `from` to `to`. */
export function* fitLogits(
  run: Runner,
  stored: Stored,
  scale: Omit<LogitPlan, 'centre'>,
  totals: FittedRows,
  [from, to] = [0, 1],
): Steps<Fits & { centre: number }> {
  const [lowest, highest] = [totals.lowest, totals.highest].map(toLogit(scale))
  const centre = Math.max(lowest, Math.min(highest, 0))
  const range: [number, number] = [lowest - centre, highest - centre]
  const plan = { ...scale, centre }
  let passes = 0
  // How many passes a fit takes is not known, so each fills a share of what is left.
  const progress = () => to - (to - from) * 0.6 ** passes
  function nextShare(): [number, number] {
    const before = progress()
    passes++
    return [before, progress()]
  }
  let rough: Fits | undefined
  if (rowsAt(runningTotalsOf(stored), 0) >= LEAST_SKETCHED_ROWS) {
    const inputs = [{ stored, plan: { ...plan, lowest: totals.lowest, highest: totals.highest } }]
    const [sketches] = (yield* run(sketching, { inputs, share: nextShare() })).summaries
    rough = yield* fitBoth(totals, range, centre, (line) => wait(sumSketches(sketches, plan, line)))
  }
  function* exactly(line: FitLine): Steps<FitSums> {
    const { summaries } = yield* run(fitting, {
      inputs: [{ stored, plan: { ...plan, line } }],
      share: nextShare(),
    })
    return summaries[0].reduce((left, right) => added(left, right), NO_SUMS)
  }
  return { centre, ...(yield* fitBoth(totals, range, centre, exactly, rough)) }
}

type Coefficients = Record<'slope' | 'intercept', Coefficient>

function* estimatesOf({ study, run, warn }: Conclusion, index: number): Steps<Coefficients> {
  const { totals: all, logits, oddsFactor, recalibration } = study.plans[index]
  const totals = study.models[index].fitted as FittedRows
  const { isSeparated } = totals
  if (!hasBothClasses(totals)) {
    warn(
      hasBothClasses(all) &&
        'A class has only probabilities of 0 or 1, so the calibration slope and intercept are undefined.',
      index,
    )
    return { slope: NO_COEFFICIENT, intercept: NO_COEFFICIENT }
  }
  const scale = { logits, oddsFactor, recalibration, negativeScale: all.negativeScale }
  const share = [index, index + 1].map((place) => place / study.models.length) as [number, number]
  const { held, free, centre } = yield* fitLogits(run, study.stored[index], scale, totals, share)
  warn(!held && 'The fit of the calibration intercept did not converge, so it is undefined.', index)
  const intercept = held
    ? { ...held.estimate, value: held.estimate.value - centre }
    : NO_COEFFICIENT
  const [lowest, highest] = [totals.lowest, totals.highest].map(toLogit(scale))
  if (lowest === highest || isSeparated) {
    const cause =
      lowest === highest ? 'Every probability is the same' : 'A threshold separates the classes'
    warn(`${cause}, so the calibration slope is undefined.`, index)
  } else
    warn(!free && 'The fit of the calibration slope did not converge, so it is undefined.', index)
  return { slope: free?.estimate ?? NO_COEFFICIENT, intercept }
}

export const calibrationFit: Analysis = {
  isWanted: ({ settings }) => !!settings.calibration && !settings.hasNoLabels,
  passes: [fitting, sketching],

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
