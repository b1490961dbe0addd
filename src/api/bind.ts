// Binds a function of the array API to a backend. Each is bound on its own, so that a bundler can
// leave out those that a program does not use.

import type { Backend } from '../backend/backend.js'
import type { Sweep } from '../engine/sweep.js'
import { type ArrayInput, inputOf, ROW_RULES, sweepRows } from '../input/arrays.js'
import { checkOptions, type Rules } from '../input/options.js'
import { type Totals, totalsOf } from '../metrics/fold.js'
import type { Labels, Numbers, RowOptions } from './types.js'

/** What a function computes, once its rows have been checked. */
export interface Metric<Options, Result> {
  /** Its own options, beyond those that describe the rows. */
  rules: Rules
  compute(backend: Backend, input: ArrayInput, options: Options): Result
  /** Computes it from an existing sweep, for metrics that need nothing more. */
  read?(sweep: Sweep, totals: Totals, options: Options): Result
}

/** A metric that is read off the sweep. */
export function swept<Options, Result>(
  rules: Rules,
  read: (sweep: Sweep, totals: Totals, options: Options) => Result,
): Metric<Options, Result> {
  return {
    rules,
    read,
    compute: (backend, { rows }, options) =>
      sweepRows(backend, rows, (sweep) =>
        read(sweep, totalsOf(sweep.total, !!rows.weights), options),
      ),
  }
}

export function bindMetric<Options, Result>(
  backend: () => Backend,
  { rules: own, compute }: Metric<Options, Result>,
) {
  const rules = { ...ROW_RULES, ...own }
  return (labels: Labels, scores: Numbers, options = {} as Options & RowOptions): Result => {
    checkOptions(options, rules)
    return compute(backend(), inputOf(labels, scores, options), options)
  }
}

export function bind<Args extends unknown[], Result>(
  backend: () => Backend,
  call: (backend: Backend, ...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => call(backend(), ...args)
}
