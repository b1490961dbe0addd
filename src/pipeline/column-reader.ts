// Reads and checks the columns of a batch of any format. It may run on any thread, so it knows a row
// only by its offset in the batch, and notes the first fault in place of throwing it.

import { indicesWhere, nextNaN } from '../engine/rows.js'
import type { ErrorCode } from '../errors.js'
import { allPositive } from '../input/arrays.js'
import { isMissing, parseDecimal } from '../input/decimal.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import type { Column } from './columns.js'

export interface Fault {
  code: ErrorCode
  offset: number
  column?: Column
  problem: string
}

const MISSING = 'the value is missing. Fill it in, or leave such rows out with --drop-missing.'

/** Labels, unlike other text, may be spelt as missing. With a decimal comma, `1,0` is 1. */
export function asLabels({ codes, values, point = '.' }: Coded): Coded {
  const labels = values.map((value) => {
    if (value === null || isMissing(value)) return null
    return point !== '.' && parseDecimal(value, point) !== undefined
      ? value.replace(point, '.')
      : value
  })
  return { codes, values: labels }
}

export class ColumnReader {
  /** For each column that lacks values, the rows that lack them. */
  readonly gaps = new Map<Column, Uint32Array>()
  /** 1 for each row that is to be dropped. */
  incomplete: Uint8Array | undefined
  private first: { error: RowFault; column?: Column } | undefined
  private buffersUsed = 0

  /** Numbers are put in `buffers`, which can be passed on to the next batch's reader. */
  constructor(
    private readonly batch: Batch,
    private readonly dropMissing: boolean,
    private readonly buffers: Float64Array[],
  ) {
    this.first = batch.fault && { error: batch.fault }
  }

  get fault(): Fault | undefined {
    if (!this.first) return undefined
    const { error, column } = this.first
    return {
      code: error.code,
      offset: this.batch.offsetOf(error.row),
      column,
      problem: error.message,
    }
  }

  /** The rows to keep, unless that is all of them. */
  get complete(): Uint32Array | undefined {
    const { incomplete } = this
    return incomplete && indicesWhere(incomplete.length, (row) => !incomplete[row])
  }

  numbers(column: Column): Float64Array {
    const { rows } = this.batch
    const slot = this.buffersUsed++
    if (!(this.buffers[slot]?.length >= rows))
      this.buffers[slot] = new Float64Array(Math.ceil(1.25 * rows))
    const values = this.buffers[slot].subarray(0, rows)
    this.attempt(column, () => {
      values.set(this.batch.numbers(column))
      if (!this.batch.isComplete?.(column) && nextNaN(values) < rows)
        this.noteMissing(column, (row) => Number.isNaN(values[row]))
    })
    return values
  }

  /** Numbers that must be finite and not negative. */
  amounts(column: Column): Float64Array {
    const values = this.numbers(column)
    const row = allPositive(values)
      ? -1
      : values.findIndex((value) => value < 0 || value === Infinity)
    const problem = `found ${values[row]}, but the values here must be finite and not negative.`
    if (row >= 0) this.note(new RowFault('INVALID_WEIGHT', row, problem), column)
    return values
  }

  /** The codes may be overwritten by the next call. */
  texts(column: Column, kind: 'labels' | 'required' | 'optional'): Coded {
    const coded = this.attempt(column, () => this.batch.texts(column)) ?? {
      codes: new Uint8Array(this.batch.rows),
      values: [null],
    }
    const { codes, values } = kind === 'labels' ? asLabels(coded) : coded
    if (kind !== 'optional' && values.includes(null) && this.first?.column !== column) {
      this.noteMissing(column, (row) => values[codes[row]] === null)
    }
    return { codes, values }
  }

  private attempt<Result>(column: Column, read: () => Result): Result | undefined {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof RowFault)) throw error
      this.note(error, column)
      return undefined
    }
  }

  private note(error: RowFault, column: Column): void {
    if (!this.first || error.row < this.first.error.row) this.first = { error, column }
  }

  private noteMissing(column: Column, lacks: (row: number) => boolean): void {
    const rows = indicesWhere(this.batch.rows, lacks)
    if (rows.length === 0) return
    if (this.dropMissing) {
      this.incomplete ??= new Uint8Array(this.batch.rows)
      for (const row of rows) this.incomplete[row] = 1
      this.gaps.set(column, rows)
    } else {
      this.note(new RowFault('MISSING_VALUE', rows[0], MISSING), column)
    }
  }
}
