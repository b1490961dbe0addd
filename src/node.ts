// Files, for Node.

import { evaluateFiles } from './hosts/node/evaluate-file.js'
import type { FileOptions } from './options/types.js'
import type { AnyReport, MulticlassReport, MultilabelReport, Report } from './report/report.js'

export type * from './api/result-types.js'
export { type ErrorCode, RocsweepError } from './errors.js'
export type { Gate } from './gates/gate.js'
export type { Progress } from './options/types.js'
export { toJson } from './report/json.js'
export type { MissingCount } from './report/report.js'
export type { FileOptions, MulticlassReport, MultilabelReport, Report }

type Paths = string | readonly string[]
type MulticlassOptions = FileOptions &
  (Required<Pick<FileOptions, 'classes'>> | { predicted: string })

/**
 * Evaluates several labels a row, and resolves to the report that `rocsweep --json` prints.
 * @example
 * const options = { multilabel: ['is_cat', 'is_dog'], score: ['cat', 'dog'] }
 * const report = await evaluateFile('tags.csv', options)
 * report.multilabel.macro.rocAuc // 1
 */
export function evaluateFile(
  paths: Paths,
  options: FileOptions & { multilabel: readonly string[] },
): Promise<MultilabelReport>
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
export async function evaluateFile(paths: Paths, options: FileOptions = {}): Promise<AnyReport> {
  return (await evaluateFiles(paths, options)).report
}
