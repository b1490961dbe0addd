import { cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { add, delta, READ, REFUSED, within } from '../support/table-logs.js'

const { folder, write } = workspace()
const FIXTURES = 'test/fixtures/faults'

function written(name, files) {
  for (const [path, content] of Object.entries(within(name, files))) write(path, content)
  return join(folder, name)
}

async function figuresOf(paths) {
  const { rows, models, warnings } = await evaluateFile(paths)
  return [rows, models[0].rocAuc, warnings.filter((warning) => /table/.test(warning))]
}

test.each(READ)('%s is read as its log says, with no warning', async (name, files) => {
  expect(await figuresOf(written(name, files))).toEqual([2, 1, []])
})

test.each(REFUSED)('%s is refused, with the cause and the remedy', async (name, [files, cause]) => {
  const table = written(name, files)
  const { message, file } = await evaluateFile(table).catch((error) => error)
  expect(message).toMatch(cause)
  expect(message).toMatch(/export it as Parquet\.$/)
  expect(file).toBe(table)
})

test('a stream whose log is an empty folder is refused', async () => {
  const table = written('empty-log', { 'a.csv': 'label,score\n0,0.1\n1,0.9\n' })
  mkdirSync(join(table, '_spark_metadata'))
  await expect(evaluateFile(table)).rejects.toThrow('nothing has been committed')
})

test("a table in doubt is refused beside another's files", async () => {
  const tables = [written('sound', delta()), written('unsound', delta(add('gone.csv')))]
  await expect(evaluateFile(tables)).rejects.toThrow('gone.csv')
})

test("a shell's pattern gives only the listed files, and a lone file has a warning unless listed", async () => {
  const [listed, stale] = ['a b.csv', 'old.csv'].map((name) => join(written('t', delta()), name))
  expect(await figuresOf([listed, stale])).toEqual([2, 1, []])
  expect(await figuresOf(listed)).toEqual([2, 1, []])
  expect(await figuresOf(stale)).toEqual([2, 0, [expect.stringMatching(/read alone.*Delta/)]])
})

test("delta-rs's overwritten table has its current rows, through a link too", async () => {
  symlinkSync(join(process.cwd(), FIXTURES, 'delta/day=1'), join(folder, 'link'), 'junction')
  for (const path of [`${FIXTURES}/delta`, `${FIXTURES}/delta/day=1`, join(folder, 'link')])
    expect((await evaluateFile(path)).rows).toBe(10)
})

test("PyIceberg's overwritten table is read once its replaced file is gone", async () => {
  const table = join(folder, 'overwritten')
  cpSync(`${FIXTURES}/iceberg`, table, { recursive: true })
  await expect(evaluateFile(join(table, 'data'))).rejects.toThrow('replaced')
  rmSync(join(table, 'data/00000-0-95b50439-51a7-4680-88f6-b8ec86a82a69.parquet'))
  expect((await evaluateFile(table)).rows).toBe(10)
})

test.each(['metadata', 'metadata/model.metadata.json', 'metadata/2024-05-01.metadata.json'])(
  'a file called %s makes no table of its neighbours',
  async (name) => {
    const files = { [name]: '{}', 'out/a.csv': 'label,score\n0,0.1\n1,0.9\n' }
    expect(await figuresOf(join(written(`plain-${name.length}`, files), 'out'))).toEqual([2, 1, []])
  },
)
