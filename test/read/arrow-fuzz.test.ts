import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { RocsweepError } from '../../src/errors.js'
import { openTable } from '../../src/read/open.js'
import { RowFault } from '../../src/read/table.js'
import { contextOf, fileOf, mutated, seeded } from '../support/binary.js'

const FILES = ['keys.arrows', 'binary.arrows', 'structs.arrows', 'odd.arrows', 'records.npy']

const RUNS = Number(process.env.FUZZ_RUNS ?? 200)

/** How many rows one column has, or undefined where it is refused with a clear error. */
async function rowsIn(bytes: Uint8Array, choose: (columns: number) => number) {
  try {
    const { columns, fields = [], pieces } = await openTable(fileOf(bytes), contextOf())
    if (columns.length === 0) return undefined
    const column = { index: choose(columns.length + fields.length) }
    let rows = 0
    for await (const piece of pieces([column])) {
      const batch = await piece.load()
      batch.texts(column)
      rows += batch.rows
    }
    return rows
  } catch (error) {
    if (!(error instanceof RowFault))
      expect(error, (error as Error).stack).toBeInstanceOf(RocsweepError)
    return undefined
  }
}

test.each(FILES)('%s gives its keys or a clear error when mutated', async (name) => {
  const bytes = new Uint8Array(readFileSync(new URL(`../fixtures/types/${name}`, import.meta.url)))
  const random = seeded(3)
  const outcomes = []
  for (let run = 0; run < RUNS; run++) outcomes.push(await rowsIn(mutated(bytes, random), random))
  // Some changes fall on values, padding or another column, and so leave the column readable.
  expect(outcomes.filter((rows) => rows > 0).length).toBeGreaterThan(RUNS / 20)
  expect(outcomes).toContain(undefined)
})
