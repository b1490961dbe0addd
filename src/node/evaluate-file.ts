import { statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import type { RocsweepError } from '../errors.js'
import { checkOptions, checkValue, invalidOption, wholeRule } from '../input/options.js'
import { checkGates } from '../pipeline/check-gates.js'
import { totalSize } from '../pipeline/dataset.js'
import type { Extras } from '../pipeline/examine.js'
import { runMulticlass } from '../pipeline/multiclass.js'
import {
  asksForMulticlass,
  checkTogether,
  TABLE_RULES,
  type TableOptions,
  TEXT,
  TEXTS,
} from '../pipeline/options.js'
import { type Run, run } from '../pipeline/run.js'
import { CURVE_FILES, curveCsv } from '../report/csv.js'
import type { AnyFindings } from '../report/report.js'
import { printable } from '../text.js'
import { budgetOf, SIZE } from './budget.js'
import { STANDARD_INPUT } from './file-source.js'
import { nodeHost } from './host.js'
import { htmlOf } from './html.js'
import { inputsOf, inputWarnings } from './inputs.js'
import { attempt, ioError, isOutOfHandles } from './io-error.js'
import { checkOutputs, type Output, writeOutputs } from './outputs.js'
import { EARLY_START_BYTES } from './spawn.js'

export interface FileOptions extends TableOptions {
  /** A file or folder that holds the labels, row for row. */
  labels?: string
  /** A file or folder of other rows to choose the threshold on. */
  chooseOn?: string
  /** A file or folder of the training rows, to set beside these. */
  train?: string
  /** A folder to write the whole curves to, as CSV. */
  curves?: string
  /** A file to write the report to, as one page. */
  html?: string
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
  chooseOn: TEXT,
  train: TEXT,
  curves: TEXT,
  html: TEXT,
  memory: SIZE,
  tempDir: TEXT,
  threads: wholeRule(1, 1024),
}

interface Setting extends Pick<Extras, 'plots'> {
  /** A thread that has been started ahead of need. */
  worker?: Worker
  /** The process ends after this run, so the report need not wait for the threads to stop. */
  endsProcess?: boolean
}

function curveFiles(folder: string | undefined) {
  return folder === undefined
    ? []
    : Object.entries(CURVE_FILES).map(([name, curve]) => ({ path: join(folder, name), curve }))
}

function curveOutputs(
  folder: string | undefined,
  { sweeps, findings: { report, plan } }: Run,
): Output[] {
  const models = sweeps.map((sweep, model) => ({
    sweep,
    totals: plan.totals,
    score: report.models[model].score,
  }))
  return curveFiles(folder).map(({ path, curve }) => ({ path, content: curveCsv(curve, models) }))
}

function checkTempDir(folder: string): void {
  if (attempt('use the temporary folder', folder, () => statSync(folder)).isDirectory()) return
  throw invalidOption(`${printable(folder)} is not a folder. Give --temp-dir one.`)
}

function filesOf(paths: readonly string[]) {
  return {
    name: paths.length === 1 && paths[0] !== STANDARD_INPUT ? paths[0] : undefined,
    parts: inputsOf(paths),
  }
}

export async function examineFiles(
  paths: string | readonly string[],
  options: FileOptions,
  { plots, worker, endsProcess }: Setting = {},
): Promise<AnyFindings> {
  checkValue('paths', paths, TEXTS)
  checkOptions(options, FILE_RULES)
  checkTogether(options, ['chooseOn', 'train', 'curves'])
  const [labels, chooseOn, train] = [options.labels, options.chooseOn, options.train].map((path) =>
    path === undefined ? undefined : filesOf([path]),
  )
  const main = { ...filesOf([paths].flat()), labels: labels?.parts }
  const inputPaths = [main, labels, chooseOn, train].flatMap(
    (files) => files?.parts.map(({ path }) => path) ?? [],
  )
  if (inputPaths.filter((path) => path === STANDARD_INPUT).length > 1) {
    throw invalidOption('Standard input can be read only once. Put the other input in a file.')
  }
  const { curves, html } = options
  checkOutputs(
    [...curveFiles(curves).map(({ path }) => path), ...(html === undefined ? [] : [html])],
    inputPaths,
  )
  if (options.tempDir !== undefined) checkTempDir(options.tempDir)

  const host = nodeHost(
    budgetOf(options),
    {
      backend: options.backend,
      tempDir: options.tempDir ?? tmpdir(),
    },
    worker,
  )
  const pause = () => host.pause().then(() => options.signal?.throwIfAborted())
  let result: Run | undefined
  try {
    if (options.min) checkGates(host.engine.backend, options)
    if (!asksForMulticlass(options)) {
      if ((totalSize(main.parts) ?? 0) >= EARLY_START_BYTES) host.helpers()
      result = await run(
        { main, chooseOn, train },
        options,
        host,
        html === undefined ? plots : 'all',
      )
    }
    const findings = result?.findings ?? (await runMulticlass(main, options, host))
    findings.report.warnings.push(...inputWarnings(main.parts, chooseOn?.parts))
    const outputs = result ? curveOutputs(curves, result) : []
    if (html !== undefined) outputs.push({ path: html, content: [await htmlOf(findings)] })
    await writeOutputs(outputs, pause)
    return findings
  } catch (error) {
    const isUnreported = isOutOfHandles(error) && (error as RocsweepError).code !== 'IO_ERROR'
    throw isUnreported ? ioError('read', main.parts[0].name, { code: 'EMFILE' }) : error
  } finally {
    const closing = host.close()
    if (!endsProcess) await closing
    result?.close()
  }
}
