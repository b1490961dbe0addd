// Reads one range back out of a store's runs.

import type { Rows } from '../backend/backend.js'
import type { Disk, Run } from './arena.js'
import { allocateRows, sliceRows } from './rows.js'
import type { Stored } from './store.js'

const PIECE_ROWS = 1 << 16

/** Copies rows `start` to `end` of one of a run's columns to `target`, from index `at`. */
function readRun(
  disk: Disk,
  run: Run,
  column: number,
  start: number,
  end: number,
  target: Float64Array,
  at: number,
): void {
  if ('columns' in run) {
    target.set(run.columns[column].subarray(start, end), at)
  } else {
    const rows = run.offsets[run.offsets.length - 1]
    const position = run.position + 8 * (column * rows + start)
    disk.read(run.file, position, target.subarray(at, at + end - start))
  }
}

/** Returns the index after the last row that it copied. */
function loadSlot(
  disk: Disk,
  runs: Run[],
  column: number,
  slot: number,
  target: Float64Array,
  from: number,
): number {
  let at = from
  for (let run = 0; run < runs.length; run++) {
    const start = runs[run].offsets[slot]
    const end = runs[run].offsets[slot + 1]
    if (end > start) readRun(disk, runs[run], column, start, end, target, at)
    at += end - start
  }
  return at
}

/** Copies a whole range to `targets`, one for each stored field, negatives first. */
export function loadRange(
  disk: Disk,
  { runs }: Stored,
  range: number,
  targets: Float64Array[],
): void {
  for (let column = 0; column < targets.length; column++) {
    const negatives = loadSlot(disk, runs, column, 2 * range, targets[column], 0)
    loadSlot(disk, runs, column, 2 * range + 1, targets[column], negatives)
  }
}

/** A range of any size, a piece at a time. Each piece overwrites the one before. */
export function* piecesOf(disk: Disk, { runs, fields }: Stored, range: number): Generator<Rows> {
  const piece = allocateRows(fields, PIECE_ROWS)
  for (const run of runs) {
    const [first, firstPositive, last] = run.offsets.subarray(2 * range, 2 * range + 3)
    for (let start = first; start < last; start += PIECE_ROWS) {
      const end = Math.min(last, start + PIECE_ROWS)
      fields.forEach((field, column) => {
        readRun(disk, run, column, start, end, piece[field] as Float64Array, 0)
      })
      const negatives = Math.max(0, firstPositive - start)
      piece.classes.fill(0, 0, negatives).fill(1, negatives, end - start)
      yield sliceRows(piece, 0, end - start)
    }
  }
}

/** The scores at the given ascending places, counted through the range's runs in order. */
export function scoresAt(
  disk: Disk,
  { runs }: Stored,
  range: number,
  places: Float64Array,
): Float64Array {
  const scores = new Float64Array(places.length)
  let next = 0
  let passed = 0
  for (const run of runs) {
    const start = run.offsets[2 * range]
    const count = run.offsets[2 * range + 2] - start
    for (; places[next] < passed + count; next++) {
      const row = start + places[next] - passed
      readRun(disk, run, 0, row, row + 1, scores, next)
    }
    passed += count
  }
  return scores
}
