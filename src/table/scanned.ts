// Before and after the scan of a table with named columns, whether it lies in files or in memory.

import type { Scanned, Setup } from '../analyses/analysis.js'
import { listedGroups } from '../analyses/groups/listed.js'
import { isReversed } from '../analyses/reversed.js'
import type { Holding } from '../engine/pass.js'
import { widthFrom } from '../metrics/float-width.js'
import { spell } from '../option-names.js'
import { checkWithoutLabels, checkWithoutScores } from '../options/conflicts.js'
import { checkModelNames, withScoreNames } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { Batch } from '../read/table.js'
import type { LeftOut } from '../report/report.js'
import { counted, quoted } from '../text.js'
import { rowsReadIn } from './batch-summary.js'
import { ColumnReader } from './column-reader.js'
import type { Selection } from './columns.js'
import { columnsOf } from './columns.js'
import { unmatchedWarnings } from './conditions.js'
import type { Extraction } from './extract.js'
import { missingIn, type ScanLog } from './scan-log.js'

export interface Ingested extends Holding {
  /** The setup, with the groups that were listed from the first rows. */
  setup: Setup
  collected: unknown[][]
  log: ScanLog
}

export interface ScannedTable extends Scanned {
  name: string
  ownColumns: string[]
  selection: Selection
  log: ScanLog
  leftOut: LeftOut
  warnings: string[]
}

const namesOf = (columns: { name: string }[] = []) => columns.map(({ name }) => name)

/** Builds the setup, refusing options that these columns cannot serve. `rows` is an estimate. */
export function setupOf(
  extraction: Extraction,
  options: TableOptions,
  asked: Settings,
  rows: number,
): Setup {
  const { selection } = extraction
  const scores = namesOf(selection.scores)
  const settings: Settings = {
    ...asked,
    ...withScoreNames(asked, options.multilabel ?? [], scores),
    hasNoLabels: !selection.label && !selection.multilabel,
  }
  checkModelNames(settings, scores)
  const isMain = !asked.isReference && !asked.isTraining
  if (isMain && settings.hasNoLabels)
    checkWithoutLabels({ ...asked, logits: !asked.multiclass && asked.logits })
  if (isMain && !settings.multiclass && scores.length === 0) checkWithoutScores(options, settings)
  return {
    settings,
    scores: scores.length,
    hasPredictions: !!selection.predicted,
    rows,
    slicings: selection.by,
    slicingPlaces: extraction.slicingPlaces,
    features: selection.features && namesOf(selection.features),
    searched: selection.searched,
    shown: selection.shown && namesOf(selection.shown),
    filters: selection.where?.map(({ text }) => text),
    compoundFeatures: extraction.compoundFeatures,
    reversed: scores.map((name) => isReversed(settings, name)),
  }
}

/** The groups to list, from the table's first rows. */
export function listedIn(batch: Batch, extraction: Extraction, setup: Setup): Setup['listed'] {
  if (columnsOf({ scores: [], by: extraction.selection.by }).some(({ inLabels }) => inLabels))
    return []
  const reader = new ColumnReader(batch, extraction, [])
  return listedGroups(
    setup,
    extraction.selection.by?.map((slicing) => reader.groups(slicing)) ?? [],
  )
}

function partialLabelWarnings({ multilabel }: Selection, { missing, dropped }: ScanLog): string[] {
  return missing
    .filter((counts) => namesOf(multilabel).includes(counts.column) && missingIn(counts) > dropped)
    .map(
      (counts) =>
        `The label ${quoted(counts.column)} is missing in ${counted(missingIn(counts), 'row')}. Those that have another label still count for it.`,
    )
}

export function scannedOf(
  { name, ownColumns }: Pick<ScannedTable, 'name' | 'ownColumns'>,
  selection: Selection,
  { log, ...ingested }: Ingested,
): ScannedTable {
  const { settings } = ingested.setup
  return {
    ...ingested,
    ...log.close(name),
    rows: log.rows,
    firstRows: log.firstRows.values.slice(),
    firstRowsRead: log.firstRowsRead.values.slice(),
    rowsRead: rowsReadIn(log),
    scores: selection.scores.map(({ name }, score) => ({
      name,
      floatWidth: widthFrom(log.widths[score]),
    })),
    weightlessPositives: log.weightlessPositives,
    name,
    ownColumns,
    selection,
    log,
    leftOut: { filtered: selection.where && log.filtered },
    warnings: [
      ...unmatchedWarnings(selection.where ?? [], log.found),
      ...partialLabelWarnings(selection, log),
      ...(settings.hasNoLabels && settings.threshold !== undefined && !settings.reference
        ? [
            `No column has a usual name for the label, so only alerts are counted. If the rows have labels, name them with ${spell('label')}.`,
          ]
        : []),
    ],
  }
}
