// The report of a file, for a table that the program already holds.

import type { Backend } from '../backend/backend.js'
import { runNow, wait } from '../engine/work.js'
import { checkOptions } from '../input/options.js'
import { checkTogether } from '../options/conflicts.js'
import { tableRules } from '../options/list.js'
import { settingsOf } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { AnyReport } from '../report/report.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'
import { checkGates } from '../table/check-gates.js'
import { mayMeanAll, rowIdsIn } from '../table/covariates.js'
import { extractionOf } from '../table/extraction.js'
import { findingsOf, gated, withExtras } from '../table/findings.js'
import { memoryTable, scanMemory, type TableData } from '../table/memory-table.js'

export function evaluateTable(
  backend: Backend,
  data: TableData,
  options: TableOptions = {},
): AnyReport {
  checkOptions(options, tableRules())
  checkTogether(options)
  const host = inProcessHost(backend)
  const table = memoryTable(data, options)
  const settings = settingsOf(options)
  const gating = { plans: checkGates(backend, options, settings, false) }
  if (mayMeanAll(options)) {
    const { features = [] } = extractionOf(table, options, settings, {}).selection
    const [first] = table.batches(features)
    settings.rowIds = first && rowIdsIn(first, features)
  }
  const main = (asked: typeof settings) => wait(scanMemory(host.engine, table, options, asked))
  const results = gated(runNow(runStudy(host, { main }, withExtras(settings, {}, gating))), gating)
  try {
    return findingsOf(results.study, results, options, host).report
  } finally {
    results.release()
  }
}
