// The array API, on WebAssembly wherever that can start.

import * as accumulator from './api/accumulator.js'
import * as binary from './api/binary.js'
import { bind, bindMetric } from './api/bind.js'
import * as curves from './api/curves.js'
import * as metrics from './api/metrics.js'
import * as multiclass from './api/multiclass.js'
import * as multilabel from './api/multilabel.js'
import * as sorted from './api/sorted.js'
import * as table from './api/table.js'
import type { Api } from './api/types.js'
import { startStudyBackend } from './backend/choose-study.js'
import { startBackend } from './backend/choose-sweep.js'
import { lazily } from './backend/lazily.js'

export { confusion, confusionAt } from './api/predictions.js'
export * from './api/public.js'
export { toJson } from './report/json.js'

const started = /* @__PURE__ */ lazily(startBackend)
const forStudies = /* @__PURE__ */ lazily(startStudyBackend)

// Typed one by one, so that editors show each function's comment.
export const backend: Api['backend'] = () => started().name
export const rocAuc: Api['rocAuc'] = /* @__PURE__ */ bindMetric(started, metrics.rocAuc)
export const partialAuc: Api['partialAuc'] = /* @__PURE__ */ bindMetric(started, metrics.partialAuc)
export const gini: Api['gini'] = /* @__PURE__ */ bindMetric(started, metrics.gini)
export const averagePrecision: Api['averagePrecision'] = /* @__PURE__ */ bindMetric(
  started,
  metrics.averagePrecision,
)
export const prAuc: Api['prAuc'] = /* @__PURE__ */ bindMetric(started, metrics.prAuc)
export const ks: Api['ks'] = /* @__PURE__ */ bindMetric(started, metrics.ks)
export const rocCurve: Api['rocCurve'] = /* @__PURE__ */ bindMetric(started, curves.rocCurve)
export const prCurve: Api['prCurve'] = /* @__PURE__ */ bindMetric(started, curves.prCurve)
export const detCurve: Api['detCurve'] = /* @__PURE__ */ bindMetric(started, curves.detCurve)
export const confusionCurve: Api['confusionCurve'] = /* @__PURE__ */ bindMetric(
  started,
  curves.confusionCurve,
)
export const gainCurve: Api['gainCurve'] = /* @__PURE__ */ bindMetric(started, curves.gainCurve)
export const evaluate = /* @__PURE__ */ bindMetric(forStudies, binary.evaluate) as Api['evaluate']
export const evaluateModels = /* @__PURE__ */ bind(
  forStudies,
  binary.evaluateModels,
) as Api['evaluateModels']
export const evaluateMulticlass = /* @__PURE__ */ bind(
  forStudies,
  multiclass.evaluateMulticlass,
) as Api['evaluateMulticlass']
export const evaluateMultilabel = /* @__PURE__ */ bind(
  forStudies,
  multilabel.evaluateMultilabel,
) as Api['evaluateMultilabel']
export const evaluateTable = /* @__PURE__ */ bind(
  forStudies,
  table.evaluateTable,
) as Api['evaluateTable']
export const sweep: Api['sweep'] = /* @__PURE__ */ bind(forStudies, sorted.sweep)
export const createAccumulator: Api['createAccumulator'] = /* @__PURE__ */ bind(
  forStudies,
  accumulator.createAccumulator,
)
