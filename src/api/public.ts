// What both array entries export besides their functions. A name stays once it is released.

export type { ModelReport, StudyReport as ModelsEvaluation } from '../analyses/report.js'
export type { BackendName } from '../backend/backend.js'
export { type ErrorCode, RocsweepError } from '../errors.js'
export type { Labels, Numbers, RowOptions } from '../input/arrays.js'
export type { Confusion } from '../metrics/confusion.js'
export type { OperatingPoint } from '../metrics/decision.js'
export type {
  Accumulator,
  ConfusionCurve,
  ConfusionOptions,
  CurveOptions,
  DetCurve,
  EvaluateModelsOptions,
  EvaluateMulticlassOptions,
  EvaluateOptions,
  Evaluation,
  GainCurve,
  MulticlassEvaluation,
  PrCurve,
  RocCurve,
  RocCurveOptions,
} from './types.js'
