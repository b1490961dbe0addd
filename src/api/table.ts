// The report of a file, for a table that the program already holds.

import type { Backend } from '../backend/backend.js'
import { runNow, wait } from '../engine/work.js'
import { Baseline } from '../gates/baseline.js'
import { checkOptions } from '../input/options.js'
import { checkTogether } from '../options/conflicts.js'
import { tableRules } from '../options/list.js'
import type { Settings } from '../options/settings.js'
import { optionsFor, settingsOf } from '../options/settings.js'
import type { FileOptions, TableOptions } from '../options/types.js'
import { toJson } from '../report/json.js'
import type { AnyReport } from '../report/report.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'
import { bandsOf } from '../table/bands.js'
import { gatingFor } from '../table/check-gates.js'
import type { Hints } from '../table/extraction.js'
import { extractionOf } from '../table/extraction.js'
import { mayMeanAll, rowIdsIn } from '../table/features.js'
import { findingsOf, gated, withExtras } from '../table/findings.js'
import type { MemoryTable } from '../table/memory-table.js'
import { memoryTable, scanMemory, type TableData } from '../table/memory-table.js'
import type { EvaluateTableOptions } from './types.js'

export function evaluateTable(
  backend: Backend,
  data: TableData,
  given: EvaluateTableOptions = {},
): AnyReport {
  checkOptions(given, tableRules())
  checkTogether(given as FileOptions)
  const host = inProcessHost(backend)
  const settings = settingsOf(given)
  const baseline =
    given.baseline && new Baseline('baseline', new TextEncoder().encode(toJson(given.baseline)))
  const gating = gatingFor(backend, given, settings, baseline)
  const main = memoryTable('the table', data, given)
  const scanning =
    (table: MemoryTable, options: TableOptions, hints?: Hints) => (asked: Settings) =>
      wait(scanMemory(host.engine, table, optionsFor(options, asked), asked, hints))
  const other = (name: 'chooseOn' | 'train' | 'reference', changes?: TableOptions, hints?: Hints) =>
    given[name] && scanning(memoryTable(name, given[name], given), { ...given, ...changes }, hints)
  settings.bands = runNow(bandsOf(host, given, scanning(main, given)))
  let features = given.features
  if (mayMeanAll(given)) {
    const { features: all = [] } = extractionOf(main, given, settings, {}).selection
    const [first] = main.batches(all)
    settings.rowIds = first && rowIdsIn(first, all)
    features = all.map(({ name }) => name)
  }
  const tables = {
    main: scanning(main, given),
    chooseOn: other('chooseOn'),
    train: other('train', { features }, { mayLackFeatures: mayMeanAll(given) }),
    reference: other('reference', { where: undefined }),
  }
  const results = gated(runNow(runStudy(host, tables, withExtras(settings, {}, gating))), gating)
  try {
    return findingsOf(results.study, results, given, host).report
  } finally {
    results.release()
  }
}
