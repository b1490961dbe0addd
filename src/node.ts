// Files, for Node.

import { examineFiles, type FileOptions } from './node/evaluate-file.js'
import type { Report } from './report/report.js'

export { type ErrorCode, RocsweepError } from './errors.js'
export type { Progress } from './pipeline/options.js'
export type { ModelReport } from './report/report.js'
export type { FileOptions, Report }

/** Streams one or more files, and resolves to the report that `rocsweep --json` prints. */
export async function evaluateFile(
  paths: string | readonly string[],
  options: FileOptions = {},
): Promise<Report> {
  return (await examineFiles(paths, options)).report
}
