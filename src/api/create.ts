// Binds the array API to a backend.

import type { Backend } from '../backend/backend.js'
import type { Sweep } from '../engine/sweep.js'
import { inputOf } from '../input/arrays.js'
import {
  BOOLEAN,
  checkOptions,
  checkValue,
  MODEL_RULES,
  type Rules,
  SHARE,
  wholeRule,
} from '../input/options.js'
import { balanceOf } from '../metrics/balance.js'
import { CONFUSION_CURVE, type Curve, DET_CURVE, PR_CURVE, rocCurveOf } from '../metrics/curves.js'
import type { Fold, Totals } from '../metrics/fold.js'
import { ksFold } from '../metrics/ks.js'
import { modelFold } from '../metrics/model.js'
import { averagePrecisionFold, prAucFold } from '../metrics/precision-recall.js'
import { countedRocAuc, giniOf, partialAucFold, rocAucFold } from '../metrics/roc-auc.js'
import { classWarnings, modelWarnings } from '../metrics/warnings.js'
import { collectCurve } from './collect.js'
import { confusion, confusionAt } from './predictions.js'
import { foldSweep, ROW_RULES, sweepInput } from './sweeping.js'
import type { Api, CurveOptions, Labels, Numbers, RocCurveOptions, RowOptions } from './types.js'

const AUC_RULES = { ...ROW_RULES, maxFpr: SHARE }
const CURVE_RULES = { ...ROW_RULES, maxPoints: wholeRule(4) }
const ROC_CURVE_RULES = { ...CURVE_RULES, dropIntermediate: BOOLEAN }
const EVALUATE_RULES = { ...ROW_RULES, ...MODEL_RULES }

function wholeRocAuc(sweep: Sweep, totals: Totals): number {
  return totals.weighted ? foldSweep(sweep, rocAucFold(totals)) : countedRocAuc(sweep, totals)
}

export function createApi(getBackend: () => Backend): Api {
  function metric<Options extends RowOptions, Result>(
    rules: Rules,
    compute: (sweep: Sweep, totals: Totals, options: Options) => Result,
  ) {
    return (labels: Labels, scores: Numbers, options = {} as Options): Result => {
      checkOptions(options, rules)
      const input = inputOf(labels, scores, options)
      return sweepInput(getBackend(), input, (sweep, totals) => compute(sweep, totals, options))
    }
  }
  const folded = (foldOf: (totals: Totals) => Fold<number>) =>
    metric(ROW_RULES, (sweep, totals) => foldSweep(sweep, foldOf(totals)))
  const traced = <Column extends string>(curve: Curve<Column>) =>
    metric(CURVE_RULES, (sweep, totals, { maxPoints }: CurveOptions) =>
      collectCurve(curve, sweep, totals, maxPoints),
    )

  return {
    backend: () => getBackend().name,
    rocAuc: metric(AUC_RULES, (sweep, totals, { maxFpr = 1 }: RowOptions & { maxFpr?: number }) =>
      maxFpr === 1
        ? wholeRocAuc(sweep, totals)
        : foldSweep(sweep, partialAucFold(totals, maxFpr)).standardized,
    ),
    partialAuc: metric(AUC_RULES, (sweep, totals, { maxFpr }: RowOptions & { maxFpr: number }) => {
      checkValue('maxFpr', maxFpr, SHARE)
      return foldSweep(sweep, partialAucFold(totals, maxFpr)).raw
    }),
    gini: metric(ROW_RULES, (sweep, totals) => giniOf(wholeRocAuc(sweep, totals))),
    averagePrecision: folded(averagePrecisionFold),
    prAuc: folded(prAucFold),
    ks: folded(ksFold),
    rocCurve: metric(ROC_CURVE_RULES, (sweep, totals, options: RocCurveOptions) =>
      collectCurve(rocCurveOf(options.dropIntermediate ?? true), sweep, totals, options.maxPoints),
    ),
    prCurve: traced(PR_CURVE),
    detCurve: traced(DET_CURVE),
    confusionCurve: traced(CONFUSION_CURVE),
    confusion,
    confusionAt,
    evaluate(labels, scores, options = {}) {
      checkOptions(options, EVALUATE_RULES)
      const input = inputOf(labels, scores, options)
      return sweepInput(getBackend(), input, (sweep, totals) => {
        const model = foldSweep(sweep, modelFold({ ...options, totals }))
        return {
          ...balanceOf({ ...input, rows: labels.length }, totals),
          ...model.figures,
          warnings: [...classWarnings(totals), ...modelWarnings(model)],
        }
      })
    },
  }
}
