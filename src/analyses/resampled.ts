// The bootstrap of the whole table, with intervals for a chosen threshold and for the ROC curve.

import type { Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { intervalsOf, resampledOf } from '../estimate/bootstrap/intervals.js'
import {
  DEFAULT_REPLICATES,
  type ProblemReplicates,
  resample,
} from '../estimate/bootstrap/resample.js'
import type { Reading } from '../estimate/cell.js'
import { hasBothClasses } from '../metrics/fold.js'
import { bandRatesFor, rocBandOf } from '../metrics/roc-band.js'
import { spell } from '../option-names.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { counted } from '../text.js'
import type { Conclusion } from './analysis.js'
import { sampleOf } from './sample.js'

/**
 * With fewer positives than this caught, or missed, the intervals at a threshold are too narrow.
 */
const FEW_FOR_RATIO = 5
/** About how many bytes a replicate takes: for a problem's ranking, and for one threshold. */
const REPLICATE_BYTES = { ranking: 16, decision: 184 }

function ratesOf({ problems, settings }: Reading): number[][] {
  const hasBands = settings.plotPoints || settings.plots === 'all'
  return problems.map(({ plan: { sampled } }) =>
    hasBands && hasBothClasses(sampled) ? bandRatesFor(sampled.negativeRows) : [],
  )
}

/** Gives `whole` its intervals, and returns each problem's replicates. */
export function* resampleWhole(
  { study, whole, resultBytes, run }: Conclusion,
  reading: Reading,
): Steps<ProblemReplicates[]> {
  const { problems, pairs, settings } = reading
  const { replicates: all = DEFAULT_REPLICATES } = settings
  const rates = ratesOf(reading)
  const { ranking, decision } = REPLICATE_BYTES
  const bytes = problems.reduce(
    (sum, { plan, threshold }, at) =>
      sum +
      ranking +
      decision * (+(threshold !== undefined) + +!!plan.choice) +
      8 * rates[at].length,
    settings.multiclass ? decision : 0,
  )
  if (all * bytes > resultBytes) {
    const message = `The figures of ${counted(all, 'replicate')} do not fit in memory. Lower ${spell('replicates')}, or raise ${spell('memory')}.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['replicates', 'memory'] })
  }
  const replicates = yield* resample(run, sampleOf(study.table), problems, rates)
  whole.resampled = resampledOf(replicates, pairs, settings)
  return replicates.problems
}

export function addCurveIntervals(
  { study, report, warn }: Conclusion,
  reading: Reading,
  replicates: ProblemReplicates[],
): void {
  const { level = DEFAULT_LEVEL, maxFpr, plotPoints } = reading.settings
  for (const [index, rates] of ratesOf(reading).entries()) {
    const [model, { chosen, heights, caught }] = [report.models[index], replicates[index]]
    const { sampled, choice } = reading.problems[index].plan
    const { positiveRows, negativeRows } = sampled
    if (choice && model.choice) model.choice.intervals = intervalsOf(chosen, level)
    warn(
      maxFpr !== undefined &&
        Math.min(positiveRows, maxFpr * negativeRows) < FEW_FOR_RATIO &&
        'Very few positives, or negatives within the partial area, so its bootstrap interval is too narrow.',
      index,
    )
    warn(
      !!model.operatingPoint &&
        Math.min(caught, positiveRows - caught) < FEW_FOR_RATIO &&
        'Very few positives are caught, or missed, at this threshold, so the bootstrap intervals at it are too narrow.',
      index,
    )
    if (rates.length === 0) continue
    study.models[index].rocBand = rocBandOf(rates, heights, level, positiveRows)
    if (plotPoints) model.rocBand = study.models[index].rocBand
  }
}
