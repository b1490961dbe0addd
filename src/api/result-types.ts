// The types that results are made of, as every entry exports them. A name stays once it is
// released.

export type {
  AcrossGroups,
  Choice as ThresholdChoice,
  GroupModel,
  GroupReport,
  IdCounts,
  ModelReport,
  Training as TrainingFigures,
} from '../analyses/report.js'
export type { BackendName } from '../backend/backend.js'
export type {
  ClassFigures,
  Comparison,
  Difference,
  Multiclass as MulticlassFigures,
} from '../estimate/report.js'
export type { Calibration, ReliabilityBin } from '../metrics/calibration.js'
export type { Confusion } from '../metrics/confusion.js'
export type { Decile } from '../metrics/deciles.js'
export type { Decision, OperatingPoint } from '../metrics/decision.js'
export type { ClassDistribution, Distribution, Quantiles } from '../metrics/distribution.js'
export type { Interval, IntervalMethod } from '../metrics/interval.js'
export type { PartialAuc } from '../metrics/roc-auc.js'
