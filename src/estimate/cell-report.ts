// From a cell's figures to its report. The whole table and every group go through here.

import type { MetricName } from '../metrics/catalogue.js'
import { METRICS, RANKING_METRICS, SCALARS } from '../metrics/catalogue.js'
import { decisionOf, type OperatingPoint, operatingPointOf } from '../metrics/decision.js'
import type { Interval } from '../metrics/interval.js'
import { delongInterval, logInterval, logitInterval, wilsonIntervals } from '../metrics/interval.js'
import type { CalibrationSums } from '../metrics/losses.js'
import { benefitName, netBenefitsOf } from '../metrics/net-benefit.js'
import { upperTail } from '../metrics/normal.js'
import { giniOf, partialAucOf } from '../metrics/roc-auc.js'
import type { Settings } from '../options/settings.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { isNamed } from './bootstrap/resample.js'
import type { Cell, Figures, Intervals, Problem, Reading } from './cell.js'
import { concluded, gapOf, type Tested, zOf } from './comparison.js'
import { multiclassOf } from './multiclass.js'
import { multilabelOf } from './multilabel.js'
import type { CellModel, Comparison, Difference, TaskReport } from './report.js'

const SCALAR_NAMES = Object.keys(SCALARS)
/** The bootstrap gives these an interval only where `metrics` names them. */
const ON_REQUEST = ['gini', 'flagRate', 'positiveLikelihoodRatio', 'negativeLikelihoodRatio']

function decisionPlanOf({ plan }: Problem, { positive, negative, positiveCost }: Figures) {
  const { costs, beta, zeroDivision } = plan
  return { totals: { positive, negative, positiveCost }, costs, beta, zeroDivision }
}

function pointOf(problem: Problem, figures: Figures): OperatingPoint | null {
  const { threshold, isReversed } = problem
  const { tp, fp, tpCost = 0, fpCost = 0, positive, negative } = figures
  if (threshold === undefined || positive + negative === 0) return null
  const point = operatingPointOf(
    { threshold, tp, fp, tpCost, fpCost },
    decisionPlanOf(problem, figures),
  )
  if (isReversed) point.threshold = 0 - point.threshold
  return point
}

function calibrationOf(
  figures: Figures,
  { ci, weight, cluster, truePrevalence, level = DEFAULT_LEVEL }: Settings,
) {
  const { logLoss, brier, observedOverExpected, normalizedEntropy, certainMistakes } = figures
  const sums: CalibrationSums = {
    logLoss,
    brier,
    observedOverExpected,
    normalizedEntropy,
    certainMistakes,
  }
  if (!ci || weight || cluster || truePrevalence) return sums
  // The observed count is binomial, and the expected one is taken as fixed.
  const { positive, negative } = figures
  const logError = Math.sqrt(negative / (positive + negative) / positive) || NaN
  sums.intervals = { observedOverExpected: logInterval(observedOverExpected, logError, level) }
  return sums
}

function addProbabilities(
  model: CellModel,
  problem: Problem,
  figures: Figures,
  settings: Settings,
): void {
  const { hasProbabilities, plan } = problem
  if (settings.calibration)
    model.calibration = hasProbabilities ? calibrationOf(figures, settings) : null
  const decisionPlan = decisionPlanOf(problem, figures)
  if (settings.netBenefit)
    model.netBenefit = hasProbabilities
      ? netBenefitsOf(plan.netBenefit ?? [], figures, decisionPlan.totals)
      : null
  if (!settings.expectedLoss) return
  const { expectedTp: tp, expectedFp: fp, expectedTpCost: tpCost, expectedFpCost: fpCost } = figures
  model.expectedLoss = hasProbabilities
    ? decisionOf({ tp, fp, tpCost, fpCost }, decisionPlan)
    : null
}

/**
 * A maximum, such as KS, is biased upwards, and more so in a replicate. So its interval is made to
 * reach at least as far below the figure as above it.
 */
function withoutPeakBias(model: CellModel, name: string, interval: Interval): Interval {
  if (!METRICS[name as MetricName].isPeak) return interval
  const mirrored = 2 * (model as unknown as Figures)[name] - interval.upper
  return { ...interval, lower: Math.max(0, Math.min(interval.lower, mirrored)) }
}

/** Puts each interval beside its figure. */
function addResampled(model: CellModel, intervals: Intervals, settings: Settings): void {
  const { operatingPoint: point, partialAuc, calibration, netBenefit } = model
  if (point) point.intervals = {}
  for (const [name, interval] of Object.entries(intervals)) {
    if (ON_REQUEST.includes(name) && !isNamed(settings, name)) continue
    if (name === 'partialAuc' && partialAuc) partialAuc.interval = interval
    else if (name in RANKING_METRICS)
      Object.assign(model, { [`${name}Interval`]: withoutPeakBias(model, name, interval) })
    else if (calibration && name in calibration)
      calibration.intervals = { ...calibration.intervals, [name]: interval }
    else if (point && name in point) Object.assign(point.intervals ?? {}, { [name]: interval })
  }
  for (const each of netBenefit ?? [])
    if (intervals[benefitName(each.threshold)])
      each.interval = intervals[benefitName(each.threshold)]
}

function modelOf(
  problem: Problem,
  figures: Figures,
  settings: Settings,
  intervals?: Intervals,
): CellModel {
  const { score, plan } = problem
  const { rocAuc, averagePrecision, prAuc, ks, variance } = figures
  const model = { score, rocAuc, gini: giniOf(rocAuc), averagePrecision, prAuc, ks } as CellModel
  for (const name of SCALAR_NAMES) (model as unknown as Figures)[name] = figures[name]
  if (plan.maxFpr !== undefined) model.partialAuc = partialAucOf(figures.partialAuc, plan.maxFpr)
  // A row is given its likeliest class, so a class has no threshold of its own.
  if (!settings.multiclass) model.operatingPoint = pointOf(problem, figures)
  addProbabilities(model, problem, figures, settings)

  const { ci, level = DEFAULT_LEVEL } = settings
  if (intervals) addResampled(model, intervals, settings)
  if (ci !== 'delong' && ci !== 'wilson') return model
  const { operatingPoint: point } = model
  if (point) point.intervals = wilsonIntervals(point, level, plan.totals.negativeScale)
  if (ci !== 'delong') return model
  model.rocAucInterval = delongInterval(rocAuc, variance, level, 0)
  model.rocAucLogitInterval = logitInterval(rocAuc, variance, level)
  return model
}

export function modelsOf(
  { problems, settings }: Reading,
  { figures, resampled }: Cell,
): CellModel[] {
  return problems.map((problem, at) =>
    modelOf(problem, figures[at], settings, resampled?.problems[at]),
  )
}

export function comparisonsOf(
  { pairs, settings }: Reading,
  cell: Cell,
  models: CellModel[],
): Comparison[] {
  const { level = DEFAULT_LEVEL } = settings
  const values = models.map(
    (model, at): Figures => ({
      ...cell.figures[at],
      gini: model.gini,
      ...(model.operatingPoint as object),
    }),
  )
  const tests = pairs.map(([a, b], pair): Tested => {
    const names = { a: models[a].score, b: models[b].score }
    const drawn = cell.resampled?.differences[pair]
    if (!drawn?.rocAuc) {
      const difference = models[a].rocAuc - models[b].rocAuc
      const interval = delongInterval(difference, cell.variances[pair], level, -1)
      const z = zOf(difference, interval)
      return { ...names, difference, interval, z, p: Number.isNaN(z) ? NaN : 2 * upperTail(z) }
    }
    const differences = Object.entries(drawn)
      .filter(
        ([name]) => !name.includes(' ') && (!ON_REQUEST.includes(name) || isNamed(settings, name)),
      )
      .map(([name, { interval, p }]): [string, Difference] => {
        const difference = gapOf(values[a][name], values[b][name])
        return [name, { difference, interval, z: zOf(difference, interval), p }]
      })
    const { rocAuc, ...others } = Object.fromEntries(differences)
    return { ...names, ...rocAuc, others }
  })
  const [{ positiveSize, negativeSize }] = cell.figures
  return concluded(tests, Math.min(positiveSize, negativeSize))
}

/** The multiclass or multilabel section, which holds the averages and each problem's figures. */
export function taskOf<Model extends CellModel>(
  reading: Reading,
  cell: Cell,
  models: Model[],
): TaskReport<Model> | undefined {
  const { multiclass, multilabel } = reading.settings
  if (multiclass) return { multiclass: multiclassOf(reading, cell, models) }
  return multilabel ? { multilabel: multilabelOf(reading, cell, models) } : undefined
}
