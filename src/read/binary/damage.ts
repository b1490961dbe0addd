// How the binary readers fail. Decoders say what is wrong, and their callers add the file and
// place.

import { spell } from '../../option-names.js'
import { grouped, quoted } from '../../text.js'
import { type Details, fileError, Refusal } from '../faults.js'
import { MAX_BYTES, MAX_COLUMNS, MAX_NESTING } from '../limits.js'

export function damage(problem: string): Error {
  const remedy = 'The file is damaged or incomplete. Copy or write it again.'
  return new Refusal('MALFORMED_FILE', `${problem}. ${remedy}`)
}

export function ensure(condition: unknown, problem: string): asserts condition {
  if (!condition) throw damage(problem)
}

/** Runs a library call, and reports whatever it throws as damage to the file. */
export function fromLibrary<Result>(problem: string, call: () => Result): Result {
  try {
    return call()
  } catch (cause) {
    throw cause instanceof Refusal ? cause : Object.assign(damage(problem), { cause })
  }
}

/** For what is well formed, but not read here. */
export function unsupported(what: string, remedy: string): Error {
  return new Refusal('MALFORMED_FILE', `${what} cannot be read. ${remedy}`)
}

/** `field` names one inside the column that can be read. */
export function unsupportedColumn(field?: string): Error {
  const remedy = field
    ? `Choose a field of it, such as ${quoted(field)}.`
    : 'Choose a column of numbers, booleans, text, or vectors of these.'
  return unsupported('this type of column', remedy)
}

export function overLimit(problem: string, options?: string[]): Error {
  return new Refusal('LIMIT_EXCEEDED', problem, { options })
}

export function ensureRoom(bytes: number, memory: number, what: string, remedy: string): void {
  const limit = Math.floor(Math.min(memory, MAX_BYTES))
  if (bytes <= limit) return
  const raise =
    bytes <= MAX_BYTES ? `Raise ${spell('memory')}, or` : 'More memory will not help, so'
  throw overLimit(
    `${what} needs ${grouped(Math.ceil(bytes))} bytes, and the limit is ${grouped(limit)}. ${raise} ${remedy}.`,
    bytes <= MAX_BYTES ? ['memory'] : [],
  )
}

export function ensureShape(columns: number, nesting: number): void {
  if (columns <= MAX_COLUMNS && nesting <= MAX_NESTING) return
  throw overLimit(
    `there are more than ${grouped(MAX_COLUMNS)} columns, or ${MAX_NESTING} levels of nesting. Write only the columns that you need.`,
  )
}

export const columnPlace = (place: string, column: string) => ({
  place: `${place}, column ${quoted(column)}`,
  column,
})

/** Runs a decoder. A RangeError is a DataView's report that the bytes ended early. */
export async function located<Result>(
  file: string,
  place: string | Details,
  decode: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await decode()
  } catch (cause) {
    const error = cause instanceof RangeError ? damage('a length or offset is out of range') : cause
    if (!(error instanceof Refusal)) throw error
    const where = typeof place === 'string' ? { place } : place
    throw fileError(error.code, file, error.message, { ...where, ...error.details, cause })
  }
}
