import { readFileSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import type { Study } from '../../analyses/analysis.js'
import type { GroupReport } from '../../analyses/report.js'
import type { RocsweepError } from '../../errors.js'
import { checkOptions, checkValue, invalidOption } from '../../input/options.js'
import { spell } from '../../option-names.js'
import { checkTogether } from '../../options/conflicts.js'
import { TEXTS } from '../../options/declare.js'
import { FILE_RULES } from '../../options/list.js'
import type { FileOptions } from '../../options/types.js'
import { CURVE_FILES } from '../../report/csv.js'
import type { AnyFindings } from '../../report/report.js'
import type { Helper } from '../../study/host.js'
import { MIN_THREADED_ROWS } from '../../study/jobs.js'
import { totalSize } from '../../table/dataset.js'
import type { Extras } from '../../table/findings.js'
import { findingsOf } from '../../table/findings.js'
import type { Input } from '../../table/input.js'
import { type Inputs, studyFiles } from '../../table/study-files.js'
import { printable } from '../../text.js'
import { budgetOf } from './budget.js'
import { type CurveServices, contentOf } from './curve-files.js'
import { htmlOf, svgsOf } from './drawing.js'
import { STANDARD_INPUT } from './file-source.js'
import { type NodeHost, nodeHost } from './host.js'
import { inputsOf, inputWarnings } from './inputs.js'
import { attempt, ioError, isOutOfHandles } from './io-error.js'
import { checkOutputs, type Output, writeOutputs } from './outputs.js'
import { EARLY_START_BYTES } from './spawn.js'

/** How the command line, or Python, differs from `evaluateFile`. */
interface Shell extends Extras {
  /** A thread that has been started ahead of need. */
  worker?: Worker
  /** Tables that are not files, and lists of parts, keyed by the names given in place of paths. */
  offered?: ReadonlyMap<string, Input | string[]>
  /** A baseline in memory, in place of the file that the option names. */
  baseline?: Inputs['baseline']
  /** A host to use in place of this machine's threads. */
  host?: NodeHost
  /** What to call a table that has no name of its own. */
  nameOf?(findings: AnyFindings): string
  /**
   * Called while the groups can still be listed. If it is given, threads' exits are not awaited.
   */
  show?(findings: AnyFindings, allGroups?: () => Iterable<GroupReport>): Promise<void>
}

function curveFiles(folder: string | undefined) {
  return folder === undefined
    ? []
    : Object.keys(CURVE_FILES).map((name) => ({ name, path: join(folder, name) }))
}

function curveOutputs(
  folder: string | undefined,
  { models, stored, plans }: Study,
  host: NodeHost,
): Output<Helper<CurveServices>>[] {
  return curveFiles(folder).map(({ name, path }) => {
    const file = {
      name,
      path,
      models: models.map(({ score, isReversed }, model) => ({
        score,
        isReversed,
        stored: stored[model],
        totals: plans[model].totals,
      })),
    }
    return {
      path,
      content: contentOf(host.engine, file),
      delegate: (helper, draft) => helper.ask('writeCurve', file, draft),
    }
  })
}

async function figureFiles(folder: string, findings: AnyFindings): Promise<Output[]> {
  const svgs = Object.entries(await svgsOf(findings))
  if (svgs.length === 0) {
    throw invalidOption(
      `${spell('figures')} has nothing to draw for ${printable(findings.input)}: plots need labels of one class a row, periods from ${spell('by')}, or two numeric ${spell('features')}. Leave it out.`,
      'figures',
      'by',
      'features',
    )
  }
  return svgs.map(([id, svg]) => ({ path: join(folder, `${id}.svg`), content: [svg, '\n'] }))
}

function checkTempDir(folder: string): void {
  if (attempt('use the temporary folder', folder, () => statSync(folder)).isDirectory()) return
  throw invalidOption(
    `${printable(folder)} is not a folder. Give ${spell('tempDir')} one.`,
    'tempDir',
  )
}

function filesOf(given: readonly string[], offered?: Shell['offered']) {
  const table = offered?.get(given[0]) ?? [...given]
  if (!Array.isArray(table)) return { name: table.name, parts: [{ ...table, path: given[0] }] }
  const paths = table
  return {
    name: paths.length === 1 && paths[0] !== STANDARD_INPUT ? paths[0] : undefined,
    parts: inputsOf(paths),
  }
}

function baselineOf(path: string): Inputs['baseline'] {
  const name = path === STANDARD_INPUT ? 'standard input' : path
  const read = () => readFileSync(path === STANDARD_INPUT ? 0 : path)
  return { name, bytes: async () => attempt('read', name, read) }
}

export async function evaluateFiles(
  paths: string | readonly string[],
  options: FileOptions,
  { plots, groups, worker, offered, host: given, baseline: held, nameOf, show }: Shell = {},
): Promise<AnyFindings> {
  checkValue('paths', paths, TEXTS)
  checkOptions(options, FILE_RULES)
  checkTogether(options)
  const [labels, chooseOn, train, reference, stored] = [
    options.labels,
    options.chooseOn,
    options.train,
    options.reference,
    held ? undefined : options.baseline,
  ].map((path) => (path === undefined ? undefined : filesOf([path], offered)))
  const main = { ...filesOf([paths].flat(), offered), labels: labels?.parts }
  const inputPaths = [main, labels, chooseOn, train, reference, stored].flatMap(
    (files) => files?.parts.map(({ path }) => path) ?? [],
  )
  if (inputPaths.filter((path) => path === STANDARD_INPUT).length > 1) {
    throw invalidOption('Standard input can be read only once. Put the other input in a file.')
  }
  const { curves, html, figures } = options
  checkOutputs(
    [...curveFiles(curves).map(({ path }) => path), ...(html === undefined ? [] : [html])],
    inputPaths,
  )
  // The plots are not known yet, so one name is checked for all.
  if (figures !== undefined) checkOutputs([join(figures, 'roc.svg')], inputPaths)
  if (options.tempDir !== undefined) checkTempDir(options.tempDir)

  const host =
    given ??
    nodeHost(budgetOf(options), { ...options, tempDir: options.tempDir ?? tmpdir() }, worker)
  let release: (() => void) | undefined
  try {
    if ((totalSize(main.parts) ?? 0) >= EARLY_START_BYTES) host.helpers()
    const extras: Extras = { groups, plots: (html ?? figures) === undefined ? plots : 'all' }
    const baseline =
      held ?? (options.baseline === undefined ? undefined : baselineOf(options.baseline))
    const inputs = { main, chooseOn, train, reference, baseline }
    const results = await studyFiles(inputs, options, host, extras)
    release = results.release
    if (curves !== undefined && results.study.table.setup.settings.hasNoLabels) {
      throw invalidOption(
        `${spell('curves')} needs labels, and ${printable(results.study.table.name)} has none. Name them with ${spell('label')} or ${spell('labels')}.`,
        'curves',
        'label',
        'labels',
      )
    }
    const findings = findingsOf(results.study, results, options, host)
    if (nameOf) findings.input = nameOf(findings)
    findings.report.warnings.push(...inputWarnings(main.parts, chooseOn?.parts, options))
    const outputs = curveOutputs(curves, results.study, host)
    if (html !== undefined) outputs.push({ path: html, content: [await htmlOf(findings)] })
    if (figures !== undefined) {
      const files = await figureFiles(figures, findings)
      checkOutputs(
        files.map(({ path }) => path),
        inputPaths,
      )
      outputs.push(...files)
    }
    const isLong = curves !== undefined && results.study.table.rows >= MIN_THREADED_ROWS
    await writeOutputs(outputs, host.pause, isLong ? host.helpers() : [])
    await show?.(findings, results.allGroups)
    return findings
  } catch (error) {
    const isUnreported = isOutOfHandles(error) && (error as RocsweepError).code !== 'IO_ERROR'
    throw isUnreported ? ioError('read', main.parts[0].name, { code: 'EMFILE' }) : error
  } finally {
    const closing = host.close()
    if (!show) await closing
    release?.()
  }
}
