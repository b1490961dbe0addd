// Takes rows in any order, and keeps them partitioned into ranges of their keys.

import { type Backend, MAX_ROWS } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import type { Arena, Run } from './arena.js'
import { cutsFor, cutsFromSample } from './cuts.js'
import { narrowedColumn } from './narrow.js'
import { allocateRows, copyRows, type Layout, type Rows, sliceRows, widthOf } from './rows.js'
import {
  addPartition,
  addTallies,
  emptyTallies,
  type Tallies,
  talliesAsOneClass,
} from './tallies.js'
import { placeTexts, TextBuffer } from './texts.js'

/** Exactly this many first rows fix the cuts, so that they do not depend on the size of a batch. */
export const SAMPLE_ROWS = 1 << 14
const MIN_RUN_ROWS = 1 << 8
/** A run stores two offsets a range. This many rows a range keep that overhead small. */
const ROWS_PER_RANGE = 32
/** The room for texts in a run, in 32-bit words a row. */
const TEXT_WORDS = 2

/** A store's contents as plain data, which another thread can read. */
export interface Stored extends Layout {
  cuts: Float64Array
  /** One for each range, lowest keys first. */
  tallies: Tallies
  runs: Run[]
  textRuns: Run[]
}

export interface StoreShape extends Layout {
  /**
   * For keys that are whole numbers: stores each minus its range's cut, which takes fewer bytes.
   */
  hasRelativeKeys?: boolean
  /** The cuts, or about how many ranges to cut from the first rows. */
  cuts: Float64Array | number
}

/** The rows in a run, so that a buffer of this many columns fits in `bytes`. */
export function runRowsFor(columns: number, bytes: number): number {
  const rows = 2 ** Math.floor(Math.log2(bytes / 8 / columns))
  // Longer runs gain time only where rows are narrow.
  return Math.max(MIN_RUN_ROWS, Math.min(MAX_ROWS / (columns > 1 ? 4 : 2), rows))
}

export function partitionOrThrow(
  backend: Backend,
  rows: Rows,
  cuts: Float64Array,
  isNarrow?: boolean,
): Uint32Array {
  const offsets = backend.partition(rows, cuts, isNarrow)
  if (!offsets) throw new RocsweepError('MISSING_VALUE', 'A score is NaN.')
  return offsets
}

function subtractCuts(keys: Float64Array, cuts: Float64Array, offsets: Uint32Array): void {
  for (let range = 1; range <= cuts.length; range++) {
    const cut = cuts[range - 1]
    for (let row = offsets[2 * range], end = offsets[2 * range + 2]; row < end; row++)
      keys[row] -= cut
  }
}

export class Store {
  private stored: Stored | undefined
  private waiting: Rows | undefined
  private waitingRows = 0
  private texts: TextBuffer | undefined
  private placedTexts = new Float64Array(0)

  constructor(
    private readonly backend: Backend,
    private readonly arena: Arena,
    private readonly shape: StoreShape,
    private readonly runRows = MAX_ROWS,
  ) {}

  /** Undefined until there are enough rows to choose them from. */
  get cuts(): Float64Array | undefined {
    return typeof this.shape.cuts === 'number' ? this.stored?.cuts : this.shape.cuts
  }

  /**
   * Buffers rows until they fill a run. `isAll` says that no more will come, and skips the buffer.
   */
  add(rows: Rows, isAll = false): void {
    const total = rows.classes.length
    if (isAll)
      this.begin((ranges) => (ranges > 1 ? cutsFor(rows.keys, ranges) : new Float64Array(0)))
    for (let start = 0; start < total; ) {
      const count = Math.min(total - start, this.runRows - this.waitingRows)
      const part = sliceRows(rows, start, start + count)
      if ((isAll || count === this.runRows) && !rows.texts) {
        this.addRun(part)
        start += count
      } else start += this.hold(part, isAll ? total : this.runRows)
    }
  }

  /** Fixes the cuts: at those given, or else from the rows so far, however few they are. */
  settle(cuts?: Float64Array): void {
    if (cuts) this.begin(() => cuts)
    const keys = this.waiting?.keys.subarray(0, this.waitingRows) ?? new Float64Array(0)
    this.beginWith({ keys })
  }

  /** What has been partitioned so far. */
  get contents(): Stored | undefined {
    return this.stored
  }

  settleBy(sample: Float64Array): void {
    this.beginWith({ keys: sample })
  }

  finish(): Stored {
    this.flush()
    this.waiting = undefined
    this.texts = undefined
    this.placedTexts = new Float64Array(0)
    return this.begin(() => new Float64Array(0))
  }

  /** Buffers rows, and returns how many: fewer than all if the buffer of texts fills up. */
  private hold(rows: Rows, most: number): number {
    const capacity = Math.min(most, this.runRows)
    let count = rows.classes.length
    this.waiting = this.withRoom(this.waitingRows + count, capacity)
    if (rows.texts) {
      this.texts ??= new TextBuffer(capacity, TEXT_WORDS * this.runRows)
      count = this.texts.append(rows.texts, this.waitingRows)
    }
    copyRows(sliceRows(rows, 0, count), this.waiting, this.waitingRows)
    this.waitingRows += count
    if (this.waitingRows >= SAMPLE_ROWS) this.beginWith(this.waiting)
    if (this.waitingRows === this.runRows || count < rows.classes.length) this.flush()
    return count
  }

  /** Most tables are small, so the whole buffer is made only for one that needs it. */
  private withRoom(rows: number, capacity: number): Rows {
    const { waiting } = this
    if (waiting && waiting.classes.length >= rows) return waiting
    const larger = allocateRows(this.shape, waiting || rows > SAMPLE_ROWS ? capacity : rows)
    if (waiting) copyRows(sliceRows(waiting, 0, this.waitingRows), larger, 0)
    return larger
  }

  private flush(): void {
    if (this.waiting && this.waitingRows > 0)
      this.addRun(sliceRows(this.waiting, 0, this.waitingRows))
    this.waitingRows = 0
  }

  private beginWith({ keys }: Pick<Rows, 'keys'>): Stored {
    return this.begin((ranges) =>
      cutsFromSample(new Float64Array(keys.subarray(0, SAMPLE_ROWS)), ranges),
    )
  }

  private begin(cutInto: (ranges: number) => Float64Array): Stored {
    if (this.stored) return this.stored
    const { cuts: wanted, ...layout } = this.shape
    const cuts =
      typeof wanted === 'number' ? cutInto(Math.min(wanted, this.runRows / ROWS_PER_RANGE)) : wanted
    this.stored = {
      ...layout,
      cuts,
      tallies: emptyTallies(cuts.length + 1),
      runs: [],
      textRuns: [],
    }
    return this.stored
  }

  private addRun(rows: Rows): void {
    const { backend, arena, texts } = this
    const count = rows.classes.length
    const { fields, cuts, tallies, runs, textRuns } = this.beginWith(rows)
    const offsets = partitionOrThrow(backend, rows, cuts).slice(0, 2 * cuts.length + 3)
    addPartition(tallies, backend, fields, offsets)
    if (this.shape.hasRelativeKeys) subtractCuts(backend.columns.keys, cuts, offsets)
    arena.keep(runs, offsets, widthOf(this.shape), (column) => {
      const rider = rows.riders?.[column - fields.length]
      return narrowedColumn(
        backend,
        rider ? backend.place(rider) : backend.columns[fields[column]].subarray(0, count),
      )
    })
    if (!texts?.used) return
    if (this.placedTexts.length < texts.used / 2)
      this.placedTexts = new Float64Array(texts.words.length / 2)
    const starts = backend.place(new Float64Array(texts.starts.subarray(0, count)))
    const textOffsets = placeTexts(texts, starts, offsets, this.placedTexts)
    arena.keep(textRuns, textOffsets, 1, () => this.placedTexts.subarray(0, texts.used / 2))
    texts.clear()
  }
}

/** The contents of several stores that share their cuts, as one. */
export function joinStored(stores: readonly Stored[]): Stored {
  const tallies = stores[0].tallies.slice()
  for (const store of stores.slice(1)) addTallies(tallies, store.tallies)
  return {
    ...stores[0],
    tallies,
    runs: stores.flatMap(({ runs }) => runs),
    textRuns: stores.flatMap(({ textRuns }) => textRuns),
  }
}

/** The same rows, all in one class. A range's two classes are adjacent, so only offsets change. */
export function asOneClass(stored: Stored, side: 0 | 1): Stored {
  const regrouped = (run: Run) => {
    const offsets = run.offsets.slice()
    for (let slot = 1; slot < offsets.length; slot += 2)
      offsets[slot] = offsets[slot + 1 - 2 * side]
    return { ...run, offsets } as Run
  }
  return {
    ...stored,
    tallies: talliesAsOneClass(stored.tallies, side),
    runs: stored.runs.map(regrouped),
    textRuns: stored.textRuns.map(regrouped),
  }
}
