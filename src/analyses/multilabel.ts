// Several labels a row. Each label's scores are swept as a binary model's are, and one more store
// pools every label's rows for the micro averages.

import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { DEFAULT_THRESHOLD } from '../metrics/model.js'
import { listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { asAveraged } from './class-figures.js'
import { type Areas, pooledAreas, pooledStores, pooler, poolingPass } from './pool.js'
import type { LabelFigures, Multilabel } from './report.js'

type Counts = Record<'tp' | 'fp' | 'fn', number>

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

/** Without `counts` there is no threshold, and `zeroDivision` must not stand in for the ratios. */
function figuresOf(areas: Areas | undefined, counts: Counts | undefined, options: RatioOptions) {
  const { precision, recall, f1, fBeta } = counts
    ? confusionOf({ ...counts, tn: 0 }, options)
    : confusionOf({ tp: 0, fp: 0, fn: 0, tn: 0 }, { beta: options.beta })
  const { rocAuc = NaN, averagePrecision = NaN } = areas ?? {}
  return { rocAuc, averagePrecision, precision, recall, f1, ...(fBeta !== undefined && { fBeta }) }
}

/** Each figure's mean over the labels for which it is defined. */
function meansOf(labels: readonly LabelFigures[], weights: readonly number[]): LabelFigures {
  const means = { ...labels[0] }
  for (const key of Object.keys(means) as (keyof LabelFigures)[]) {
    const values = labels.map((figures) => Number(figures[key]))
    const defined = weights.map((weight, index) => (Number.isNaN(values[index]) ? 0 : weight))
    means[key] =
      sum(defined.map((weight, index) => weight && weight * values[index])) / sum(defined)
  }
  return means
}

function multilabelOf({ study, settings }: Conclusion, pooled: Areas): Multilabel {
  const { models, plans, table } = study
  const supports = plans.map(({ totals }) => totals.positive)
  // The default threshold holds for every label or for none.
  const counts = models.flatMap(({ flagged }, index) =>
    flagged
      ? { tp: flagged.tp, fp: flagged.fp, fn: Math.max(0, supports[index] - flagged.tp) }
      : [],
  )
  const hasThreshold = counts.length === models.length
  const figures = models.map((model, index) =>
    figuresOf(model, hasThreshold ? counts[index] : undefined, settings),
  )
  const averaged = figures.map((each) => asAveraged(each, settings))
  const [tp, fp, fn] = (['tp', 'fp', 'fn'] as const).map((key) =>
    sum(counts.map((each) => each[key])),
  )
  return {
    threshold: hasThreshold ? (plans[0].threshold ?? DEFAULT_THRESHOLD) : NaN,
    perLabel: figures.map((each, index) => ({
      label: table.classNames[index],
      score: models[index].score,
      support: supports[index],
      ...each,
    })),
    macro: meansOf(
      averaged,
      supports.map(() => 1),
    ),
    micro: figuresOf(pooled, hasThreshold ? { tp, fp, fn } : undefined, settings),
    weighted: meansOf(averaged, supports),
  }
}

function warningsOf({ threshold, perLabel }: Multilabel): (string | false)[] {
  const names = (fits: (figures: LabelFigures) => boolean) =>
    perLabel.filter(fits).map(({ label }) => label)
  const oneClass = names(({ rocAuc }) => Number.isNaN(rocAuc))
  const unflagged = names(({ rocAuc, precision }) => rocAuc >= 0 && Number.isNaN(precision))
  return [
    oneClass.length > 0 &&
      `A label with only one class has no ranking figures, so the macro and weighted averages skip them: ${listed(oneClass)}. The micro averages still count its rows.`,
    Number.isNaN(threshold)
      ? 'Precision, recall and F1 are undefined, because some scores are not probabilities. Give a threshold, or say that they are logits.'
      : unflagged.length > 0 &&
        `No row reaches the threshold for ${listed(unflagged)}, so precision is undefined there, and counts as 0 in the macro and weighted averages.`,
  ]
}

export const multilabel: Analysis = {
  isWanted: ({ settings }) => !!settings.multilabel,
  passes: [poolingPass],
  scanStores: pooledStores,
  collect: (_, workspace) => ({ add: pooler(workspace) }),

  *conclude(conclusion) {
    const figures = multilabelOf(conclusion, yield* pooledAreas(conclusion))
    conclusion.report.multilabel = figures
    for (const warning of warningsOf(figures)) conclusion.warn(warning)
  },
}
