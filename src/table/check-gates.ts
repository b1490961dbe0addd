// Checks gates before any file is read, by trying them on the report of a few made-up rows.

import type { Backend } from '../backend/backend.js'
import { keysOfNumbers } from '../engine/keys.js'
import { runNow } from '../engine/work.js'
import type { Settings } from '../options/settings.js'
import { checkGateNames } from '../report/gates.js'
import { type Arrays, arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'

function madeUp({ multiclass, costFp, costFn }: Settings, hasScores: boolean): Arrays {
  const labels = Int32Array.of(0, 1, 0, 1)
  const numbers = Float64Array.of(0.2, 0.4, 0.6, 0.8)
  if (multiclass) {
    const classNames = ['a', 'b']
    const names = hasScores ? classNames : []
    const frame = {
      classes: new Uint8Array(4),
      labels,
      predictions: labels,
      classNames,
      scores: names.map(() => numbers),
    }
    return { frame, names, classNames }
  }
  const keys = keysOfNumbers([0, 0, 1, 1], new Float64Array(4))
  const frame = {
    classes: new Uint8Array(labels),
    scores: [numbers],
    costFp: costFp === true ? numbers : undefined,
    costFn: costFn === true ? numbers : undefined,
    by: [keys],
    query: keys,
    cluster: keys,
  }
  return { frame, names: [''] }
}

export function checkGates(
  backend: Backend,
  least: Readonly<Record<string, number>>,
  settings: Settings,
  hasScores: boolean,
): void {
  const host = inProcessHost(backend)
  const table = arrayTable(host.engine, madeUp(settings, hasScores))
  const tables = {
    main: table,
    chooseOn: settings.chooseOn && table,
    train: settings.train && table,
  }
  const { report, release } = runNow(runStudy(host, tables, { ...settings, replicates: 2 }))
  release()
  checkGateNames(least, report.multiclass ?? report.models[0])
}
