// Reads one range back out of a store's runs.

import type { Disk, Run } from './arena.js'
import { type Rows, reusable, rowsFrom, sliceRows, widthOf } from './rows.js'
import type { Stored } from './store.js'
import { findTexts } from './texts.js'

const SLICE_VALUES = 1 << 17
const PART_ROWS = 1 << 16

/** Some or all of a range's rows, with the negatives first. */
export interface Slice extends Rows {
  negatives: number
}

/** How many values the runs hold in the slots from `first` up to, but not including, `end`. */
export function sizeOf(runs: readonly Run[], first: number, end = first + 1): number {
  return runs.reduce((size, { offsets }) => size + offsets[end] - offsets[first], 0)
}

/**
 * Fills `target` from one column of a slot, across all the runs, skipping its first `from` rows.
 */
export function readSlot(
  disk: Disk,
  runs: readonly Run[],
  column: number,
  slot: number,
  from: number,
  target: Float64Array,
): Float64Array {
  for (let index = 0, at = 0, skip = from; index < runs.length && at < target.length; index++) {
    const run = runs[index]
    const start = run.offsets[slot] + skip
    const count = Math.min(run.offsets[slot + 1] - start, target.length - at)
    skip = Math.max(0, -count)
    if (count <= 0) continue
    if ('columns' in run) target.set(run.columns[column].subarray(start, start + count), at)
    else {
      const rows = run.offsets[run.offsets.length - 1]
      disk.read(
        run.file,
        run.position + 8 * (column * rows + start),
        target.subarray(at, at + count),
      )
    }
    at += count
  }
  return target
}

/** Fills `target` with a column of a whole range, negatives first. */
export function readRange(
  disk: Disk,
  runs: readonly Run[],
  column: number,
  range: number,
  target: Float64Array,
): Float64Array {
  const negatives = sizeOf(runs, 2 * range)
  readSlot(disk, runs, column, 2 * range, 0, target.subarray(0, negatives))
  readSlot(disk, runs, column, 2 * range + 1, 0, target.subarray(negatives))
  return target
}

/** A range of any size, a slice at a time. Each slice overwrites the one before. */
export function* slicesOf(disk: Disk, stored: Stored, range: number): Generator<Slice> {
  const { runs, textRuns, namedBy = 0 } = stored
  const width = widthOf(stored)
  const capacity = Math.min(Math.ceil(SLICE_VALUES / width), sizeOf(runs, 2 * range, 2 * range + 2))
  const buffers = Array.from({ length: width }, () => new Float64Array(capacity))
  const classes = new Uint8Array(capacity)
  let textBuffer = new Float64Array(textRuns.length > 0 ? SLICE_VALUES : 0)

  for (const side of [0, 1]) {
    const slot = 2 * range + side
    const [rows, textSize] = [sizeOf(runs, slot), sizeOf(textRuns, slot)]
    classes.fill(side)
    for (let start = 0, textStart = 0; start < rows; ) {
      let count = Math.min(capacity, rows - start)
      const read = (column: number) =>
        readSlot(disk, runs, column, slot, start, buffers[column].subarray(0, count))
      const room = textBuffer.subarray(0, textSize - textStart)
      const texts =
        textSize > 0
          ? findTexts(read(namedBy), readSlot(disk, textRuns, 0, slot, textStart, room))
          : undefined
      count = texts?.starts.length ?? count
      if (count === 0) {
        // One text is longer than the buffer.
        textBuffer = new Float64Array(2 * textBuffer.length)
        continue
      }
      const slice = sliceRows(
        rowsFrom(
          stored,
          classes,
          buffers.map((_, column) => read(column)),
        ),
        0,
        count,
      )
      yield { ...slice, texts, negatives: side === 0 ? count : 0 }
      start += count
      textStart += texts?.used ?? 0
    }
  }
}

/** Rows of one class, whose columns are read as they are needed. */
export interface Part {
  side: number
  rows: number
  /** Reads the column with this index. The next call on this thread overwrites the result. */
  read(column: number): Float64Array
}

const takeColumn = /* @__PURE__ */ reusable(Float64Array)

/** Reads a range in parts, without texts, for a pass that needs only some columns and no order. */
export function* partsOf(disk: Disk, { runs }: Stored, range: number): Generator<Part> {
  for (const side of [0, 1]) {
    for (let start = 0, all = sizeOf(runs, 2 * range + side); start < all; start += PART_ROWS) {
      const rows = Math.min(PART_ROWS, all - start)
      yield {
        side,
        rows,
        read: (column) => readSlot(disk, runs, column, 2 * range + side, start, takeColumn(rows)),
      }
    }
  }
}

/** The keys at the given ascending places of a range. */
export function keysAt(
  disk: Disk,
  { runs }: Stored,
  range: number,
  places: Float64Array,
): Float64Array {
  const keys = new Float64Array(places.length)
  let next = 0
  let passed = 0
  for (const run of runs) {
    for (const slot of [2 * range, 2 * range + 1]) {
      const count = sizeOf([run], slot)
      for (; places[next] < passed + count; next++)
        readSlot(disk, [run], 0, slot, places[next] - passed, keys.subarray(next, next + 1))
      passed += count
    }
  }
  return keys
}

/** The rows of a tie that have nothing but their key, made from their counts. */
export function* repeatedSlices(key: number, counts: [number, number]): Generator<Slice> {
  const keys = new Float64Array(Math.min(SLICE_VALUES, Math.max(...counts))).fill(key)
  for (const [side, rows] of counts.entries()) {
    const classes = new Uint8Array(keys.length).fill(side)
    for (let start = 0; start < rows; start += keys.length) {
      const count = Math.min(keys.length, rows - start)
      yield { ...sliceRows({ keys, classes }, 0, count), negatives: side === 0 ? count : 0 }
    }
  }
}
