// What each function of the array API computes, once its rows have been checked.

import type { Backend } from '../backend/backend.js'
import type { Sweep } from '../engine/sweep.js'
import type { ArrayInput } from '../input/arrays.js'
import { sweepRows } from '../input/arrays.js'
import { BOOLEAN, checkValue, type Rules, SHARE, wholeRule } from '../input/options.js'
import {
  CONFUSION_CURVE,
  type Curve,
  DET_CURVE,
  GAIN_CURVE,
  PR_CURVE,
  rocCurveOf,
} from '../metrics/curves.js'
import type { Totals } from '../metrics/fold.js'
import { foldSweep, totalsOf } from '../metrics/fold.js'
import { type Ranking, rankingFold } from '../metrics/ranking.js'
import { giniOf, partialAucFold, wholeRocAuc } from '../metrics/roc-auc.js'
import { ARRAY_RULES } from '../options/list.js'
import { collectCurve } from './collect.js'
import { evaluateOne } from './study.js'
import type { AccumulatedMetrics, CurveOptions, RocCurveOptions } from './types.js'

export interface Metric<Options, Result> {
  /** Its own options, beyond those that describe the rows. */
  rules: Rules
  compute(backend: Backend, input: ArrayInput, options: Options): Result
}

type Metrics = {
  [Name in keyof AccumulatedMetrics]: Metric<
    NonNullable<Parameters<AccumulatedMetrics[Name]>[0]>,
    ReturnType<AccumulatedMetrics[Name]>
  >
}

const CURVE_RULES = { maxPoints: wholeRule(4) }

function swept<Options, Result>(
  rules: Rules,
  read: (sweep: Sweep, totals: Totals, options: Options) => Result,
): Metric<Options, Result> {
  return {
    rules,
    compute: (backend, { rows }, options) =>
      sweepRows(backend, rows, (sweep) =>
        read(sweep, totalsOf(sweep.total, !!rows.weights), options),
      ),
  }
}

function ranked(figure: keyof Ranking) {
  return swept({}, (sweep, totals) => foldSweep(sweep, rankingFold(totals))[figure])
}

function traced<Column extends string>(curve: Curve<Column>) {
  return swept(CURVE_RULES, (sweep, totals, { maxPoints }: CurveOptions) =>
    collectCurve(curve, sweep, totals, maxPoints),
  )
}

export const METRICS: Metrics = {
  rocAuc: swept({ maxFpr: SHARE }, (sweep, totals, { maxFpr = 1 }) =>
    maxFpr === 1
      ? wholeRocAuc(sweep, totals)
      : foldSweep(sweep, partialAucFold(totals, maxFpr)).standardized,
  ),
  partialAuc: swept({ maxFpr: SHARE }, (sweep, totals, { maxFpr }) => {
    checkValue('maxFpr', maxFpr, SHARE)
    return foldSweep(sweep, partialAucFold(totals, maxFpr)).raw
  }),
  gini: swept({}, (sweep, totals) => giniOf(wholeRocAuc(sweep, totals))),
  averagePrecision: ranked('averagePrecision'),
  prAuc: ranked('prAuc'),
  ks: ranked('ks'),
  rocCurve: swept(
    { ...CURVE_RULES, dropIntermediate: BOOLEAN },
    (sweep, totals, options: RocCurveOptions) =>
      collectCurve(rocCurveOf(options.dropIntermediate ?? true), sweep, totals, options.maxPoints),
  ),
  prCurve: traced(PR_CURVE),
  detCurve: traced(DET_CURVE),
  confusionCurve: traced(CONFUSION_CURVE),
  gainCurve: traced(GAIN_CURVE),
  evaluate: { rules: ARRAY_RULES, compute: evaluateOne },
}
