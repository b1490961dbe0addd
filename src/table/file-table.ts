// A table in files, as a study scans it.

import type { Setup } from '../analyses/analysis.js'
import { wait } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { isTask } from '../estimate/design.js'
import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { Settings } from '../options/settings.js'
import { optionsFor } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { fileError, isWrongGuess } from '../read/faults.js'
import type { Scannable } from '../study/run.js'
import { counted, percent, printable, quoted } from '../text.js'
import { carriedIn } from './carried.js'
import { type Column, ColumnFinder } from './column-finder.js'
import { columnsOf, type Selection } from './columns.js'
import { canReadTwice, type Dataset } from './dataset.js'
import { extractionOf } from './extraction.js'
import type { FileHost } from './host.js'
import { ingest, UNKNOWN_ROWS } from './ingest.js'
import type { Files } from './input.js'
import { keyColumn } from './join-keys.js'
import { type Joined, joinLabels } from './join-labels.js'
import { LabelFile } from './label-file.js'
import { LISTED, type Opened, withOpened } from './opening.js'
import type { ScanLog } from './scan-log.js'
import type { ScannedTable } from './scanned.js'
import { scannedOf, setupOf } from './scanned.js'

const NOTABLE_UNLABELLED = 0.05

interface Attempt {
  /** Lets readers take short cuts that may fail with `wrongGuess()`. */
  mayGuess?: boolean
  /** A word such as `None` that has proved to be the negative class. */
  otherClass?: string
}

/** Reads the scored table a first time, for its ids. */
function joinById(
  files: Files & Attempt,
  options: TableOptions & { on: string },
  host: FileHost,
  { dataset, labels }: Required<Opened>,
  selection: Selection,
  setup: Setup,
): Promise<Joined & { scoreIds: Column }> {
  if (!canReadTwice(files.parts))
    throw invalidOption(
      `${spell('on')} reads the scores twice, so they cannot come from a pipe. Save them to a file; the labels may be piped.`,
      'on',
    )
  const scoreIds = keyColumn(new ColumnFinder(dataset, options), options.on, 'scores')
  const labelIds = keyColumn(new ColumnFinder(labels.dataset, options), options.on, 'labels')
  if (
    labels.columns.some(({ index }) =>
      (labelIds.parts ?? [labelIds]).some((part) => part.index === index),
    )
  )
    throw invalidOption(
      `The column ${quoted(labelIds.name)} is the label. Give ${spell('on')} the ids.`,
      'on',
    )
  const needed = [...(scoreIds.parts ?? [scoreIds]), ...columnsOf(selection)]
  const queries = setup.settings.hasUnscored
    ? { column: new ColumnFinder(labels.dataset).find(`${selection.query?.name}`, 'query'), setup }
    : undefined
  return withOpened({ ...files, labels: undefined }, options, host, ({ dataset: scores }) =>
    joinLabels(
      {
        scores,
        labels: labels.dataset,
        labelColumns: labels.columns,
        scoreIds,
        labelIds,
        needed,
        carried: carriedIn(selection),
        queries,
        positive: options.positive,
      },
      host,
    ),
  ).then((joined) => ({ ...joined, scoreIds }))
}

/** `--at` counts labels with no scored row as missed. This is the error where it cannot. */
function unscoredError(
  { unusedLabels, hasUnusedPositives }: Joined,
  labels: Dataset,
  { where = [], query }: Selection,
  settings: Settings,
): RocsweepError | undefined {
  if (unusedLabels && settings.at && isTask(settings))
    return invalidOption(
      `Some labels have no scored row, which ${spell('at')} can count only for one label against the rest. Evaluate each in a run of its own, or leave those rows out.`,
      'at',
    )
  if (!hasUnusedPositives || !settings.hasUnscored) return undefined
  const finder = new ColumnFinder(labels)
  const onLabels = where.find(({ column: { name } }) => name !== query?.name && finder.has(name))
  return (
    onLabels &&
    invalidOption(
      `Some positive labels have no scored row, and ${spell('where', quoted(onLabels.text))} cannot filter those, which ${spell('at')} counts as missed. Filter the file of labels beforehand.`,
      'at',
      'where',
    )
  )
}

function scanOnce(
  files: Files,
  options: TableOptions,
  asked: Settings,
  host: FileHost,
  { mayGuess, otherClass }: Attempt = {},
): Promise<ScannedTable> {
  return withOpened({ ...files, mayGuess }, options, host, async (opened) => {
    const { dataset, labels } = opened
    const { on } = options
    const warnings: string[] = []
    const extraction = extractionOf(dataset, options, asked, {
      joined: labels?.columns.map(({ name }) => name),
      labelFile: labels?.dataset,
      otherClass,
      mayLackFeatures: files.mayLackFeatures,
      warn: (warning) => warnings.push(warning),
    })
    const { selection } = extraction
    const isJoined = !!labels && on !== undefined
    const hasUnscored =
      isJoined &&
      !!asked.at &&
      !isTask(asked) &&
      new ColumnFinder(labels.dataset).has(selection.query?.name ?? '')
    const setup = setupOf(
      extraction,
      options,
      { ...asked, isJoined, hasUnscored, assumesNegative: isJoined && extraction.assumesNegative },
      dataset.expectedRows ?? UNKNOWN_ROWS,
    )
    const { settings } = setup
    const labelFile =
      labels && !isJoined
        ? new LabelFile(labels.dataset, labels.columns, carriedIn(selection))
        : undefined
    labelFile?.checkIds(dataset, columnsOf(selection), options.id)
    const joined = isJoined
      ? await joinById(
          { ...files, mayGuess },
          { ...options, on },
          host,
          { dataset, labels },
          selection,
          setup,
        )
      : undefined
    if (joined?.sharesIds && !selection.cluster) {
      selection.cluster = joined.scoreIds
      settings.sharesIds = true
    }
    const refusal = joined && labels && unscoredError(joined, labels.dataset, selection, settings)
    if (refusal) {
      joined.release()
      throw refusal
    }
    if (joined?.hasUnusedPositives && settings.at && !settings.hasUnscored)
      warnings.push(
        `Some positive labels have no scored row. If they are relevant items that were never scored, recall and NDCG at k are too high: give the labels the column ${quoted(`${selection.query?.name}`)} too.`,
      )
    const { log, ...ingested } = await ingest({
      dataset,
      extraction: { ...extraction, joined: joined?.labels },
      setup,
      host,
      labelFile,
      labelPlaces: labelFile ?? (labels && { placeOf: () => printable(labels.dataset.name) }),
      needed: joined ? (joined.scoreIds.parts ?? [joined.scoreIds]) : labelFile?.idColumns,
    }).catch((error) => {
      joined?.release()
      throw error
    })
    if (!settings.hasUnscored) joined?.release()
    function release(): void {
      ingested.release()
      if (settings.hasUnscored) joined?.release()
    }
    try {
      const stores = { ...ingested.stores, ...joined?.stores }
      const scanned = scannedOf(dataset, selection, { ...ingested, log, stores, release })
      const unused = (dataset.unusedOptions ?? []).map(
        (name) =>
          `${spell(name, name === 'header' ? options.header : undefined)} does not apply to the format of ${printable(dataset.name)}, and was not used there.`,
      )
      return {
        ...scanned,
        leftOut: {
          ...scanned.leftOut,
          unlabelled: joined && log.unlabelled + log.assumed,
          unusedLabels: joined?.unusedLabels,
        },
        warnings: [
          ...warnings,
          ...unused,
          ...scanned.warnings,
          ...unlabelledWarnings(log, joined?.hasOnlyPositives && !isTask(settings)),
        ],
      }
    } catch (error) {
      release()
      throw error
    }
  })
}

function unlabelledWarnings(
  { rows, dropped, unlabelled }: ScanLog,
  hasOnlyPositives?: boolean,
): string[] {
  if (hasOnlyPositives && unlabelled > 0)
    return [
      `Every label is positive, and the ${counted(unlabelled, 'scored row')} without one are left out. If the labels list only the positives, give ${spell('unlabelled', 'negative')}.`,
    ]
  const share = unlabelled / (rows + dropped + unlabelled)
  if (share < NOTABLE_UNLABELLED) return []
  return [
    `${percent(share)} of the scored rows have no label, and are left out. If one class is labelled sooner than the other, the figures are biased.`,
  ]
}

/** Files that can be read twice are first read with short cuts, and again if a guess was wrong. */
async function scanFiles(
  files: Files,
  options: TableOptions,
  settings: Settings,
  host: FileHost,
): Promise<ScannedTable> {
  const mayGuess = canReadTwice(files.parts, files.labels)
  const scanned = await scanOnce(files, options, settings, host, { mayGuess }).catch((error) => {
    if (!isWrongGuess(error)) throw error
    return scanOnce(files, options, settings, host)
  })
  const otherClass = scanned.log.droppedClass
  if (otherClass === undefined) return scanned
  scanned.release()
  if (!mayGuess)
    throw invalidOption(
      `${printable(scanned.name)}: ${quoted(otherClass)} is the only label besides the positive one, but was taken for a missing value. List the words that do mean missing with ${spell('missing')}.`,
      'missing',
    )
  return scanOnce(files, options, settings, host, { otherClass })
}

function refuseChanged(name: string): never {
  const problem =
    'the file changed while it was being read. Run again once it is complete, or read a copy.'
  throw fileError('IO_ERROR', name, problem)
}

export function fileTable(
  files: Files,
  options: TableOptions,
  host: FileHost,
): Scannable<ScannedTable> {
  async function scan(settings: Settings): Promise<ScannedTable> {
    let scanned: ScannedTable | undefined
    try {
      scanned = await scanFiles(files, optionsFor(options, settings), settings, host)
      return scanned
    } catch (error) {
      // The only other column of a list of positives, such as an amount, was taken for its labels.
      const isList =
        files.labels && options.unlabelled === 'negative' && options.label === undefined
      if (isList && error instanceof RocsweepError && error.code === 'TOO_MANY_CLASSES')
        error.message += ` If being on this list is the label, give ${spell('label', LISTED)}.`
      throw error
    } finally {
      // Checked after a failure too, since a changed file would be its real cause.
      const changed = [...files.parts, ...(files.labels ?? [])].find((file) => file.hasChanged?.())
      if (changed) {
        scanned?.release()
        refuseChanged(changed.name)
      }
    }
  }
  return (settings) => wait(scan(settings))
}
