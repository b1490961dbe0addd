import { statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { checkOptions, checkValue, invalidOption, wholeRule } from '../input/options.js'
import { totalSize } from '../pipeline/dataset.js'
import { TABLE_RULES, type TableOptions, TEXT, TEXTS } from '../pipeline/options.js'
import { type Run, run } from '../pipeline/run.js'
import { CURVE_FILES, curveCsv } from '../report/csv.js'
import type { Findings } from '../report/report.js'
import { printable } from '../text.js'
import { budgetOf, SIZE } from './budget.js'
import { STANDARD_INPUT } from './file-source.js'
import { nodeHost } from './host.js'
import { inputsOf } from './inputs.js'
import { attempt } from './io-error.js'
import { checkOutputs, writeOutputs } from './outputs.js'

/** From this size on, threads are started before the first byte is read. */
const EARLY_START_BYTES = 16 << 20

export interface FileOptions extends TableOptions {
  /** A file or folder that holds the labels, row for row. */
  labels?: string
  /** A folder to write the whole curves to, as CSV. */
  curves?: string
  /** The most data to hold, in bytes or as `'512M'`. The default is half of the machine's memory. */
  memory?: number | string
  /** Where rows past `memory` go. The default is the system's temporary folder. */
  tempDir?: string
  /** The default is one for each core. */
  threads?: number
}

export const FILE_RULES = {
  ...TABLE_RULES,
  labels: TEXT,
  curves: TEXT,
  memory: SIZE,
  tempDir: TEXT,
  threads: wholeRule(1, 1024),
}

function outputsOf({
  curves,
}: FileOptions): { path: string; content(result: Run): Iterable<string> }[] {
  if (curves === undefined) return []
  return Object.entries(CURVE_FILES).map(([name, curve]) => ({
    path: join(curves, name),
    content({ sweeps, findings: { report, totals } }) {
      return curveCsv(
        curve,
        sweeps.map((sweep, model) => ({ sweep, totals, score: report.models[model].score })),
      )
    },
  }))
}

function checkTempDir(folder: string): void {
  if (attempt('use the temporary folder', folder, () => statSync(folder)).isDirectory()) return
  throw invalidOption(`${printable(folder)} is not a folder. Give --temp-dir one.`)
}

export async function examineFiles(
  paths: string | readonly string[],
  options: FileOptions,
): Promise<Findings> {
  checkValue('paths', paths, TEXTS)
  checkOptions(options, FILE_RULES)
  const named = [paths].flat()
  const scores = inputsOf(named)
  const labels = options.labels === undefined ? undefined : inputsOf([options.labels])
  const inputPaths = [...scores, ...(labels ?? [])].map(({ path }) => path)
  if (inputPaths.filter((path) => path === STANDARD_INPUT).length > 1) {
    throw invalidOption('Standard input can be read only once. Put the other input in a file.')
  }
  const outputs = outputsOf(options)
  checkOutputs(
    outputs.map(({ path }) => path),
    inputPaths,
  )
  if (options.tempDir !== undefined) checkTempDir(options.tempDir)

  const host = nodeHost(budgetOf(options), {
    backend: options.backend,
    tempDir: options.tempDir ?? tmpdir(),
  })
  let result: Run | undefined
  try {
    if ((totalSize(scores) ?? 0) >= EARLY_START_BYTES) host.helpers()
    const name = named.length === 1 && named[0] !== STANDARD_INPUT ? named[0] : undefined
    const finished = await run({ name, scores, labels }, options, host)
    result = finished
    await writeOutputs(
      outputs.map(({ path, content }) => ({ path, content: () => content(finished) })),
      () => host.pause().then(() => options.signal?.throwIfAborted()),
    )
    return finished.findings
  } finally {
    await host.close()
    result?.close()
  }
}
