// The array API, on WebAssembly wherever that can start.

import { createApi } from './api/create.js'
import type { Api } from './api/types.js'
import { startBackend } from './backend/choose.js'

export * from './api/public.js'

const api = createApi(startBackend)

// Typed one by one, so that editors show each function's comment.
export const backend: Api['backend'] = api.backend
export const rocAuc: Api['rocAuc'] = api.rocAuc
export const partialAuc: Api['partialAuc'] = api.partialAuc
export const gini: Api['gini'] = api.gini
export const averagePrecision: Api['averagePrecision'] = api.averagePrecision
export const prAuc: Api['prAuc'] = api.prAuc
export const ks: Api['ks'] = api.ks
export const rocCurve: Api['rocCurve'] = api.rocCurve
export const prCurve: Api['prCurve'] = api.prCurve
export const detCurve: Api['detCurve'] = api.detCurve
export const confusionCurve: Api['confusionCurve'] = api.confusionCurve
export const confusion: Api['confusion'] = api.confusion
export const confusionAt: Api['confusionAt'] = api.confusionAt
export const gainCurve: Api['gainCurve'] = api.gainCurve
export const evaluate: Api['evaluate'] = api.evaluate
export const evaluateModels: Api['evaluateModels'] = api.evaluateModels
export const evaluateMulticlass: Api['evaluateMulticlass'] = api.evaluateMulticlass
export const createAccumulator: Api['createAccumulator'] = api.createAccumulator
