import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openTable } from '../../src/read/open.js'
import { contextOf, pipeOf, type Reading } from '../support/tables.js'

const fixture = (name: string) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url))

async function read(content: string | Uint8Array, reading: Reading): Promise<void> {
  const table = await openTable(pipeOf(content), contextOf(reading))
  for await (const { load } of table.pieces([{ index: 1 }])) (await load()).numbers({ index: 1 })
}

const SMALL = { memory: 100 }

test.each<[string, string | Uint8Array, Reading, object]>([
  ['a doubtful header', '0,1\n1,0.5\n0,0.25\n', {}, { line: 1, options: ['header'] }],
  ['spaces', 'a b\n1 234\n2 345\n', {}, { line: 1, options: ['delimiter'] }],
  ['JSON below a comment', '# a\n{"a":1}\n', {}, { line: 1, options: ['skip'] }],
  ['broken JSON', '[\n{"a":1},\n{"a":}]', {}, { line: 3 }],
  ['an odd row of JSON', '[{"a":1},2]', {}, { row: 2 }],
  ['a large document', `[${'1,'.repeat(99)}1]`, SMALL, { options: ['memory'] }],
  ['Arrow held whole', fixture('binary/made/lz4.arrow'), SMALL, { options: ['memory'] }],
  ['Arrow metadata', fixture('binary/made/plain.arrows'), SMALL, { options: ['memory'] }],
  ['an absent sheet', fixture('faults/chartsheet.xlsx'), { sheet: 'x' }, { options: ['sheet'] }],
])('the error for %s has typed fields', async (_, content, reading, fields) => {
  await expect(read(content, reading)).rejects.toMatchObject({ file: 'input', ...fields })
})

test.each([
  ['1,234', 'decimal'],
  ['0,25', 'decimal'],
  ['unknown', 'missing'],
])('the fault for %s names the option %s', async (cell, option) => {
  const text = `label;score\n0;0.5\n1;0.75\n1;${cell}\n`
  await expect(read(text, {})).rejects.toMatchObject({ row: 2, options: [option] })
})
