// Files, for Node.

import { evaluateFiles } from './hosts/node/evaluate-file.js'
import type { FileOptions } from './options/types.js'
import type { MulticlassReport, Report } from './report/report.js'

export type * from './api/result-types.js'
export { type ErrorCode, RocsweepError } from './errors.js'
export type { Progress } from './options/types.js'
export type { Gate } from './report/gates.js'
export { toJson } from './report/json.js'
export type { MissingCount } from './report/report.js'
export type { FileOptions, MulticlassReport, Report }

type Paths = string | readonly string[]
type MulticlassOptions = FileOptions &
  (Required<Pick<FileOptions, 'classes'>> | { predicted: string })

/**
 * Streams one or more files of several classes, and resolves to the report that `rocsweep --json` prints.
 * @example
 * const report = await evaluateFile('pets.csv', { classes: ['cat', 'dog'] })
 * report.multiclass.accuracy // 1
 */
export function evaluateFile(paths: Paths, options: MulticlassOptions): Promise<MulticlassReport>
/**
 * Streams one or more files, and resolves to the report that `rocsweep --json` prints.
 * @example
 * const report = await evaluateFile('scores.csv', { label: 'label', score: 'score' })
 * report.models[0].rocAuc // 0.75
 */
export function evaluateFile(paths: Paths, options?: FileOptions): Promise<Report>
export async function evaluateFile(
  paths: Paths,
  options: FileOptions = {},
): Promise<Report | MulticlassReport> {
  return (await evaluateFiles(paths, options)).report
}
