// Checks gates before any file is read, by trying them on the report of a few made-up rows.

import type { Backend } from '../backend/backend.js'
import { keysOfNumbers } from '../engine/keys.js'
import { runNow } from '../engine/work.js'
import { type GatePlan, planGate } from '../gates/plan.js'
import { parseGates } from '../gates/syntax.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { type Arrays, arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'

function madeUp({ multiclass, costFp, costFn, features }: Settings, options: TableOptions): Arrays {
  const labels = Int32Array.of(0, 1, 0, 1)
  const numbers = Float64Array.of(0.2, 0.4, 0.6, 0.8)
  const keys = keysOfNumbers([0, 0, 1, 1], new Float64Array(4))
  if (options.multilabel) {
    const names = [...options.multilabel]
    const frame = {
      classes: new Uint8Array(4),
      labelClasses: names.map(() => new Uint8Array(labels)),
      scores: names.map(() => numbers),
    }
    return { frame, names, classNames: names }
  }
  if (multiclass) {
    const classNames = ['a', 'b']
    const names = options.score !== undefined || !options.predicted ? classNames : []
    const frame = {
      classes: new Uint8Array(4),
      labels,
      predictions: labels,
      classNames,
      by: [keys],
      scores: names.map(() => numbers),
    }
    return { frame, names, classNames }
  }
  const names = [options.score ?? ''].flat()
  const frame = {
    classes: new Uint8Array(labels),
    scores: names.map(() => numbers),
    costFp: costFp === true ? numbers : undefined,
    costFn: costFn === true ? numbers : undefined,
    by: [keys],
    query: keys,
    cluster: keys,
    id: keys,
    features: features && [{ numbers }, { numbers }],
  }
  return { frame, names, featureNames: features && ['a', 'b'] }
}

/** A report with the keys that the real one will have. */
function sampleReport(backend: Backend, options: TableOptions, settings: Settings) {
  const host = inProcessHost(backend)
  const table = arrayTable(host.engine, madeUp(settings, options))
  const tables = {
    main: table,
    chooseOn: settings.chooseOn && table,
    train: settings.train && table,
    reference: settings.reference && table,
  }
  const isJoined = options.on !== undefined
  const referenceGroup = settings.referenceGroup === undefined ? undefined : '0'
  const { report, release } = runNow(
    runStudy(host, tables, { ...settings, replicates: 2, isJoined, referenceGroup }),
  )
  release()
  return {
    ...report,
    dropped: 0,
    ...(options.where !== undefined && { filtered: 0 }),
    ...(isJoined && { unlabelled: 0, unusedLabels: 0 }),
  }
}

/** Checks `min` and `gate`, and says where each finds its figure. */
export function checkGates(
  backend: Backend,
  options: TableOptions,
  settings: Settings,
  hasBaseline: boolean,
): GatePlan[] {
  const rules = parseGates(options, hasBaseline)
  if (rules.length === 0) return []
  const sample = sampleReport(backend, options, settings)
  return rules.map((rule) => planGate(rule, sample))
}
