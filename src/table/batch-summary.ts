// What the scan's log is told of a batch, and how those of consecutive batches join into one.

import { MAX_CLASSES } from '../input/classes.js'
import type { MissingCount } from '../report/report.js'
import type { Fault } from './column-reader.js'

export interface FirstLabel {
  label: string
  offset: number
  isPrediction: boolean
  /** With several labels a row, which of them this is. */
  column?: number
}

/** The rows that were left out before any other check. */
export interface Sieved {
  filtered: number
  unlabelled: number
  /** Rows without a label that were kept, as negatives. */
  assumed: number
  /** For each condition, those of its listed values that some row has. */
  found: Set<string>[]
}

/** Plain data, so that it can be sent between threads. */
export interface BatchSummary extends Sieved {
  span: number
  rows: number
  dropped: number
  /** Counted here, since rows of weight 0 are never stored. */
  weightlessPositives: number
  missing: MissingCount[]
  /** Where each label first appears, in order, up to the first that exceeds the limit. */
  labels: FirstLabel[]
  /** For each slicing, the coded names of the groups that have lost rows. */
  droppedGroups: Set<string | null>[]
  /** For each column of labels, a word such as `None` that was dropped as missing. */
  droppedWords: (string | undefined)[]
  /** For each column of scores, what `widthNeeded` gives. */
  widths: number[]
  fault?: Fault
}

export const rowsReadIn = ({
  rows,
  dropped,
  filtered,
  unlabelled,
}: Pick<BatchSummary, 'rows' | 'dropped' | 'filtered' | 'unlabelled'>) =>
  rows + dropped + filtered + unlabelled

function joinMissing(counts: MissingCount[]): MissingCount[] {
  const totals = new Map<string, MissingCount>()
  for (const count of counts) {
    const total = totals.get(count.column) ?? { ...count, positives: 0, negatives: 0, noLabel: 0 }
    for (const side of ['positives', 'negatives', 'noLabel'] as const) total[side] += count[side]
    totals.set(count.column, total)
  }
  return [...totals.values()]
}

const keyOf = ({ label, isPrediction, column }: FirstLabel) => `${isPrediction} ${column} ${label}`

export function joinBatchSummaries(first: BatchSummary, next: BatchSummary): BatchSummary {
  const moved = <Placed extends { offset: number }>(each: Placed) => ({
    ...each,
    offset: first.span + each.offset,
  })
  const known = new Set(first.labels.map(keyOf))
  // Labels and predictions may each list every class. Past that, the error is already certain.
  const hasRoom = known.size <= 2 * MAX_CLASSES
  const added = next.labels.filter((label) => hasRoom && !known.has(keyOf(label)))
  return {
    span: first.span + next.span,
    rows: first.rows + next.rows,
    dropped: first.dropped + next.dropped,
    filtered: first.filtered + next.filtered,
    unlabelled: first.unlabelled + next.unlabelled,
    assumed: first.assumed + next.assumed,
    weightlessPositives: first.weightlessPositives + next.weightlessPositives,
    missing: joinMissing([...first.missing, ...next.missing]),
    labels: [...first.labels, ...added.map(moved)],
    found: first.found.map((values, index) => new Set([...values, ...next.found[index]])),
    droppedGroups: (first.droppedGroups.length > 0 ? first : next).droppedGroups.map(
      (names, slicing) => new Set([...names, ...(next.droppedGroups[slicing] ?? [])]),
    ),
    droppedWords: first.droppedWords.map((word, column) => word ?? next.droppedWords[column]),
    widths: first.widths.map((width, score) => Math.max(width, next.widths[score])),
    fault: first.fault ?? (next.fault && moved(next.fault)),
  }
}
