// Takes rows in any order, and keeps them cut into ranges of scores.

import { type Backend, type Field, MAX_ROWS, type Rows } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import type { Arena, Run } from './arena.js'
import { cutsFromSample } from './cuts.js'
import { allocateRows, copyRows, sliceRows } from './rows.js'
import { addPartition, addTallies, emptyTallies, type Tallies } from './tallies.js'

/** Exactly this many first rows fix the cuts, so that they do not depend on the size of a batch. */
const SAMPLE_ROWS = 1 << 14

/** A store's contents as plain data, which another thread can read. */
export interface Stored {
  fields: readonly Field[]
  cuts: Float64Array
  /** One for each range, lowest scores first. */
  tallies: Tallies
  runs: Run[]
}

export interface StoreShape {
  fields: readonly Field[]
  /** The cuts, or how many ranges to cut from the first rows. */
  cuts: Float64Array | number
}

export function partitionOrThrow(backend: Backend, rows: Rows, cuts: Float64Array): Uint32Array {
  const offsets = backend.partition(rows, cuts)
  if (!offsets) throw new RocsweepError('MISSING_VALUE', 'A score is NaN.')
  return offsets
}

export class Store {
  private stored: Stored | undefined
  private waiting: Rows | undefined
  private waitingRows = 0

  constructor(
    private readonly backend: Backend,
    private readonly arena: Arena,
    private readonly shape: StoreShape,
  ) {}

  /** Undefined until enough rows have come. */
  get cuts(): Float64Array | undefined {
    return this.stored?.cuts
  }

  /** Rows wait until together they make a whole run. */
  add(rows: Rows): void {
    const total = rows.classes.length
    for (let start = 0; start < total; ) {
      const count = Math.min(total - start, MAX_ROWS - this.waitingRows)
      const part = sliceRows(rows, start, start + count)
      start += count
      if (count === MAX_ROWS) this.addRun(part)
      else this.hold(part)
    }
  }

  /** The same where no more rows will come, so that none need wait. */
  addLast(rows: Rows): void {
    for (let start = 0; start < rows.classes.length; start += MAX_ROWS) {
      this.addRun(sliceRows(rows, start, start + MAX_ROWS))
    }
  }

  finish(): Stored {
    this.flush()
    return this.stored ?? this.begin(new Float64Array(0))
  }

  private hold(rows: Rows): void {
    this.waiting ??= allocateRows(this.shape.fields, MAX_ROWS)
    copyRows(rows, this.waiting, this.waitingRows)
    this.waitingRows += rows.classes.length
    if (!this.stored && this.waitingRows >= SAMPLE_ROWS) this.begin(this.waiting.scores)
    if (this.waitingRows === MAX_ROWS) this.flush()
  }

  private flush(): void {
    if (this.waiting && this.waitingRows > 0)
      this.addRun(sliceRows(this.waiting, 0, this.waitingRows))
    this.waitingRows = 0
  }

  private begin(scores: Rows['scores']): Stored {
    const { fields, cuts: wanted } = this.shape
    const cuts =
      typeof wanted === 'number'
        ? cutsFromSample(new Float64Array(scores.subarray(0, SAMPLE_ROWS)), wanted)
        : wanted
    this.stored = { fields, cuts, tallies: emptyTallies(cuts.length + 1), runs: [] }
    return this.stored
  }

  private addRun(rows: Rows): void {
    const count = rows.classes.length
    const { fields, cuts, tallies, runs } = this.stored ?? this.begin(rows.scores)
    const offsets = partitionOrThrow(this.backend, rows, cuts).slice(0, 2 * cuts.length + 3)
    addPartition(tallies, this.backend, fields, offsets)
    const columns = fields.map((field) => this.backend.columns[field].subarray(0, count))
    this.arena.keep(runs, { offsets, columns })
  }
}

/** The contents of several stores that share their cuts, as one. */
export function joinStored(parts: readonly Stored[]): Stored {
  const tallies = parts[0].tallies.slice()
  for (const part of parts.slice(1)) addTallies(tallies, part.tallies)
  return { ...parts[0], tallies, runs: parts.flatMap(({ runs }) => runs) }
}
