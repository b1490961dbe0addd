// The array API with no WebAssembly in it.

import { createApi } from './api/create.js'
import { createJsBackend } from './backend/js/backend.js'

export type * from './api/types.js'
export { type ErrorCode, RocsweepError } from './errors.js'

export const {
  backend,
  rocAuc,
  partialAuc,
  gini,
  averagePrecision,
  prAuc,
  ks,
  rocCurve,
  prCurve,
  detCurve,
  confusionCurve,
  confusion,
  confusionAt,
  gainCurve,
  evaluate,
  evaluateModels,
  evaluateMulticlass,
  createAccumulator,
} = createApi(createJsBackend)
