// Every metric that a user can name, with its title and its direction.

import type { Metric, Scalar } from './metric.js'
import * as listed from './scalars.js'

export type Scalars = Record<keyof typeof listed, number>

export const SCALARS = listed as Record<keyof Scalars, Scalar>

const isLowerBetter = true

/** The metrics of how well a model's scores rank. */
export const RANKING_METRICS = {
  rocAuc: { title: 'ROC AUC' },
  partialAuc: { title: 'Partial AUC' },
  gini: { title: 'Gini' },
  averagePrecision: { title: 'Average precision' },
  prAuc: { title: 'PR AUC (trapezoid)', isOnRequest: true },
  ks: { title: 'KS', isPeak: true },
  ...SCALARS,
} satisfies Record<string, Metric>

/** The keys of an operating point. */
export const DECISION_METRICS = {
  accuracy: { title: 'Accuracy' },
  balancedAccuracy: { title: 'Balanced accuracy' },
  precision: { title: 'Precision' },
  recall: { title: 'Recall' },
  specificity: { title: 'Specificity' },
  fpr: { title: 'FPR', isLowerBetter },
  fnr: { title: 'FNR', isLowerBetter },
  flagRate: { title: 'Flag rate' },
  npv: { title: 'NPV' },
  positiveLikelihoodRatio: { title: 'Likelihood ratio +' },
  negativeLikelihoodRatio: { title: 'Likelihood ratio -', isLowerBetter },
  f1: { title: 'F1' },
  f2: { title: 'F2' },
  f05: { title: 'F0.5' },
  fBeta: { title: 'F-beta' },
  mcc: { title: 'MCC' },
  kappa: { title: "Cohen's kappa" },
  cost: { title: 'Cost', isLowerBetter, isAmount: true },
  valueCaught: { title: 'Share of value caught' },
} satisfies Record<string, Metric>

/** The calibration metrics that are sums, so that groups and replicates can have them too. */
export const CALIBRATION_METRICS = {
  logLoss: { title: 'Log loss', isLowerBetter },
  brier: { title: 'Brier score', isLowerBetter },
  normalizedEntropy: { title: 'Normalised entropy', isLowerBetter },
  observedOverExpected: { title: 'Observed / expected' },
} satisfies Record<string, Metric>

/** The metrics of several classes together. */
export const MULTICLASS_METRICS = {
  topKAccuracy: { title: 'Top-k accuracy' },
  rocAucOvr: { title: 'ROC AUC, one-vs-rest' },
  rocAucOvo: { title: 'ROC AUC, one-vs-one' },
} satisfies Record<string, Metric>

const ALL = {
  ...RANKING_METRICS,
  ...DECISION_METRICS,
  ...CALIBRATION_METRICS,
  netBenefit: { title: 'Net benefit' },
  ...MULTICLASS_METRICS,
}

export type MetricName = keyof typeof ALL

export const METRICS: Record<MetricName, Metric> = ALL
