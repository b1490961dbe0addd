// Several labels a row. Each label's scores are swept as a binary model's are, and one more store
// pools every label's rows for the micro averages.

import type { Floats } from '../backend/backend.js'
import { rangesFor } from '../engine/cuts.js'
import { reusable, withoutWeightless } from '../engine/rows.js'
import { SINGLE_RANGE_ROWS } from '../engine/sweep.js'
import type { Steps } from '../engine/work.js'
import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { hasBothClasses, type Totals } from '../metrics/fold.js'
import { DEFAULT_THRESHOLD } from '../metrics/model.js'
import { type Ranking, rankingFold } from '../metrics/ranking.js'
import { listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { totalsOfStore } from './drift.js'
import { foldingPass } from './folding-pass.js'
import { fieldsFor } from './frame.js'
import type { LabelFigures, Multilabel } from './report.js'

const POOLED = 'pooled labels'

type Counts = Record<'tp' | 'fp' | 'fn', number>
type Areas = Pick<Ranking, 'rocAuc' | 'averagePrecision'>

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

function concatenate<Values extends Floats | Uint8Array>(
  columns: readonly ArrayLike<number>[],
  into: Values,
): Values {
  for (const [index, values] of columns.entries()) into.set(values, index * values.length)
  return into
}

const pooling = foldingPass(POOLED, (totals: Totals) => rankingFold(totals))

function* pooledAreas({ study, run }: Conclusion): Steps<Areas> {
  const stored = study.stores[POOLED]
  const totals = totalsOfStore(stored)
  if (!hasBothClasses(totals)) return { rocAuc: NaN, averagePrecision: NaN }
  const job = { inputs: [{ stored, plan: totals }], effort: study.models.length }
  const { summaries } = yield* run(pooling, job)
  const { join, finish } = rankingFold(totals)
  return finish(summaries[0].reduce(join))
}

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
    hasBothClasses(plans[index].totals)
      ? figuresOf(model, hasThreshold ? counts[index] : undefined, settings)
      : figuresOf(undefined, undefined, settings),
  )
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
      figures,
      supports.map(() => 1),
    ),
    micro: figuresOf(pooled, hasThreshold ? { tp, fp, fn } : undefined, settings),
    weighted: meansOf(figures, supports),
  }
}

function warningsOf({ threshold, perLabel }: Multilabel): (string | false)[] {
  const names = (fits: (figures: LabelFigures) => boolean) =>
    perLabel.filter(fits).map(({ label }) => label)
  const oneClass = names(({ rocAuc }) => Number.isNaN(rocAuc))
  const unflagged = names(({ rocAuc, precision }) => rocAuc >= 0 && Number.isNaN(precision))
  return [
    oneClass.length > 0 &&
      `A label with only one class has undefined figures, which the macro and weighted averages skip: ${listed(oneClass)}. The micro averages still count its rows.`,
    Number.isNaN(threshold)
      ? 'Precision, recall and F1 are undefined, because some scores are not probabilities. Give a threshold, or say that they are logits.'
      : unflagged.length > 0 &&
        `No row reaches the threshold for ${listed(unflagged)}, so precision is undefined there, and the macro and weighted averages skip it.`,
  ]
}

export const multilabel: Analysis = {
  isWanted: ({ settings }) => !!settings.multilabel,
  passes: [pooling],

  scanStores({ settings, scores, rows }) {
    const [fields, pooled] = [fieldsFor(settings), scores * rows]
    const cuts = pooled <= SINGLE_RANGE_ROWS ? 1 : rangesFor(pooled, fields.length)
    return { [POOLED]: { fields, riders: 0, cuts } }
  },

  collect(_, workspace) {
    const takeClasses = reusable(Uint8Array)
    const [takeKeys, takeWeights] = [reusable(Float64Array), reusable(Float64Array)]
    return {
      // All labels go in together, so that the store's cuts are fixed from the scores of each.
      add({ labelClasses = [], scores, weights, classes, isAll }) {
        const count = scores.length * classes.length
        const repeated = weights && scores.map(() => weights)
        const rows = {
          classes: concatenate(labelClasses, takeClasses(count)),
          keys: concatenate(scores, takeKeys(count)),
          weights: repeated && concatenate(repeated, takeWeights(count)),
        }
        workspace.add(POOLED, withoutWeightless(rows), isAll)
      },
    }
  },

  *conclude(conclusion) {
    const figures = multilabelOf(conclusion, yield* pooledAreas(conclusion))
    conclusion.report.multilabel = figures
    for (const warning of warningsOf(figures)) conclusion.warn(warning)
  },
}
