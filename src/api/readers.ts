// The functions that read rows which are already held: an accumulator's, or a sweep's.

import { checkOptions } from '../input/options.js'
import { evaluate } from './binary.js'
import type { Metric } from './bind.js'
import * as curves from './curves.js'
import * as metrics from './metrics.js'
import type { AccumulatedMetrics } from './types.js'

type AnyMetric = Metric<object, unknown>

/** Every function that reads scores. Each checks its options, and leaves the rest to `run`. */
export function readersOf(
  run: (metric: AnyMetric, options: object) => unknown,
): AccumulatedMetrics {
  const all = Object.entries({ ...metrics, ...curves, evaluate }) as [string, AnyMetric][]
  const bound = all.map(([name, metric]) => [
    name,
    (options = {}) => {
      checkOptions(options, metric.rules)
      return run(metric, options)
    },
  ])
  return Object.fromEntries(bound)
}
