/** What went wrong, for programs to act on. Codes are stable; the wording of messages is not. */
export type ErrorCode =
  | 'INVALID_OPTION'
  | 'INVALID_INPUT'
  | 'LENGTH_MISMATCH'
  | 'EMPTY_INPUT'
  | 'MISSING_VALUE'
  | 'INVALID_NUMBER'
  | 'INVALID_WEIGHT'
  | 'POSITIVE_REQUIRED'
  | 'POSITIVE_NOT_FOUND'
  | 'TOO_MANY_CLASSES'
  | 'UNKNOWN_COLUMN'
  | 'MALFORMED_FILE'
  | 'LIMIT_EXCEEDED'
  | 'IO_ERROR'
  | 'BACKEND_UNAVAILABLE'
  | 'WORKER_FAILED'

/** The one error that rocsweep throws. Its message gives the place, the cause and the remedy. */
export class RocsweepError extends Error {
  override readonly name = 'RocsweepError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options)
    this.code = code
  }

  /** Each entry point bundles its own copy of this class, and `instanceof` accepts them all. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'RocsweepError'
  }
}
