// Reads the binary fixtures as a file or a pipe would give them, whole or damaged.

import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect } from 'vitest'
import { lazyScanner } from '../../src/backend/choose-scanner.js'
import { openTable } from '../../src/read/open.js'
import type { Source } from '../../src/read/source.js'
import type { Batch, ColumnRef, ReadContext } from '../../src/read/table.js'

export const pathOf = (name: string) =>
  fileURLToPath(new URL(`../fixtures/binary/${name}`, import.meta.url))
export const made = (name: string) => new Uint8Array(readFileSync(pathOf(`made/${name}`)))
export const json = (name: string) => JSON.parse(readFileSync(pathOf(name), 'utf8'))
export const expected: {
  columns: Record<string, unknown[]>
  compressed: { length: number; crc: number }
} = json('made/expected.json')

const VECTORS = ['list', 'pair', 'spark']
const TEXTS = ['bool', 'id', 'text', 'category', 'day', 'yes', 'wörd', 'bytes']

export function pipeOf(bytes: Uint8Array): Source {
  let position = 0
  return {
    name: 'input',
    async read(into) {
      const part = bytes.subarray(position, position + Math.min(into.length, 1021))
      into.set(part)
      position += part.length
      return part.length
    },
  }
}

export const fileOf = (bytes: Uint8Array): Source => ({
  ...pipeOf(bytes),
  size: bytes.length,
  slice: async (start, end) => bytes.slice(start, end),
})

export const contextOf = (memory = 1 << 26): ReadContext => ({
  options: {},
  named: [],
  memory,
  scanner: lazyScanner(),
  allocate: (length) => new Uint8Array(length),
})

export function textsOf(batch: Batch, column: ColumnRef) {
  const { codes, values } = batch.texts(column)
  return Array.from(codes, (code) => values[code])
}

export const numbersOf = (batch: Batch, column: ColumnRef) =>
  Array.from(batch.numbers(column), (number) => (Number.isNaN(number) ? null : number))

/** The named columns, or else all that have expected values. Of a vector, element 1. */
export async function read(source: Source, names?: string[], memory?: number) {
  const table = await openTable(source, contextOf(memory))
  const wanted = (names ?? Object.keys(expected.columns))
    .map((name) => ({
      name,
      index: table.columns.indexOf(name),
      element: VECTORS.includes(name) ? 1 : undefined,
    }))
    .filter(({ index }) => index >= 0)
  const columns: Record<string, unknown[]> = Object.fromEntries(
    wanted.map(({ name }) => [name, []]),
  )
  let batches = 0
  for await (const piece of wanted.length > 0 ? table.pieces(wanted) : []) {
    const batch = await piece.load()
    batches++
    for (const column of wanted) {
      const values = (TEXTS.includes(column.name) ? textsOf : numbersOf)(batch, column)
      expect(values.length).toBe(batch.rows)
      columns[column.name] = columns[column.name].concat(values)
    }
    piece.release?.()
  }
  return { columns, batches, rows: table.rows }
}

export function seeded(seed: number): (limit: number) => number {
  let state = seed
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
}

export function mutated(bytes: Uint8Array, random: (limit: number) => number): Uint8Array {
  const copy = bytes.slice()
  for (let left = 1 + random(3); left > 0; left--)
    copy[random(copy.length)] = [0, 127, 255, random(256)][random(4)]
  return copy
}

export const refusal = (code: string, message: RegExp) => ({
  code,
  message: expect.stringMatching(message),
})
