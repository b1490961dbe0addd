import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { RocsweepError } from '../../src/errors.js'
import { openTable } from '../../src/read/open.js'
import { RowFault } from '../../src/read/table.js'
import { contextOf, fileOf, mutated, seeded } from '../support/binary.js'

const FILES = ['keys.arrows', 'binary.arrows', 'structs.arrows', 'odd.arrows', 'records.npy']

test.each(FILES)('%s gives its keys or a clear error when mutated', async (name) => {
  const bytes = new Uint8Array(readFileSync(new URL(`../fixtures/types/${name}`, import.meta.url)))
  const random = seeded(3)
  for (let run = 0; run < Number(process.env.FUZZ_RUNS ?? 200); run++) {
    try {
      const {
        columns,
        fields = [],
        pieces,
      } = await openTable(fileOf(mutated(bytes, random)), contextOf())
      if (columns.length === 0) continue
      const column = { index: random(columns.length + fields.length) }
      for await (const piece of pieces([column])) (await piece.load()).texts(column)
    } catch (error) {
      if (!(error instanceof RowFault))
        expect(error, (error as Error).stack).toBeInstanceOf(RocsweepError)
    }
  }
})
