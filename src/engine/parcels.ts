// A parcel is a copy of stored rows, for sending between threads that share no memory.

import type { HeldColumn } from '../backend/study-kernels.js'
import type { Disk, HeldRun, Run } from './arena.js'
import type { Span } from './ranges.js'
import { widthOf } from './rows.js'
import { readSlot, sizeOf } from './slices.js'
import type { Stored } from './store.js'

export type Parcel = Record<'runs' | 'textRuns', HeldRun[]>

/** Returns a buffer of at least this many bytes. */
export type Lend = (bytes: number) => ArrayBuffer

export function copyOf<Values extends HeldColumn | Uint8Array>(values: Values, lend: Lend): Values {
  const Kind = values.constructor as Float64ArrayConstructor
  const copy = new Kind(lend(values.byteLength), 0, values.length)
  copy.set(values)
  return copy as Values
}

/** The span's rows as one run. */
function merged(
  disk: Disk,
  runs: readonly Run[],
  width: number,
  { start, end }: Span,
  lend: Lend,
): HeldRun[] {
  if (runs.length === 0) return []
  const offsets = new Uint32Array(runs[0].offsets.length)
  for (let slot = 2 * start; slot < 2 * end; slot++)
    offsets[slot + 1] = offsets[slot] + sizeOf(runs, slot)
  offsets.fill(offsets[2 * end], 2 * end)
  const columns = Array.from({ length: width }, (_, column) => {
    const values = new Float64Array(lend(8 * offsets[2 * end]), 0, offsets[2 * end])
    for (let slot = 2 * start; slot < 2 * end; slot++)
      readSlot(disk, runs, column, slot, 0, values.subarray(offsets[slot], offsets[slot + 1]))
    return values
  })
  return [{ offsets, columns }]
}

export function parcelOfSpan(disk: Disk, stored: Stored, span: Span, lend: Lend): Parcel {
  return {
    runs: merged(disk, stored.runs, widthOf(stored), span, lend),
    textRuns: merged(disk, stored.textRuns, 1, span, lend),
  }
}

/** Takes all the runs out of a store. */
export function takeParcel(disk: Disk, stored: Stored, lend: Lend): Parcel {
  const whole = { start: 0, end: stored.cuts.length + 1 }
  const taken = (runs: Run[], width: number) =>
    runs
      .splice(0)
      .flatMap((run) =>
        'columns' in run
          ? { ...run, columns: run.columns.map((column) => copyOf(column, lend)) }
          : merged(disk, [run], width, whole, lend),
      )
  return { runs: taken(stored.runs, widthOf(stored)), textRuns: taken(stored.textRuns, 1) }
}
