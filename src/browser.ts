// Files, for browsers.

import script from '#worker-script'
import type { None, Only, TableReportFor } from './api/asked.js'
import { type FileSweep, openTable } from './hosts/browser/open-table.js'
import type { Blobs, BrowserOptions } from './hosts/browser/options.js'
import { invalidOption } from './input/options.js'
import type { MulticlassReport, MultilabelReport, Report } from './report/report.js'

export type { ModelReport } from './analyses/report.js'
export { type ErrorCode, RocsweepError } from './errors.js'
export type { OperatingPoint } from './metrics/decision.js'
export type { Progress } from './options/types.js'
export type { Blobs, BrowserOptions, FileSweep, MulticlassReport, MultilabelReport, Report }

/**
 * Reads one or more files in a Web Worker, and resolves to the report that `rocsweep --json`
 * prints.
 *
 * @example
 * const report = await evaluateFile(input.files, { label: 'is_fraud', ci: 'delong' })
 * console.log(report.models[0].rocAuc)
 * @example
 * const report = await evaluateFile(input.files, { classes: ['cat', 'dog', 'fox'] })
 * console.log(report.multiclass.accuracy)
 */
export async function evaluateFile<Given extends BrowserOptions = None>(
  files: Blobs,
  options?: Only<Given, BrowserOptions>,
): Promise<TableReportFor<Given>> {
  const { report, close } = await openTable(script, files, options === undefined ? {} : options)
  await close()
  return report as TableReportFor<Given>
}

/**
 * Like `evaluateFile`, for two classes, but the rows stay in the worker, so that any threshold can
 * be counted exactly. They are held until `close` is called or `signal` aborts.
 *
 * @example
 * const sweep = await sweepFile(file, { plotPoints: true })
 * const { precision, recall } = await sweep.at(0.4)
 * await sweep.close()
 */
export async function sweepFile(files: Blobs, options: BrowserOptions = {}): Promise<FileSweep> {
  for (const name of ['classes', 'predicted', 'multilabel'] as const) {
    if (options?.[name] !== undefined)
      throw invalidOption(`sweepFile is for two classes. For ${name}, use evaluateFile.`, name)
  }
  return (await openTable(script, files, options)) as FileSweep
}
