// The layout of a spill file, in which several runs are merged into one.

import type { HeldRun } from './arena.js'

export function spilledOffsets(runs: readonly HeldRun[]): Float64Array {
  return Float64Array.from(runs[0].offsets, (_, slot) =>
    runs.reduce((sum, run) => sum + run.offsets[slot], 0),
  )
}

/** Yields the runs' values column by column, then slot by slot. Each block overwrites the last. */
export function* spilledBlocks(
  runs: readonly HeldRun[],
  buffer: Float64Array,
): Generator<Float64Array> {
  let filled = 0
  for (const column of runs[0].columns.keys()) {
    for (let slot = 0; slot + 1 < runs[0].offsets.length; slot++) {
      for (const { offsets, columns } of runs) {
        for (let row = offsets[slot]; row < offsets[slot + 1]; ) {
          const count = Math.min(offsets[slot + 1] - row, buffer.length - filled)
          buffer.set(columns[column].subarray(row, row + count), filled)
          row += count
          filled = (filled + count) % buffer.length
          if (filled === 0) yield buffer
        }
      }
    }
  }
  if (filled > 0) yield buffer.subarray(0, filled)
}
