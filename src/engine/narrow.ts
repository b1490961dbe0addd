// Stores a column in the narrowest type that keeps its values, since fresh memory is slow to touch.

import type { Backend } from '../backend/backend.js'
import type { HeldColumn } from '../backend/study-kernels.js'

/** In fewer rows, the test costs more than it saves. */
const LEAST_ROWS = 1 << 12

const areWholes = (column: Float64Array) => column.every((value) => Object.is(value >>> 0, value))

/**
 * `column` must be what the backend just partitioned or placed. The next call may overwrite the
 * result.
 */
export function narrowedColumn({ study }: Backend, column: Float64Array): HeldColumn {
  if (column.length < LEAST_ROWS) return column
  if (study) return study.narrow(column)
  if (!areWholes(column))
    return column.every((value) => Math.fround(value) === value) ? new Float32Array(column) : column
  return column.every((value) => value < 2 ** 16)
    ? new Uint16Array(column)
    : new Uint32Array(column)
}
