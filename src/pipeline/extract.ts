// Turns a batch of any format into checked rows. It may run on any thread, so it knows a row only
// by its offset in the batch, and reports faults in place of throwing them.

import type { Floats } from '../backend/backend.js'
import { countOnes, gather, indicesWhere, nextNaN } from '../engine/rows.js'
import type { ErrorCode } from '../errors.js'
import { allPositive } from '../input/arrays.js'
import { isMissing, parseDecimal } from '../input/decimal.js'
import { BinaryLabels, type Label, labelKey } from '../input/labels.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import type { Column, Selection } from './columns.js'

export interface Extraction {
  selection: Selection
  positive?: Label
  dropMissing?: boolean
}

export interface Extracted {
  classes: Uint8Array
  scores: Floats[]
  weights?: Floats
}

export interface Fault {
  code: ErrorCode
  offset: number
  column?: Column
  problem: string
}

/** What the run must know of a batch, as plain data. */
export interface BatchSummary {
  span: number
  rows: number
  dropped: number
  positives: number
  /** Where each label first appears, in order. A third is enough to refuse the file. */
  labels: { label: string; offset: number }[]
  fault?: Fault
}

const MISSING_CLASS = 2
const MISSING = 'the value is missing. Fill it in, or leave such rows out with --drop-missing.'

function lookUp(codes: ArrayLike<number>, table: Uint8Array, into: Uint8Array): void {
  if (codes instanceof Uint8Array && table.every((side, code) => side === code)) into.set(codes)
  else for (let row = 0; row < into.length; row++) into[row] = table[codes[row]]
}

/** With a decimal comma, the label `1,0` is 1. */
export function labelsOf({ values, point = '.' }: Coded): (string | null)[] {
  return values.map((value) => {
    if (value === null || isMissing(value)) return null
    return point !== '.' && parseDecimal(value, point) !== undefined
      ? value.replace(point, '.')
      : value
  })
}

/** Keeps its buffers from one batch to the next: each result lasts until the next call. */
export class Extractor {
  private readonly known: BinaryLabels
  private readonly buffers: Float64Array[] = []
  private classBuffer = new Uint8Array(0)
  private buffersUsed = 0
  /** The batch's first fault so far, and its rows that lack a value. */
  private fault: { error: RowFault; column?: Column } | undefined
  private incomplete: Uint8Array | undefined

  constructor(private readonly extraction: Extraction) {
    this.known = new BinaryLabels(extraction.positive, '--positive')
  }

  extract(batch: Batch): { summary: BatchSummary; rows?: Extracted } {
    const { selection } = this.extraction
    this.fault = batch.fault && { error: batch.fault }
    this.incomplete = undefined
    this.buffersUsed = 0

    const scores = selection.scores.map((column) => this.numbers(batch, column))
    const weights = selection.weight && this.amounts(batch, selection.weight)
    const { classes, labels } = this.classes(batch, selection.label)
    const summary: BatchSummary = { span: batch.span, rows: 0, dropped: 0, positives: 0, labels }
    if (this.fault) {
      const { error, column } = this.fault
      const offset = batch.offsetOf(error.row)
      return {
        summary: {
          ...summary,
          fault: { code: error.code, offset, column, problem: error.message },
        },
      }
    }
    const rows = this.complete({ classes, scores, weights })
    const count = rows.classes.length
    return {
      summary: {
        ...summary,
        rows: count,
        dropped: batch.rows - count,
        positives: countOnes(rows.classes),
      },
      rows,
    }
  }

  private note(error: unknown, column: Column): void {
    if (!(error instanceof RowFault)) throw error
    if (!this.fault || error.row < this.fault.error.row) this.fault = { error, column }
  }

  private noteMissing(
    column: Column,
    values: ArrayLike<number>,
    first: number,
    marker: number,
  ): void {
    if (first < 0 || first === values.length) return
    if (!this.extraction.dropMissing) {
      this.note(new RowFault('MISSING_VALUE', first, MISSING), column)
      return
    }
    this.incomplete ??= new Uint8Array(values.length)
    for (let row = first; row < values.length; row++) {
      if (Object.is(values[row], marker)) this.incomplete[row] = 1
    }
  }

  private numbers(batch: Batch, column: Column): Float64Array {
    const slot = this.buffersUsed++
    if (!(this.buffers[slot]?.length >= batch.rows))
      this.buffers[slot] = new Float64Array(Math.ceil(1.25 * batch.rows))
    const values = this.buffers[slot].subarray(0, batch.rows)
    try {
      values.set(batch.numbers(column))
    } catch (error) {
      this.note(error, column)
      return values.fill(0)
    }
    this.noteMissing(column, values, nextNaN(values), NaN)
    return values
  }

  /** Numbers that must be finite and not negative. */
  private amounts(batch: Batch, column: Column): Float64Array {
    const values = this.numbers(batch, column)
    if (allPositive(values)) return values
    const row = values.findIndex((value) => value < 0 || value === Infinity)
    const problem = `found ${values[row]}, but the values here must be finite and not negative.`
    if (row >= 0) this.note(new RowFault('INVALID_WEIGHT', row, problem), column)
    return values
  }

  private classes(
    batch: Batch,
    column: Column,
  ): { classes: Uint8Array; labels: BatchSummary['labels'] } {
    if (this.classBuffer.length < batch.rows)
      this.classBuffer = new Uint8Array(Math.ceil(1.25 * batch.rows))
    const classes = this.classBuffer.subarray(0, batch.rows)
    try {
      const coded = batch.texts(column)
      const labels = labelsOf(coded)
      const table = Uint8Array.from(labels, (label) =>
        label === null ? MISSING_CLASS : this.known.classOf(label),
      )
      lookUp(coded.codes, table, classes)
      if (labels.includes(null))
        this.noteMissing(column, classes, classes.indexOf(MISSING_CLASS), MISSING_CLASS)
      return { classes, labels: this.firstLabels(batch, coded.codes, labels) }
    } catch (error) {
      this.note(error, column)
      return { classes, labels: [] }
    }
  }

  private firstLabels(
    batch: Batch,
    codes: ArrayLike<number>,
    labels: (string | null)[],
  ): BatchSummary['labels'] {
    const found = new Map<string, { label: string; offset: number }>()
    const seen = new Uint8Array(labels.length)
    for (
      let row = 0, unseen = labels.length;
      row < batch.rows && unseen > 0 && found.size < 3;
      row++
    ) {
      if (seen[codes[row]] || this.incomplete?.[row]) continue
      seen[codes[row]] = 1
      unseen--
      const label = labels[codes[row]]
      if (label === null || found.has(labelKey(label))) continue
      found.set(labelKey(label), { label, offset: batch.offsetOf(row) })
    }
    return [...found.values()]
  }

  private complete(rows: Extracted): Extracted {
    const { incomplete } = this
    if (!incomplete) return rows
    const kept = indicesWhere(incomplete.length, (row) => !incomplete[row])
    const keep = <Values extends Floats | Uint8Array>(values: Values) =>
      gather(values, kept, values).subarray(0, kept.length) as Values
    return {
      classes: keep(rows.classes),
      scores: rows.scores.map(keep),
      weights: rows.weights && keep(rows.weights),
    }
  }
}
