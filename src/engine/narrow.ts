// New memory costs several times what used memory does, so a column is held in as few bytes as it can be.

import type { Backend } from '../backend/backend.js'
import type { HeldColumn } from '../backend/study-kernels.js'

/** In fewer rows, the test costs more than it saves. */
const LEAST_ROWS = 1 << 12

const areWholes = (column: Float64Array) => column.every((value) => Object.is(value >>> 0, value))

/** Of a column that the backend has just partitioned or placed. The result may last only until the next. */
export function narrowedColumn({ study }: Backend, column: Float64Array): HeldColumn {
  if (column.length < LEAST_ROWS) return column
  if (study) return study.narrow(column)
  if (!areWholes(column))
    return column.every((value) => Math.fround(value) === value) ? new Float32Array(column) : column
  return column.every((value) => value < 2 ** 16)
    ? new Uint16Array(column)
    : new Uint32Array(column)
}
