// Classes and labels. Each has been treated as a model of its own, and here they are put together.

import type { Floats } from '../backend/points.js'
import { sumOf } from '../backend/sum.js'
import { emptyTally } from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import { taskOf } from '../estimate/cell-report.js'
import { isTask } from '../estimate/design.js'
import { sum } from '../estimate/means.js'
import { confusionMatrix } from '../estimate/multiclass.js'
import type { Multiclass, Multilabel } from '../estimate/report.js'
import { totalsOf } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { readingOf } from './sample.js'
import { FEW_FOR_INTERVAL } from './warnings.js'

/** With fewer rows than this right, or wrong, the intervals are too narrow. */
const FEW_OUTCOMES = 10

function classWarnings({ perClass, logLoss, mcc, kappa }: Multiclass): string[] {
  const absent = perClass.filter(({ support }) => support === 0).map((each) => each.class)
  const unused = perClass
    .filter(({ support, precision }) => support > 0 && Number.isNaN(precision))
    .map((each) => each.class)
  return [
    absent.length > 0 &&
      `No row has the class ${listed(absent)}, so its recall and AUC are undefined, and the averages skip them.`,
    unused.length > 0 &&
      `No row is predicted to be ${listed(unused)}, so its precision is undefined, and counts as 0 in the averages.`,
    Number.isNaN(logLoss) &&
      "Log loss is undefined, because some row's scores are not probabilities that add up to 1. So is the Brier score.",
    Number.isNaN(mcc) &&
      (Number.isNaN(kappa)
        ? 'MCC and kappa are undefined, because every row has the same class and is predicted to have it.'
        : 'MCC is undefined, because every row has the same class, or the same predicted class.'),
  ].filter((warning) => warning !== false)
}

const NOT_RESAMPLED = ['logLoss', 'brier', 'rocAucOvo', 'topKAccuracy']

/** These warnings count rows, not weights. */
function intervalWarnings({
  study: { table },
  settings: { ci, metrics = [] },
  whole,
}: Conclusion): (string | false)[] {
  if (!ci) return []
  const rows = confusionMatrix(table.classNames, whole.classes ?? [], ({ rows }) => rows)
  const small = table.classNames.filter(
    (_, at) => sum(rows[at]) > 0 && sum(rows[at]) < FEW_FOR_INTERVAL,
  )
  const right = sum(rows.map((row, at) => row[at]))
  const bare = metrics.filter((name) => NOT_RESAMPLED.includes(name))
  return [
    ci === 'bootstrap' &&
      bare.length > 0 &&
      `The bootstrap gives no interval for ${listed(bare)} over all the classes together.`,
    small.length > 0 &&
      `Fewer than ${FEW_FOR_INTERVAL} rows have the class ${listed(small)}, so the ${ci === 'bootstrap' ? 'bootstrap ' : ''}intervals may be too narrow.`,
    ci === 'bootstrap' &&
      Math.min(right, sum(rows.map(sum)) - right) < FEW_OUTCOMES &&
      'Very few predictions are right, or wrong, so the bootstrap intervals are too narrow.',
  ]
}

function labelWarnings(
  { perLabel }: Multilabel,
  { study, settings }: Conclusion,
): (string | false)[] {
  const names = (fits: (figures: (typeof perLabel)[0], plan: ModelPlan) => boolean) =>
    perLabel.filter((each, at) => fits(each, study.plans[at])).map(({ label }) => label)
  const oneClass = names(({ rocAuc }) => Number.isNaN(rocAuc))
  const lacking = names(({ operatingPoint }) => !operatingPoint)
  const unflagged = names(
    ({ rocAuc, operatingPoint: point }) => rocAuc >= 0 && Number.isNaN(point?.precision),
  )
  const small = names(
    (_, { sampled }) => Math.min(sampled.positiveRows, sampled.negativeRows) < FEW_FOR_INTERVAL,
  )
  return [
    oneClass.length > 0 &&
      `A label with only one class has no ranking figures, so the macro and weighted averages skip them: ${listed(oneClass)}. The micro averages still count its rows.`,
    lacking.length > 0 &&
      `Precision, recall and F1 are undefined for ${listed(lacking)}, because those scores are not probabilities. Give a threshold, or say that they are logits.`,
    unflagged.length > 0 &&
      `No row reaches the threshold for ${listed(unflagged)}, so precision is undefined there, and counts as 0 in the macro and weighted averages.`,
    !!settings.ci &&
      small.length > 0 &&
      `Fewer than ${FEW_FOR_INTERVAL} rows have, or lack, the label ${listed(small)}, so the intervals may be too narrow.`,
  ]
}

function descend(scores: readonly Floats[]): boolean {
  return scores
    .slice(1)
    .every((column, index) => column.every((score, row) => score <= scores[index][row]))
}

/** In fewer rows than this, every row's scores may be in order by chance. */
const FEW_FOR_ORDER = 20

/** Some pipelines sort each row's scores, so that a score's position no longer gives its class. */
function checkNotSorted(
  { study, collected, warn }: Conclusion<boolean[]>,
  supports: number[],
): void {
  const { rows, scores } = study.table
  const isVaried = study.models.some(({ spread }) => spread.distinct > 1)
  const first = [0, scores.length - 1].find((_, side) =>
    collected.every((areSorted) => areSorted[side]),
  )
  if (rows < FEW_FOR_ORDER || !isVaried || first === undefined) return
  const problem = `Every row's scores are sorted, highest ${first === 0 ? 'first' : 'last'}, but are read by their place.`
  const remedy = 'put each row in the order of the classes.'
  const arePlaced = scores.every(({ name }) => /^@\d+$|\[\d+\]$/.test(name))
  // A model may really always favour a class that holds most of the rows.
  if (arePlaced && supports[first] <= sum(supports) / 2)
    throw new RocsweepError('INVALID_INPUT', `${problem} To evaluate them, ${remedy}`, {
      options: ['score', 'classes'],
    })
  warn(`${problem} If the pipeline sorted them, the figures are wrong: ${remedy}`)
}

/** It collects whether every row's scores descend, and whether they ascend. */
export const tasks: Analysis<boolean[]> = {
  isWanted: ({ settings }) => isTask(settings) && !settings.hasNoLabels,

  collect({ settings }) {
    const areSorted = [!!settings.multiclass, !!settings.multiclass]
    return {
      add({ scores }) {
        areSorted[0] &&= descend(scores)
        areSorted[1] &&= descend(scores.toReversed())
      },
      finish: () => areSorted,
    }
  },

  conclude(conclusion) {
    const { study, report, whole, warn } = conclusion
    const { multiclass, multilabel } = taskOf(readingOf(study), whole, report.models ?? []) ?? {}
    report.models = []
    if (multilabel) {
      report.multilabel = multilabel
      for (const warning of labelWarnings(multilabel, conclusion)) warn(warning)
    }
    if (!multiclass) return
    const supports = multiclass.perClass.map(({ support }) => support)
    // This refuses weights whose total is 0, or out of range.
    totalsOf({ ...emptyTally(), tp: sumOf(sum(supports)) }, true)
    checkNotSorted(conclusion, supports)
    report.multiclass = multiclass
    for (const warning of [...classWarnings(multiclass), ...intervalWarnings(conclusion)])
      warn(warning)
  },
}
