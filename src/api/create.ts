// Binds the array API to a backend.

import type { Backend } from '../backend/backend.js'
import { inputOf, ROW_RULES } from '../input/arrays.js'
import { checkOptions } from '../input/options.js'
import { ARRAY_RULES } from '../options/list.js'
import { createAccumulator } from './accumulator.js'
import { METRICS, type Metric } from './metrics.js'
import { evaluateMulticlass } from './multiclass.js'
import { confusion, confusionAt } from './predictions.js'
import { evaluateMany } from './study.js'
import type { AccumulatedMetrics, Api, Labels, Numbers, ScoreMetrics } from './types.js'

/** One function for each metric, under its name. */
function bindEach<Bound>(bind: (metric: Metric<object, unknown>) => unknown): Bound {
  const entries = Object.entries(METRICS).map(([name, metric]) => [
    name,
    bind(metric as Metric<object, unknown>),
  ])
  return Object.fromEntries(entries)
}

/** The backend starts on first use. */
export function createApi(startBackend: () => Backend): Api {
  let started: Backend | undefined
  function getBackend(): Backend {
    started ??= startBackend()
    return started
  }

  return {
    ...bindEach<ScoreMetrics>(({ rules: own, compute }) => {
      const rules = { ...ROW_RULES, ...own }
      return (labels: Labels, scores: Numbers, options = {}) => {
        checkOptions(options, rules)
        return compute(getBackend(), inputOf(labels, scores, options), options)
      }
    }),
    backend: () => getBackend().name,
    confusion,
    confusionAt,
    evaluateModels(labels, scores, options = {}) {
      checkOptions(options, { ...ROW_RULES, ...ARRAY_RULES })
      return evaluateMany(getBackend(), labels, scores, options)
    },
    evaluateMulticlass: (labels, outputs, options = {}) =>
      evaluateMulticlass(getBackend(), labels, outputs, options),
    createAccumulator: (rowOptions = {}) =>
      createAccumulator(rowOptions, (input) =>
        bindEach<AccumulatedMetrics>(({ rules, compute }) => (options = {}) => {
          checkOptions(options, rules)
          return compute(getBackend(), input(), options)
        }),
      ),
  }
}
