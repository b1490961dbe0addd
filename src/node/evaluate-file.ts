import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chooseBackend } from '../backend/choose.js'
import { scratchSpace } from '../engine/space.js'
import { checkOptions } from '../input/options.js'
import { TABLE_RULES, type TableOptions, TEXT } from '../pipeline/options.js'
import { evaluateSource } from '../pipeline/run.js'
import { CURVE_FILES, curveCsv } from '../report/csv.js'
import type { Findings } from '../report/report.js'
import { openFile } from './file-source.js'
import { attempt } from './io-error.js'

export interface FileOptions extends TableOptions {
  /** A folder to write the whole curves to, as CSV. */
  curves?: string
}

export const FILE_RULES = { ...TABLE_RULES, curves: TEXT }

export async function examineFiles(
  paths: string | readonly string[],
  options: FileOptions,
): Promise<Findings> {
  checkOptions(options, FILE_RULES)
  const source = openFile([paths].flat()[0])
  try {
    return await evaluateSource(
      source,
      options,
      { backend: chooseBackend(options.backend), space: scratchSpace() },
      (sweeps, { report, totals }) => {
        const folder = options.curves
        if (folder === undefined) return
        const models = sweeps.map((sweep, model) => ({
          sweep,
          totals,
          score: report.models[model].score,
        }))
        attempt('write to', folder, () => {
          mkdirSync(folder, { recursive: true })
          for (const [name, curve] of Object.entries(CURVE_FILES)) {
            writeFileSync(join(folder, name), '')
            for (const text of curveCsv(curve, models)) appendFileSync(join(folder, name), text)
          }
        })
      },
    )
  } finally {
    source.close()
  }
}
