import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { fill } from '../../src/read/source.js'
import { seekable } from '../../src/read/whole.js'
import { membersOf } from '../../src/read/zip.js'
import { bytesOf, contextOf, pipeOf, readColumns } from '../support/tables.js'

test('many members, and one many times over, can be half read at once', async () => {
  const content = new Uint8Array(1 << 20).fill(7)
  const bytes = zipSync({ a: [content, { level: 0 }], b: content })
  const members = await membersOf(await seekable(pipeOf(bytes), contextOf({}), 'an archive'))
  for (let round = 0; round < 100; round++) {
    const head = new Uint8Array(2)
    await fill(await members[round % 2].open(), head)
    expect([...head]).toEqual([7, 7])
  }
})

test('a member may have any path', async () => {
  const bytes = zipSync({ '../a.csv': bytesOf('label,score\n1,0.5\n') })
  expect((await readColumns(bytes)).scores).toEqual([0.5])
})
