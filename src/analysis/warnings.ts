// Says why a figure is undefined or doubtful, and points out results that usually mean a mistake.

import { hasBothClasses } from '../metrics/fold.js'
import { areProbabilities } from '../metrics/spread.js'
import { counted, percent, printable } from '../text.js'
import type { Examined, NamedModel } from './examined.js'
import type { StudyOptions } from './options.js'
import type { ModelReport, Study } from './report.js'
import type { Sample } from './sample.js'

/** With fewer rows of a class, or clusters, than this, intervals cover less than they claim. */
const FEW_FOR_INTERVAL = 30
/** The same for the counts behind a bootstrapped ratio. */
const FEW_FOR_RATIO = 5
/** In fewer rows than this, a tenth of them sharing a score says nothing. */
const FEW_FOR_TIES = 50
/** In fewer rows than this, every probability may be above one half by chance. */
const FEW_FOR_CONFIDENCE = 20

type Warning = string | false | null | undefined

/** An interval rests on rows, whatever they weigh, so these are counted and not summed. */
function countRows({ classes, weights }: Sample, holds: (side: number, row: number) => boolean) {
  return classes.reduce(
    (count, side, row) => count + +(weights?.[row] !== 0 && holds(side, row)),
    0,
  )
}

function studyWarnings(
  study: Omit<Study, 'warnings'>,
  { plan, sample }: Examined,
  { ci }: StudyOptions,
): Warning[] {
  const { groups, ids, oddsFactor } = study
  const [negatives, positives] =
    ci && sample?.weights
      ? [0, 1].map((wanted) => countRows(sample, (side) => side === wanted))
      : [study.negatives, study.positives]
  const { sampled } = plan
  const fewer =
    positives < negatives ? counted(positives, 'positive') : counted(negatives, 'negative')
  const clusters = sample?.cluster?.names.length ?? Infinity
  const tooSmall =
    'so the sample is too small for its intervals: the true uncertainty may be larger.'
  return [
    !hasBothClasses(sampled) &&
      `There are no ${sampled.positive > 0 ? 'negative' : 'positive'} rows${sampled.weighted ? ' with any weight' : ''}, so the figures that need both classes are undefined.`,
    ci &&
      Math.min(positives, negatives) < FEW_FOR_INTERVAL &&
      `The rows hold only ${fewer}, ${tooSmall}`,
    clusters < FEW_FOR_INTERVAL &&
      `The rows form only ${counted(clusters, 'cluster')}, ${tooSmall}`,
    groups?.length === 1 &&
      groups[0].group === null &&
      'No row has a group, so all are in the same one. Check the column of groups.',
    hasBothClasses(sampled) &&
      study.models[0].acrossGroups?.groups === 0 &&
      'No group has both classes, so none can be ranked. Check that the column holds groups, and not ids or scores.',
    Number.isNaN(oddsFactor) &&
      'One class gives no prevalence to shift the probabilities to, so the figures that need them are left out.',
    !!oddsFactor &&
      'Probabilities were shifted back to the true prior. That undoes random under- or over-sampling, but is approximate for synthetic rows (SMOTE, ADASYN).',
    !!ids?.repeated &&
      `An earlier row has the same id as ${counted(ids.repeated, 'row')}. Repeats are not independent, and may come from over-sampling.`,
    !!ids?.inTraining &&
      `The training rows hold the id of ${counted(ids.inTraining, 'row')}, which flatters the model. Over-sampling before the split leaks this way.`,
  ]
}

function scoreWarnings({ rocAuc, spread, missesFloat32 }: NamedModel, rows: number): Warning[] {
  const { distinct, heavyTie, lowest, highest } = spread
  return [
    rows >= FEW_FOR_CONFIDENCE &&
      distinct > 1 &&
      lowest >= 0.5 &&
      highest <= 1 &&
      'No score is below 0.5. If this is the confidence in the predicted class, the figures are wrong: give the probability of the positive class, and check that the label is the true class.',
    missesFloat32 &&
      'Some scores are the threshold rounded to float32, which is just below it, so they are not flagged. Lower the threshold a little to flag them.',
    rocAuc < 0.5 &&
      'ROC AUC is below 0.5, so the score may be inverted. Check which class is positive, and that a higher score means that class.',
    distinct === 1 && `Every score is ${spread.highest}: a constant score ranks nothing.`,
    distinct > 1 &&
      rows >= FEW_FOR_TIES &&
      heavyTie &&
      `Heavy ties: ${percent(heavyTie.share)} of the rows score ${heavyTie.score}, and no threshold can part them.`,
  ]
}

/** Of the positive rows that are caught and those that are missed, the smaller number. */
function fewerPositives({ sample, models }: Examined, model: number): number {
  if (!sample) return NaN
  const threshold = models[model].flagged?.threshold ?? NaN
  const counts = [true, false].map((isCaught) =>
    countRows(
      sample,
      (side, row) => side === 1 && sample.scores[model][row] >= threshold === isCaught,
    ),
  )
  return Math.min(...counts)
}

function decisionWarnings(
  { operatingPoint: point, choice }: ModelReport,
  examined: Examined,
  model: number,
): Warning[] {
  if (!point) return []
  const isEmpty = point.tp + point.fp === 0
  return [
    choice?.flagsNothing &&
      'Flagging nothing is best by this rule, or no threshold is within its limits.',
    choice?.chosenOn === null &&
      'The threshold was chosen on these same rows, so the figures at it are optimistic. Choose it on other rows.',
    isEmpty && 'No row is flagged at this threshold, so precision and MCC are undefined.',
    point.tn + point.fn === 0 &&
      'Every row is flagged at this threshold, so NPV and MCC are undefined.',
    point.intervals?.recall?.method === 'bootstrap' &&
      fewerPositives(examined, model) < FEW_FOR_RATIO &&
      'Very few positives are caught, or missed, at this threshold, so the bootstrap intervals at it are too narrow.',
  ]
}

function sectionWarnings(
  report: ModelReport,
  { spread }: NamedModel,
  prevalence: number,
): Warning[] {
  const { calibration, expectedLoss, rocAucInterval, training, acrossGroups } = report
  const leftOut = [
    calibration === null && 'calibration',
    expectedLoss === null && 'the expected-loss rule',
  ].filter(Boolean)
  return [
    leftOut.length > 0 &&
      !areProbabilities(spread) &&
      `The scores run from ${spread.lowest} to ${spread.highest}, so they are not probabilities. Left out: ${leftOut.join(' and ')}.`,
    !!calibration?.certainMistakes &&
      'Some rows were given no chance of their true class. Their log loss is infinite, and is counted as 36.04.',
    rocAucInterval?.standardError === 0 &&
      'The ROC AUC interval has no width, because the sample shows no variation. That is not certainty.',
    training &&
      Math.abs(Math.log2(training.prevalence / prevalence)) > 0.5 &&
      'The training rows have another prevalence, so their average precision is not comparable. Compare ROC AUC.',
    !!acrossGroups?.skipped &&
      `The mean over groups skips ${counted(acrossGroups.skipped, 'group')} without both classes.`,
  ]
}

export function warningsOf(
  study: Omit<Study, 'warnings'>,
  examined: Examined,
  options: StudyOptions,
): string[] {
  const present = (warnings: Warning[]) => warnings.filter((warning) => typeof warning === 'string')
  const ofModels = study.models.flatMap((report, index) => {
    const model = examined.models[index]
    const warnings = present([
      ...scoreWarnings(model, study.rows),
      ...decisionWarnings(report, examined, index),
      ...sectionWarnings(report, model, study.prevalence),
    ])
    return warnings.map((warning) =>
      report.score ? `${printable(report.score)}: ${warning}` : warning,
    )
  })
  return [...present(studyWarnings(study, examined, options)), ...ofModels]
}
