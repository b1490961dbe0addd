// Files, for Node.

import { evaluateFiles } from './hosts/node/evaluate-file.js'
import type { FileOptions } from './options/types.js'
import type { MulticlassReport, Report } from './report/report.js'

export type { ModelReport } from './analyses/report.js'
export { type ErrorCode, RocsweepError } from './errors.js'
export type { Progress } from './options/types.js'
export type { FileOptions, MulticlassReport, Report }

type Paths = string | readonly string[]
type MulticlassOptions = FileOptions &
  (Required<Pick<FileOptions, 'classes'>> | { predicted: string })

/** Streams one or more files, and resolves to the report that `rocsweep --json` prints. */
export function evaluateFile(paths: Paths, options: MulticlassOptions): Promise<MulticlassReport>
export function evaluateFile(paths: Paths, options?: FileOptions): Promise<Report>
export async function evaluateFile(
  paths: Paths,
  options: FileOptions = {},
): Promise<Report | MulticlassReport> {
  return (await evaluateFiles(paths, options)).report
}
