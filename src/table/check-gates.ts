// Checks gates before any file is read, by trying them on the report of a few made-up rows.

import type { Backend } from '../backend/backend.js'
import { keysOfNumbers } from '../engine/keys.js'
import { runNow } from '../engine/work.js'
import type { Baseline } from '../gates/baseline.js'
import type { Gating } from '../gates/judge.js'
import { type GatePlan, planGate } from '../gates/plan.js'
import { parseGates } from '../gates/syntax.js'
import { METRICS } from '../metrics/catalogue.js'
import { withScoreNames } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { type Arrays, arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'

function madeUp({ multiclass, costFp, costFn, features }: Settings, options: TableOptions): Arrays {
  const labels = Int32Array.of(0, 1, 0, 1)
  const numbers = Float64Array.of(0.2, 0.4, 0.6, 0.8)
  const words = { codes: labels, values: ['a', 'b'] }
  const keys = keysOfNumbers([0, 0, 1, 1], new Float64Array(4))
  const classNames = multiclass ? ['a', 'b'] : [...(options.multilabel ?? [])]
  let names = [options.score ?? ''].flat()
  if (multiclass) names = options.score !== undefined || !options.predicted ? classNames : []
  const frame: Arrays['frame'] = {
    classes: classNames.length > 0 ? new Uint8Array(4) : new Uint8Array(labels),
    ...(multiclass && { labels, predictions: labels, classNames }),
    labelClasses: options.multilabel?.map(() => new Uint8Array(labels)),
    scores: names.map(() => numbers),
    costFp: costFp === true ? numbers : undefined,
    costFn: costFn === true ? numbers : undefined,
    by: [keys],
    query: keys,
    cluster: keys,
    id: keys,
    features: features && [{ numbers }, { numbers: numbers.map(() => NaN), words }],
  }
  return { frame, names, classNames, featureNames: features && ['a', 'b'] }
}

/** A report with the keys that the real one will have. */
function sampleReport(backend: Backend, options: TableOptions, settings: Settings) {
  const host = inProcessHost(backend)
  const arrays = madeUp(settings, options)
  const table = arrayTable(host.engine, arrays)
  const tables = {
    main: table,
    chooseOn: settings.chooseOn && table,
    train: settings.train && table,
    reference: settings.reference && table,
  }
  const isJoined = options.on !== undefined
  const referenceGroup = settings.referenceGroup === undefined ? undefined : '0'
  const { report, release } = runNow(
    runStudy(host, tables, {
      ...settings,
      ...withScoreNames(settings, options.multilabel ?? [], arrays.names),
      metrics: ['all'],
      replicates: 2,
      isJoined,
      referenceGroup,
    }),
  )
  release()
  for (const model of options.find
    ? (report.multiclass?.perClass ?? report.multilabel?.perLabel ?? report.models)
    : [])
    model.weakSpots = []
  return {
    ...report,
    dropped: 0,
    ...(options.checks && { missing: [{ rows: 0, positives: 0, negatives: 0, noLabel: 0 }] }),
    ...(options.where !== undefined && { filtered: 0 }),
    ...(isJoined && { unlabelled: 0, unusedLabels: 0 }),
  }
}

/** Checks `min` and `gate`, and says where each finds its figure. */
export function gatingFor(
  backend: Backend,
  options: TableOptions,
  settings: Settings,
  baseline?: Baseline,
): Gating {
  const rules = parseGates(options, !!baseline)
  if (rules.length === 0) return { plans: [], baseline }
  const sample = sampleReport(backend, options, settings)
  const plans = rules.map((rule) => planGate(rule, sample))
  for (const plan of plans) baseline?.check(plan, [options.score ?? []].flat())
  return { plans, baseline }
}

/** The metrics that need bootstrap intervals: those asked for, and those that a gate reads. */
export function resampledMetrics({ metrics }: Settings, plans: GatePlan[]): Settings['metrics'] {
  const gated = plans
    .filter(({ metric }) => /interval|others/i.test(metric))
    .flatMap(({ metric }) => metric.split('.').map((step) => step.replace(/Interval$/, '')))
    .filter((name) => Object.hasOwn(METRICS, name))
  return gated.length > 0 ? [...(metrics ?? []), ...gated] : metrics
}
