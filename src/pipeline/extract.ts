// Turns a batch into the checked rows of a two-class study.

import { AMOUNT_COLUMNS, pickSample, type Sample, TEXT_COLUMNS } from '../analysis/sample.js'
import { BinaryLabels, binaryKey, type Label } from '../input/labels.js'
import type { Batch, Coded } from '../read/table.js'
import type { MissingCount } from '../report/report.js'
import { ColumnReader, type Fault, type MissingRule } from './column-reader.js'
import type { Selection } from './columns.js'

export interface Extraction extends MissingRule {
  selection: Selection
  positive?: Label
}

/** What the run must know of a batch, as plain data. */
export interface BatchSummary {
  span: number
  rows: number
  dropped: number
  /** No store will count these. */
  weightlessPositives: number
  missing: MissingCount[]
  /** Where each label first appears, in order. A third is enough to refuse the file. */
  labels: { label: string; offset: number }[]
  droppedWord?: string
  /** For each model, whether its scores are stored as float32. */
  isFloat32: boolean[]
  fault?: Fault
}

const UNLABELLED = 2

function lookUp(codes: ArrayLike<number>, table: Uint8Array, into: Uint8Array): void {
  if (codes instanceof Uint8Array && table.every((side, code) => side === code)) into.set(codes)
  else for (let row = 0; row < into.length; row++) into[row] = table[codes[row]]
}

function firstLabels(
  batch: Batch,
  { codes, values }: Coded,
  dropped?: Uint8Array,
): BatchSummary['labels'] {
  const found = new Map<string, { label: string; offset: number }>()
  const seen = new Uint8Array(values.length)
  let unseen = values.length
  for (let row = 0; row < batch.rows && unseen > 0 && found.size < 3; row++) {
    if (seen[codes[row]] || dropped?.[row]) continue
    seen[codes[row]] = 1
    unseen--
    const label = values[codes[row]]
    if (label === null || found.has(binaryKey(label))) continue
    found.set(binaryKey(label), { label, offset: batch.offsetOf(row) })
  }
  return [...found.values()]
}

function missingCounts({ gaps }: ColumnReader, classes: Uint8Array): MissingCount[] {
  return Array.from(gaps, ([{ name }, rows]) => {
    const counts = [0, 0, 0]
    for (const row of rows) counts[classes[row]]++
    return {
      column: name,
      positives: counts[1],
      negatives: counts[0],
      noLabel: counts[UNLABELLED],
    }
  })
}

function countWeightlessPositives({ classes, weights }: Sample): number {
  let count = 0
  for (let row = weights?.indexOf(0) ?? -1; weights && row >= 0; row = weights.indexOf(0, row + 1))
    count += classes[row]
  return count
}

/** Keeps its buffers from one batch to the next: each result lasts until the next call. */
export class Extractor {
  private readonly known: BinaryLabels
  private readonly buffers: Float64Array[] = []
  private classBuffer = new Uint8Array(0)

  constructor(private readonly extraction: Extraction) {
    this.known = new BinaryLabels(extraction.positive, '--positive')
  }

  extract(batch: Batch): { summary: BatchSummary; sample?: Sample } {
    const { selection } = this.extraction
    const reader = new ColumnReader(batch, this.extraction, this.buffers)
    if (this.classBuffer.length < batch.rows)
      this.classBuffer = new Uint8Array(Math.ceil(1.25 * batch.rows))
    const classes = this.classBuffer.subarray(0, batch.rows)
    const whole: Sample = {
      classes,
      scores: selection.scores.map((column) => reader.numbers(column)),
    }
    for (const name of AMOUNT_COLUMNS)
      whole[name] = selection[name] && reader.amounts(selection[name])
    for (const name of TEXT_COLUMNS) {
      const coded =
        selection[name] && reader.texts(selection[name], name === 'by' ? 'optional' : 'required')
      whole[name] = coded && { codes: new Int32Array(coded.codes), names: coded.values }
    }
    const labels = reader.texts(selection.label, 'labels')
    lookUp(
      labels.codes,
      Uint8Array.from(labels.values, (label) =>
        label === null ? UNLABELLED : this.known.classOf(label),
      ),
      classes,
    )

    const { fault, complete } = reader
    const sample = complete ? pickSample(whole, complete) : whole
    const summary = {
      span: batch.span,
      rows: sample.classes.length,
      dropped: batch.rows - sample.classes.length,
      weightlessPositives: countWeightlessPositives(sample),
      missing: missingCounts(reader, classes),
      labels: firstLabels(batch, labels, reader.incomplete),
      droppedWord: reader.droppedWord,
      isFloat32: selection.scores.map((column) => batch.rows === 0 || reader.narrow.has(column)),
      fault,
    }
    return { summary, sample: fault ? undefined : sample }
  }
}
