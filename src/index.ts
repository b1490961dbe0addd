// The array API, on WebAssembly wherever that can start.

import { createApi } from './api/create.js'
import { startBackend } from './backend/choose.js'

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
} = createApi(startBackend)
