// A table in files, as a study scans it.

import type { Scanned } from '../analyses/analysis.js'
import { wait } from '../engine/work.js'
import { invalidOption } from '../input/options.js'
import { flagOf, OPTIONS } from '../options/list.js'
import { checkModelNames } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { isWrongGuess } from '../read/faults.js'
import type { LeftOut } from '../report/report.js'
import { nextId } from '../study/jobs.js'
import type { Scannable } from '../study/run.js'
import { joinScans, Scan } from '../study/scan.js'
import { quoted } from '../text.js'
import { classColumns } from './class-columns.js'
import { ColumnFinder, columnsOf, modelColumns, type Selection, selectColumns } from './columns.js'
import { totalSize } from './dataset.js'
import type { Extraction } from './extract.js'
import type { FileHelper, FileHost } from './host.js'
import { ingest } from './ingest.js'
import type { Files } from './input.js'
import { type Opened, withOpened } from './opening.js'
import { ScanLog } from './scan-log.js'

/** What a pipe is expected to bring. More costs a second cut, and fewer a little overhead. */
const UNKNOWN_ROWS = 1 << 23

export interface ScannedFiles extends Scanned {
  name: string
  ownColumns: string[]
  selection: Selection
  log: ScanLog
  leftOut: LeftOut
  warnings: string[]
}

interface Attempt {
  /** Lets readers take short cuts that may fail with `wrongGuess()`. */
  mayGuess?: boolean
  /** A word such as `None` that has proved to be the negative class. */
  otherClass?: string
}

function extractionOf(
  { dataset, joined }: Opened,
  options: TableOptions,
  settings: Settings,
  warnings: string[],
  otherClass?: string,
): Extraction {
  const { positive, dropMissing, missing } = options
  const isMulticlass = !!settings.multiclass
  const finder = new ColumnFinder(dataset, options)
  const label = joined ?? finder.findOrUsual(options.label, 'label')
  const scores = isMulticlass
    ? classColumns(dataset, options, !joined, (warning) => warnings.push(warning))
    : modelColumns(finder, options, joined)
  if (scores.length === 0 && options.topK)
    throw invalidOption('--top-k needs scores. Give --classes and --score too.', 'classes', 'score')
  return {
    selection: selectColumns(finder, options, label, scores),
    isMulticlass,
    positive,
    dropMissing,
    missing,
    classes: isMulticlass ? options.classes : [positive ?? [], otherClass ?? []].flat(),
    mayBeClass: positive !== undefined && !dropMissing && !missing,
  }
}

function scanOnce(
  files: Files,
  options: TableOptions,
  settings: Settings,
  host: FileHost,
  { mayGuess, otherClass }: Attempt = {},
): Promise<ScannedFiles> {
  return withOpened({ ...files, mayGuess }, options, host, async (opened) => {
    const { dataset, labelFile } = opened
    const warnings: string[] = []
    const extraction = extractionOf(opened, options, settings, warnings, otherClass)
    const { selection } = extraction
    checkModelNames(
      settings,
      selection.scores.map(({ name }) => name),
      flagOf,
    )
    labelFile?.checkIds(dataset, columnsOf(selection), options.id)
    const setup = {
      settings,
      scores: selection.scores.length,
      rows: dataset.expectedRows ?? UNKNOWN_ROWS,
      slicings: selection.by && [{ by: selection.by.name, facets: [{}] }],
    }
    const [id, log, scan] = [
      nextId(),
      new ScanLog(extraction, labelFile),
      new Scan(host.engine, setup),
    ]
    const begun = new Set<FileHelper>()
    function release(): void {
      scan.workspace.release()
      for (const helper of begun) helper.ask('release', id)
    }
    try {
      const scans = await ingest({ ...opened, id, extraction, setup, scan, log, host, begun })
      return {
        ...joinScans(scans),
        ...log.close(dataset.name),
        release,
        setup,
        rows: log.rows,
        firstRows: log.firstRows.values.slice(),
        scores: selection.scores.map(({ name }, score) => ({
          name,
          isFloat32: log.isFloat32[score],
        })),
        weightlessPositives: log.weightlessPositives,
        name: dataset.name,
        ownColumns: dataset.ownColumns,
        selection,
        log,
        leftOut: {},
        warnings,
      }
    } catch (error) {
      release()
      throw error
    }
  })
}

/** Files that can be read twice are first read in a quicker way, which now and then fails. */
async function scanFiles(
  files: Files,
  options: TableOptions,
  settings: Settings,
  host: FileHost,
): Promise<ScannedFiles> {
  const mayGuess = totalSize([...files.parts, ...(files.labels ?? [])]) !== undefined
  const scanned = await scanOnce(files, options, settings, host, { mayGuess }).catch((error) => {
    if (!isWrongGuess(error)) throw error
    return scanOnce(files, options, settings, host)
  })
  const otherClass = scanned.log.droppedClass
  if (otherClass === undefined) return scanned
  if (!mayGuess) {
    scanned.warnings.push(
      `Rows labelled ${quoted(otherClass)} were dropped as missing. If that is a class, list the words that do mean missing with --missing.`,
    )
    return scanned
  }
  scanned.release()
  return scanOnce(files, options, settings, host, { otherClass })
}

/** Leaves out the columns that these settings do not use, which the files then need not have. */
function optionsFor(options: TableOptions, settings: Settings): TableOptions {
  return Object.fromEntries(
    Object.entries(options).filter(
      ([name]) =>
        OPTIONS[name as keyof TableOptions]?.scope !== 'study' ||
        settings[name as keyof Settings] !== undefined,
    ),
  )
}

export function fileTable(
  files: Files,
  options: TableOptions,
  host: FileHost,
): Scannable<ScannedFiles> {
  return (settings) => wait(scanFiles(files, optionsFor(options, settings), settings, host))
}
