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

/** What an error is about, where that is known. */
export interface ErrorDetails {
  file?: string
  /** Text files count lines, and other files rows. Both start at 1. */
  line?: number
  row?: number
  column?: string
  /** The options that the remedy names, in camel case. */
  options?: readonly string[]
}

/** The one error that rocsweep throws. Its message gives the place, the cause and the remedy. */
export class RocsweepError extends Error implements ErrorDetails {
  override readonly name = 'RocsweepError'
  readonly code: ErrorCode
  declare readonly file?: string
  declare readonly line?: number
  declare readonly row?: number
  declare readonly column?: string
  declare readonly options?: readonly string[]

  constructor(
    code: ErrorCode,
    message: string,
    { cause, ...details }: ErrorDetails & { cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause })
    this.code = code
    Object.assign(this, details)
  }

  /** Each entry point bundles its own copy of this class, and `instanceof` accepts them all. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'RocsweepError'
  }
}

/** Runs `action`, and adds to its error the details that only the caller knows. */
export function withDetails<Result>(details: ErrorDetails, action: () => Result): Result {
  try {
    return action()
  } catch (error) {
    throw error instanceof RocsweepError ? Object.assign(error, details) : error
  }
}
