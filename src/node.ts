// Files, for Node.

import type { None, Only, TableReportFor } from './api/asked.js'
import { evaluateFiles } from './hosts/node/evaluate-file.js'
import type { FileOptions } from './options/types.js'
import type { MulticlassReport, MultilabelReport, Report } from './report/report.js'

export type * from './api/result-types.js'
export { type ErrorCode, RocsweepError } from './errors.js'
export type { Gate } from './gates/gate.js'
export type { Progress } from './options/types.js'
export { toJson } from './report/json.js'
export type { MissingCount } from './report/report.js'
export type { FileOptions, MulticlassReport, MultilabelReport, Report }

type Paths = string | readonly string[]

/**
 * Streams one or more files, and resolves to the report that `rocsweep --json` prints.
 * @example
 * const report = await evaluateFile('scores.csv', { label: 'label', score: 'score' })
 * report.models[0].rocAuc // 0.75
 * @example
 * const report = await evaluateFile('pets.csv', { classes: ['cat', 'dog'] })
 * report.multiclass.accuracy // 1
 * @example
 * const options = { multilabel: ['is_cat', 'is_dog'], score: ['cat', 'dog'] }
 * const report = await evaluateFile('tags.csv', options)
 * report.multilabel.macro.rocAuc // 1
 */
export async function evaluateFile<Given extends FileOptions = None>(
  paths: Paths,
  options?: Only<Given, FileOptions>,
): Promise<TableReportFor<Given>> {
  return (await evaluateFiles(paths, options === undefined ? {} : options))
    .report as TableReportFor<Given>
}
