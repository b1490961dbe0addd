// The readers' errors.

import { type ErrorCode, type ErrorDetails, RocsweepError } from '../errors.js'
import { grouped, printable } from '../text.js'
import { MAX_COLUMNS } from './limits.js'
import type { Batch, RowFault } from './table.js'

/** What a decoder finds wrong. Its caller adds the file and the place. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    problem: string,
    /** `position` is how far into a text the parser had come. */
    readonly details: Pick<ErrorDetails, 'options'> & { position?: number } = {},
  ) {
    super(problem)
  }
}

export interface Details extends ErrorDetails {
  /** Where the message says the fault is, if that is not just the line or the row. */
  place?: string
  cause?: unknown
}

export function fileError(code: ErrorCode, file: string, problem: string, details: Details = {}) {
  const { line, row } = details
  const { place = line ? `line ${line}` : row && `row ${row}`, ...fields } = details
  const message = `${printable(file)}${place ? `, ${place}` : ''}: ${problem}`
  return new RocsweepError(code, message, { file, ...fields })
}

export function checkColumnCount(count: number, file: string): void {
  if (count <= MAX_COLUMNS) return
  const problem = `there are more than ${grouped(MAX_COLUMNS)} columns. Keep one row for each prediction, and only the columns that you need.`
  throw fileError('LIMIT_EXCEEDED', file, problem)
}

/**
 * Signals that a short cut has failed, so that the caller reads the file again in order. It is an
 * error so that it can pass between threads. No user sees it.
 */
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
