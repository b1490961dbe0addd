// Says why a figure is undefined or doubtful, and points out results that usually mean a mistake.

import { isTask } from '../estimate/design.js'
import { invalidOption } from '../input/options.js'
import { hasBothClasses, type Totals } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { givesProbabilities } from '../metrics/probability.js'
import { areProbabilities } from '../metrics/spread.js'
import { spell } from '../option-names.js'
import type { Settings } from '../options/settings.js'
import { counted, percent, quoted } from '../text.js'
import type { NamedModel } from './analysis.js'
import type { ModelReport } from './report.js'

/** With fewer rows of a class, or clusters, than this, intervals cover less than they claim. */
export const FEW_FOR_INTERVAL = 30
export const TOO_SMALL =
  'so the sample is too small for its intervals: the true uncertainty may be larger.'
const NO_WIDTH =
  'The ROC AUC interval has no width, because the sample shows no variation. That is not certainty.'
/** DeLong's interval covers too little where the smaller class's rows, times 1 - AUC, are fewer. */
const FEW_MISPLACED = 6
/** In fewer rows than this, a tenth of them sharing a score says nothing. */
const FEW_FOR_TIES = 50
/** In fewer rows than this, every probability may be above one half by chance. */
const FEW_FOR_CONFIDENCE = 20

type Warning = string | false | null | undefined

export function tableWarnings(sampled: Totals, { ci }: Settings): Warning[] {
  // An interval rests on rows, whatever they weigh.
  const { positiveRows, negativeRows } = sampled
  const fewer =
    positiveRows < negativeRows
      ? counted(positiveRows, 'positive')
      : counted(negativeRows, 'negative')
  return [
    !hasBothClasses(sampled) &&
      `There are no ${sampled.positive > 0 ? 'negative' : 'positive'} rows${sampled.weighted ? ' with any weight' : ''}, so the figures that need both classes are undefined.`,
    ci &&
      Math.min(positiveRows, negativeRows) < FEW_FOR_INTERVAL &&
      `The rows hold only ${fewer}, ${TOO_SMALL}`,
  ]
}

export function shiftWarnings(oddsFactor?: number): Warning[] {
  return [
    Number.isNaN(oddsFactor) &&
      'One class gives no prevalence to shift the probabilities to, so the figures that need them are left out.',
    !!oddsFactor &&
      'Probabilities were shifted back to the true prior. That undoes random under- or over-sampling, but is approximate for synthetic rows (SMOTE, ADASYN).',
  ]
}

/** Odds of 1,000 to 1, as a log. */
const STRONG_EVIDENCE = 7

/** Logits of a rare class may all be negative too, but they do not come near 0 with positives alone. */
export function checkNotLogProbabilities(
  { score, spread, asLogProbabilities = 0 }: NamedModel,
  { sampled }: ModelPlan,
): void {
  const rowsPerWeight =
    (sampled.positiveRows + sampled.negativeRows) / (sampled.positive + sampled.negative)
  if (
    spread.highest > 0 ||
    spread.highest < -0.1 ||
    asLogProbabilities * rowsPerWeight < STRONG_EVIDENCE
  )
    return
  throw invalidOption(
    `The scores${score && ` of ${quoted(score)}`} reach 0 but never pass it, and fit the labels as log-probabilities, not as logits. Give their exponentials, or leave out ${spell('logits', true)} to only rank them.`,
    'logits',
  )
}

function scoreWarnings(
  { rocAuc, spread, missesFloat32 }: NamedModel,
  rows: number,
  logits?: boolean,
): Warning[] {
  const { distinct, heavyTie, lowest, highest } = spread
  return [
    logits &&
      areProbabilities(spread) &&
      `The scores are read as logits, but all lie between 0 and 1. If they are probabilities already, leave out ${spell('logits', true)}.`,
    logits &&
      rows >= FEW_FOR_CONFIDENCE &&
      highest <= 0 &&
      highest > -0.5 &&
      'The scores are read as logits, but none is above 0. If they are log-probabilities, give their exponentials instead.',
    !logits &&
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

function choiceWarnings({ choice }: ModelReport): Warning[] {
  return [
    choice?.flagsNothing &&
      'Flagging nothing is best by this rule, or no threshold is within its limits.',
    choice?.chosenOn === null &&
      'The threshold was chosen on these same rows, so the figures at it are optimistic. Choose it on other rows.',
  ]
}

function decisionWarnings({ operatingPoint: point }: ModelReport): Warning[] {
  if (!point) return []
  return [
    point.tp + point.fp === 0 &&
      'No row is flagged at this threshold, so precision and MCC are undefined.',
    point.tn + point.fn === 0 &&
      'Every row is flagged at this threshold, so NPV and MCC are undefined.',
  ]
}

function sectionWarnings(
  { calibration }: ModelReport,
  { spread }: NamedModel,
  settings: Settings,
): Warning[] {
  const leftOut = [
    settings.calibration && 'calibration',
    settings.expectedLoss && 'the expected-loss rule',
    settings.netBenefit && 'net benefit',
  ].filter(Boolean)
  const { lowest, highest } = spread
  const logits = settings.logits && !settings.multiclass
  const isUsable = givesProbabilities(spread, { logits })
  // A map reads any score, and has warnings of its own.
  if (settings.recalibrate) leftOut.length = 0
  return [
    leftOut.length > 0 &&
      !isUsable &&
      `The scores run from ${spread.lowest} to ${spread.highest}, so they are not probabilities. Left out: ${leftOut.join(' and ')}.`,
    leftOut.length > 0 &&
      isUsable &&
      !logits &&
      !areProbabilities(spread) &&
      `The scores run from ${lowest} to ${highest}. They were clipped to [0, 1] for ${leftOut.join(' and ')}.`,

    !!calibration?.certainMistakes &&
      'Some rows were given no chance of their true class. Their log loss is infinite, and is counted as 36.04.',
  ]
}

function intervalWarnings(
  { rocAuc, rocAucInterval }: ModelReport,
  { sampled }: ModelPlan,
): Warning[] {
  if (rocAucInterval?.standardError === 0) return [NO_WIDTH]
  const misplaced =
    Math.min(sampled.positiveRows, sampled.negativeRows) * Math.min(rocAuc, 1 - rocAuc)
  return [
    rocAucInterval?.method === 'delong' &&
      Number(rocAucInterval.standardError) > 0 &&
      misplaced < FEW_MISPLACED &&
      "With so few rows of a class at this ROC AUC, DeLong's interval is likely to cover too little. Prefer the logit interval.",
  ]
}

/** Classes and labels are many, so what is common among them is told once, in tasks.ts. */
export function modelWarnings(
  report: ModelReport,
  model: NamedModel,
  plan: ModelPlan,
  settings: Settings,
  rows: number,
): Warning[] {
  return [
    ...(isTask(settings) ? [] : scoreWarnings(model, rows, settings.logits)),
    ...choiceWarnings(report),
    ...(isTask(settings) ? [] : decisionWarnings(report)),
    ...sectionWarnings(report, model, settings),
    ...intervalWarnings(report, plan),
  ]
}
