import type { BackendName } from '../../src/backend/backend.js'
import { lazyScanner } from '../../src/backend/choose-scanner.js'
import { RocsweepError } from '../../src/errors.js'
import { openTable } from '../../src/read/open.js'
import type { Source } from '../../src/read/source.js'
import { type FormatOptions, type ReadContext, RowFault } from '../../src/read/table.js'

export const scanners = { wasm: lazyScanner('wasm'), js: lazyScanner('js') }

export const bytesOf = (content: string | Uint8Array) =>
  typeof content === 'string' ? new TextEncoder().encode(content) : content

/** A pipe that gives at most `step` bytes at a time. */
export function pipeOf(content: string | Uint8Array, step = Infinity): Source {
  let rest = bytesOf(content)
  return {
    name: 'input',
    async read(into) {
      const part = rest.subarray(0, Math.min(step, into.length))
      into.set(part)
      rest = rest.subarray(part.length)
      return part.length
    },
  }
}

export interface Reading extends FormatOptions {
  label?: string
  score?: string
  element?: number
  backend?: BackendName
  memory?: number
  step?: number
}

export function contextOf({
  label,
  score,
  backend = 'wasm',
  memory = 2 ** 30,
  ...options
}: Reading): ReadContext {
  return {
    options,
    named: [label, score].filter((name) => name !== undefined),
    memory,
    scanner: scanners[backend],
    allocate: (length) => new Uint8Array(length),
  }
}

/** Two columns of a file, or its refusal as `error`. Any other exception is a crash, and is thrown. */
export async function readColumns(content: string | Uint8Array, reading: Reading = {}) {
  const labels: (string | null)[] = []
  const scores: number[] = []
  try {
    const table = await openTable(pipeOf(content, reading.step), contextOf(reading))
    const { columns } = table
    const [label, score] = [reading.label ?? 'label', reading.score ?? 'score'].map((name) =>
      columns.indexOf(name),
    )
    if (label < 0 || score < 0) return { columns }
    const needed = [{ index: label }, { index: score, element: reading.element }]
    let place = table.first
    for await (const piece of table.pieces(needed)) {
      const batch = await piece.load()
      try {
        for (const number of batch.numbers(needed[1])) scores.push(number)
        const { codes, values } = batch.texts(needed[0])
        for (let row = 0; row < batch.rows; row++) labels.push(values[codes[row]])
        if (batch.fault) throw batch.fault
      } catch (error) {
        if (!(error instanceof RowFault)) throw error
        return {
          code: error.code,
          error: `${table.unit} ${place + batch.offsetOf(error.row)}: ${error.message}`,
        }
      }
      place += batch.span
      piece.release?.()
    }
    return { columns, labels, scores }
  } catch (error) {
    if (!(error instanceof RocsweepError)) throw error
    const { code, message } = error as RocsweepError
    return { code, error: message }
  }
}
