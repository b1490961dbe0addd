// Reads the ids of a table of scores and of a table of labels, and matches them.

import type { Setup } from '../analyses/analysis.js'
import type { Unmatched } from '../analyses/id-twins.js'
import { findingTwins, roundedAmong, suspectsAmong } from '../analyses/id-twins.js'
import type { SeenInLabels } from '../analyses/join.js'
import {
  type JoinedLabels,
  join,
  joining,
  type LabelNames,
  labelShapeOf,
} from '../analyses/join.js'
import { analysesFor } from '../analyses/list.js'
import { queriesShape, UNSCORED } from '../analyses/queries.js'
import { rangesFor } from '../engine/cuts.js'
import type { Stored } from '../engine/store.js'
import { joinStored } from '../engine/store.js'
import { runLater } from '../engine/work.js'
import type { Stores } from '../engine/workspace.js'
import { RocsweepError } from '../errors.js'
import { BinaryLabels, binaryKey, type Label } from '../input/labels.js'
import { spell } from '../option-names.js'
import type { LeftOut } from '../report/report.js'
import { runJob } from '../study/jobs.js'
import { printable, quoted } from '../text.js'
import type { Column } from './column-finder.js'
import type { Carried, Selection } from './columns.js'
import type { Dataset } from './dataset.js'
import type { FileHost } from './host.js'
import { ingest, UNKNOWN_ROWS } from './ingest.js'
import type { Ingested } from './scanned.js'

interface Join {
  scores: Dataset
  labels: Dataset
  /** The column of ids in each table, and those of the labels. */
  scoreIds: Column
  labelIds: Column
  labelColumns: Column[]
  /** The columns of the scored table's main scan. Reading the same ones gives the same frames. */
  needed: Column[]
  carried: Carried[]
  /** If the labels have the column of queries: that column, and the main study's setup. */
  queries?: { column: Column; setup: Setup }
  positive?: Label
}

export interface Joined extends Required<Pick<LeftOut, 'unusedLabels'>> {
  labels: JoinedLabels & Pick<Join, 'carried'>
  hasOnlyPositives: boolean
  sharesIds: boolean
  hasUnusedPositives: boolean
  stores: Stores
  release(): void
}

/** Spellings of one label share a code. */
function codesOf(seen: LabelNames[]): { codes: Map<number, number>; names: (string | null)[] } {
  const names: (string | null)[] = [null]
  const codes = new Map<number, number>()
  const known = new Map([['', 0]])
  const sorted = seen.flatMap((each) => [...each]).sort(([left], [right]) => left - right)
  for (const [key, name] of sorted) {
    // A list of several labels counts as blank if all of them are.
    const meaning = /^\[null(?:,null)+\]$/.test(name ?? '') ? '' : binaryKey(name ?? '')
    if (!known.has(meaning)) known.set(meaning, names.push(name) - 1)
    codes.set(key, known.get(meaning) as number)
  }
  return { codes, names }
}

async function twinsIn(stored: Stored, unmatched: Unmatched, host: FileHost, rows: number) {
  const plan = suspectsAmong(unmatched)
  if (plan.every(({ size }) => size === 0)) return undefined
  const job = { inputs: [{ stored, plan }], share: [1, 1] as [number, number] }
  const { summaries } = await runLater(runJob(host, findingTwins, job, rows))
  return summaries[0].find(Boolean)
}

export async function joinLabels(tables: Join, host: FileHost): Promise<Joined> {
  const { scores, labels, scoreIds, labelIds, labelColumns, queries, carried } = tables
  const [ofScores, ofLabels] = [scores, labels].map(({ name }) => printable(name))
  const rows = (scores.expectedRows ?? UNKNOWN_ROWS) + (labels.expectedRows ?? UNKNOWN_ROWS)
  const setup = {
    settings: { hasNoLabels: true, hasUnscored: !!queries, multilabel: labelColumns.length > 1 },
    scores: 0,
    rows,
    joinRanges: rangesFor(rows, 1 + carried.length),
    carried: carried.length,
  }
  const scans: Ingested[] = []
  async function scan(dataset: Dataset, selection: Selection, from: number, needed?: Column[]) {
    const extraction = { selection, isMulticlass: false, mayLackIds: true }
    const progress = { stage: 'matching' as const, share: [from, from + 0.3] as [number, number] }
    scans.push(await ingest({ dataset, extraction, setup, host, needed, progress }))
    return scans[scans.length - 1]
  }

  try {
    const by = [{ by: labelColumns[0].name, facets: labelColumns.map((column) => ({ column })) }]
    const labelled = await scan(
      labels,
      { scores: [], id: labelIds, by, query: queries?.column, carried },
      0,
    )
    const scored = await scan(scores, { scores: [], id: scoreIds }, 0.3, tables.needed)
    const seen = labelled.collected[analysesFor(setup).indexOf(join)] as SeenInLabels[]
    const { codes, names } = codesOf(seen.map((each) => each.names))
    const firstRows = Float64Array.from([...scored.log.firstRows.values, scored.log.rows])
    const stored = joinStored([scored.stores.ids, labelled.stores.ids])
    const classes = new BinaryLabels(tables.positive, spell('positive'))
    const positives = [...names.keys()].filter(
      (code) => code > 0 && classes.classOf(String(names[code])),
    )
    const relevant = queries && { codes: positives, models: queries.setup.scores }
    const job = {
      inputs: [{ stored, plan: { codes, firstRows, relevant, carried: carried.length } }],
      shapes: {
        labels: labelShapeOf(firstRows, carried.length),
        ...(queries && { [UNSCORED]: queriesShape(queries.setup) }),
      },
      share: [0.6, 1] as [number, number],
    }
    const { summaries, stores, release } = await runLater(
      runJob(host, joining, job, scored.log.rows),
    )
    const [matches] = summaries
    const conflict = matches.find((each) => each.conflict)?.conflict
    const details = { file: labels.name, column: labelIds.name, options: ['on'] }
    const unmatched = [0, 1].map((side) =>
      matches.flatMap((each) => each.unmatched[side]),
    ) as Unmatched
    const both = ([scoredId, labelId]: string[]) =>
      `${quoted(scoredId)} in ${ofScores}, and ${quoted(labelId)} in ${ofLabels}`
    try {
      if (conflict?.carried !== undefined) {
        const message = `${ofLabels}: the id ${quoted(String(conflict.id))} has two values of ${quoted(carried[conflict.carried].column.name)}. Keep one row for each id, such as the latest.`
        throw new RocsweepError('INVALID_INPUT', message, details)
      }
      if (conflict) {
        const [first, second] = conflict.codes.map((code) => quoted(String(names[code]))).sort()
        const message = `${ofLabels}: the id ${quoted(String(conflict.id))} has two labels, ${first} and ${second}. Keep one row for each id, such as the latest.`
        throw new RocsweepError('INVALID_INPUT', message, details)
      }
      const twins =
        roundedAmong(unmatched) ?? (await twinsIn(stored, unmatched, host, scored.log.rows))
      if (twins) {
        const message = `The ids of column ${quoted(scoreIds.name)} are not written alike: ${both(twins.ids)}. ${twins.cause}. Save them as the same text in both files.`
        throw new RocsweepError('INVALID_INPUT', message, details)
      }
      if (!matches.some(({ labelled }) => labelled > 0) && scored.log.rows > 0) {
        const firsts = unmatched.flatMap((ids) => ids.slice(0, 1))
        const shown = firsts.length === 2 ? ` They are such as ${both(firsts)}.` : ''
        const message = `No id in column ${quoted(scoreIds.name)} of ${ofScores} has a label in ${ofLabels}.${shown} Check that ${spell('on')} names the same ids in both, and that they are written alike.`
        throw new RocsweepError('EMPTY_INPUT', message, details)
      }
    } catch (error) {
      release()
      throw error
    }
    const unusedLabels = matches.reduce((sum, each) => sum + each.unusedLabels, 0)
    return {
      labels: {
        stored: stores.labels,
        firstRows,
        names: names.slice(1),
        hasNulls: !labels.lacksNulls,
        carried,
        longTexts: new Map(seen.flatMap(({ longTexts }) => [...longTexts])),
      },
      hasOnlyPositives: positives.length === names.length - 1,
      unusedLabels,
      sharesIds: matches.some(({ sharesIds }) => sharesIds),
      hasUnusedPositives: matches.some(({ isUnused }) => positives.some((code) => isUnused[code])),
      stores: queries ? { [UNSCORED]: stores[UNSCORED] } : {},
      release,
    }
  } finally {
    for (const each of scans) each.release()
  }
}
