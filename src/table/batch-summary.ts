// Joins the summaries of consecutive batches, for a host that logs many as one.

import { MAX_CLASSES } from '../input/classes.js'
import type { MissingCount } from '../report/report.js'
import type { BatchSummary, FirstLabel } from './extract.js'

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
