// What both array entries export besides their functions. A name stays once it is released.

export type { StudyReport as ModelsEvaluation } from '../analyses/report.js'
export { type ErrorCode, RocsweepError } from '../errors.js'
export type { Labels, Numbers, RowOptions } from '../input/arrays.js'
export type { Label } from '../input/labels.js'
export type { ArrowVector } from '../input/vector-types.js'
export type { RatioOptions } from '../metrics/confusion.js'
export type * from './result-types.js'
export type {
  Accumulator,
  AccumulatorOptions,
  BatchOptions,
  ConfusionCurve,
  ConfusionOptions,
  CurveOptions,
  DetCurve,
  EvaluateModelsOptions,
  EvaluateMulticlassOptions,
  EvaluateMultilabelOptions,
  EvaluateOptions,
  EvaluateTableOptions,
  Evaluation,
  GainCurve,
  MulticlassEvaluation,
  MultilabelEvaluation,
  Names,
  PrCurve,
  RocCurve,
  RocCurveOptions,
  SortedScores,
} from './types.js'
