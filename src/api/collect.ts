// Gathers a streamed curve into arrays that own their memory.

import { Arena, type HeldRun } from '../engine/arena.js'
import { scratchSpace } from '../engine/space.js'
import type { Sweep } from '../engine/sweep.js'
import { rowsOf } from '../engine/tallies.js'
import { type Curve, type Stretch, thinned } from '../metrics/curves.js'
import type { Totals } from '../metrics/fold.js'

/** Below this many rows, copies are cheaper than the arena's slabs. */
const ARENA_ROWS = 1 << 16

export function collectCurve<Column extends string>(
  curve: Curve<Column>,
  sweep: Sweep,
  totals: Totals,
  maxPoints: number | undefined,
): Record<Column, Float64Array> {
  const whole = curve.trace(sweep, totals)
  const mustThin = maxPoints !== undefined && maxPoints <= rowsOf(sweep.total)
  // The length is known only at the end, so points wait in slabs, which beat fresh memory.
  const arena = rowsOf(sweep.total) > ARENA_ROWS ? new Arena(scratchSpace()) : undefined
  try {
    const kept: HeldRun<Float64Array>[] = []
    for (const { size, thresholds, tp, fp } of mustThin
      ? thinned(whole, totals, maxPoints)
      : whole) {
      const columns = [thresholds, tp, fp].map((values) =>
        arena ? values.subarray(0, size) : values.slice(0, size),
      )
      const offsets = Uint32Array.of(0, size)
      if (arena) arena.keep(kept, offsets, columns.length, (index) => columns[index])
      else kept.push({ offsets, columns })
    }
    const stretches = kept.map(({ columns: [thresholds, tp, fp] }) => ({
      size: tp.length,
      thresholds,
      tp,
      fp,
    }))
    return project(curve, stretches, totals)
  } finally {
    arena?.release()
  }
}

function project<Column extends string>(
  curve: Curve<Column>,
  stretches: Stretch[],
  totals: Totals,
) {
  const length = stretches.reduce((sum, { size }) => sum + size, 0)
  const columns = {} as Record<Column, Float64Array>
  for (const name of Object.keys(curve.columns) as Column[]) {
    const unwritten = name === 'thresholds' && curve.endsWithoutThreshold ? 1 : 0
    columns[name] = new Float64Array(length - unwritten)
    let start = 0
    for (const stretch of stretches) {
      const into = columns[name].subarray(start, start + stretch.size)
      curve.columns[name](stretch, totals, into)
      start += stretch.size
    }
  }
  return columns
}
