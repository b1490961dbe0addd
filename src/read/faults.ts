// The readers' errors.

import { type ErrorCode, RocsweepError } from '../errors.js'
import { grouped, printable } from '../text.js'
import { MAX_COLUMNS } from './limits.js'
import type { Batch, RowFault } from './table.js'

/** What a decoder finds wrong. Its caller adds the file and the place. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    problem: string,
    /** How far into a text the parser had come. */
    readonly position = 0,
  ) {
    super(problem)
  }
}

/** `place` is a line, a row or a byte, where one is known. */
export function fileError(
  code: ErrorCode,
  file: string,
  problem: string,
  place?: string,
): RocsweepError {
  return new RocsweepError(code, `${printable(file)}${place ? `, ${place}` : ''}: ${problem}`)
}

export function checkColumnCount(count: number, file: string): void {
  if (count <= MAX_COLUMNS) return
  const problem = `there are more than ${grouped(MAX_COLUMNS)} columns. Keep one row for each prediction, and only the columns that you need.`
  throw fileError('LIMIT_EXCEEDED', file, problem)
}

/** For a short cut that has failed. It passes between threads as any error does, and no user sees it. */
export function wrongGuess(): RocsweepError {
  const error = new RocsweepError('MALFORMED_FILE', 'The file must be read from start to end.')
  return Object.assign(error, { isWrongGuess: true })
}

export function isWrongGuess(error: unknown): boolean {
  return error instanceof RocsweepError && 'isWrongGuess' in error
}

/** A batch without rows, which ends the reading. */
export function failedBatch(fault: RowFault): Batch {
  return {
    rows: 0,
    span: 0,
    offsetOf: () => 0,
    numbers: () => new Float64Array(0),
    texts: () => ({ codes: [], values: [] }),
    fault,
  }
}
