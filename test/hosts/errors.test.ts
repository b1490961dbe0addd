// An error says in its fields what it is about, so that no program has to read its message.

import { MessageChannel, Worker } from 'node:worker_threads'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as built from '../../dist/node.js'
import { RocsweepError } from '../../src/errors.js'
import { Channel, serve } from '../../src/hosts/channel.js'
import { evaluate } from '../../src/index.js'
import { evaluateFile, type FileOptions } from '../../src/node.js'
import { errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'

const { folder, write } = workspace()

/** All the fields that an error has, so that a stray one shows too. */
function fieldsOf(error: unknown) {
  expect(error).toBeInstanceOf(RocsweepError)
  const { code, file, line, row, column, options } = error as RocsweepError
  return { code, file, line, row, column, options }
}

const HEAD = 'label,score,w\n0,0.1,1\n'

test.each<[string, string, FileOptions, object]>([
  [
    'a word for a score',
    `${HEAD}\n1,high,1\n`,
    {},
    { code: 'INVALID_NUMBER', line: 4, column: 'score', options: ['missing'] },
  ],
  [
    'a missing score',
    `${HEAD}1,,1\n`,
    {},
    { code: 'MISSING_VALUE', line: 3, column: 'score', options: ['dropMissing'] },
  ],
  [
    'a negative weight',
    `${HEAD}1,0.2,-1\n`,
    { weight: 'w' },
    { code: 'INVALID_WEIGHT', line: 3, column: 'w' },
  ],
  [
    'a third class',
    `${HEAD}1,0.2,1\n2,0.3,1\n`,
    {},
    { code: 'TOO_MANY_CLASSES', line: 4, column: 'label' },
  ],
  [
    'classes with no known positive',
    'label,score\ncat,1\ndog,2\n',
    {},
    { code: 'POSITIVE_REQUIRED', column: 'label', options: ['positive'] },
  ],
  [
    'an unknown column',
    HEAD,
    { by: 'region' },
    { code: 'UNKNOWN_COLUMN', column: 'region', options: ['by'] },
  ],
  ['a row that is too long', `${HEAD}1,0.2,1,1\n`, {}, { code: 'MALFORMED_FILE', line: 3 }],
  ['a file without rows', 'label,score\n', {}, { code: 'EMPTY_INPUT' }],
])('%s names its file and place', async (_, text, options, fields) => {
  const file = write('rows.csv', text)
  expect(fieldsOf(await evaluateFile(file, options).catch((error) => error))).toEqual({
    file,
    ...fields,
  })
})

test('a file that has no lines counts rows', async () => {
  const file = write('rows.json', '[{"label":0,"score":0.1},{"label":1,"score":null}]')
  expect(fieldsOf(await evaluateFile(file).catch((error) => error))).toEqual({
    code: 'MISSING_VALUE',
    file,
    row: 2,
    column: 'score',
    options: ['dropMissing'],
  })
})

test('among parts and training rows, the file is the one at fault', async () => {
  const good = write('parts/a.csv', `${HEAD}1,0.2,1\n`)
  const file = write('parts/b.csv', `${HEAD}1,high,1\n`)
  for (const study of [
    () => evaluateFile(`${folder}/parts`),
    () => evaluateFile(good, { train: file }),
  ])
    expect(await study().catch(fieldsOf)).toEqual({
      code: 'INVALID_NUMBER',
      file,
      line: 3,
      column: 'score',
      options: ['missing'],
    })
})

test('a file that cannot be opened is named', async () => {
  const file = `${folder}/absent.csv`
  expect(await evaluateFile(file).catch(fieldsOf)).toEqual({ code: 'IO_ERROR', file })
})

test.each([
  [{ level: 2, ci: 'delong' }, ['level']],
  [{ stratified: true }, ['stratified', 'ci']],
] as const)(
  'the refused options %j are named, for arrays and for files',
  async (options, names) => {
    const expected = { code: 'INVALID_OPTION', options: names }
    expect(fieldsOf(errorOf(() => evaluate([0, 1], [0, 1], options)))).toEqual(expected)
    expect(await evaluateFile(write('rows.csv', HEAD), options).catch(fieldsOf)).toEqual(expected)
  },
)

test('a fault that a worker thread finds has its place in the whole file', async () => {
  const emit = vi.spyOn(Worker.prototype, 'emit')
  onTestFinished(() => emit.mockRestore())
  // With this many rows to go, the second piece waits for the worker.
  const rows = (count: number) => '0,1\n1,2\n'.repeat(count / 2)
  const file = write('long.csv', `label,score\n${rows(300_000)}1,\n${rows(3_000_000)}`)
  expect(await built.evaluateFile(file, { threads: 2 }).catch(fieldsOf)).toEqual({
    code: 'MISSING_VALUE',
    file,
    line: 300_002,
    column: 'score',
    options: ['dropMissing'],
  })
  const replies = emit.mock.calls.flatMap(([event, reply]) => (event === 'message' ? [reply] : []))
  expect(replies.some(({ result }) => result?.[0]?.fault)).toBe(true)
})

test('an error that is thrown on another thread keeps all its fields', async () => {
  const details = { file: 'rows.parquet', row: 7, column: 'score', options: ['memory'] }
  const services = {
    fail() {
      throw new RocsweepError('LIMIT_EXCEEDED', 'Too large.', details)
    },
  }
  const { port1: near, port2: far } = new MessageChannel()
  onTestFinished(() => near.close())
  const channel = new Channel<typeof services>((request) => near.postMessage(request), Error)
  near.on('message', (reply) => channel.receive(reply))
  far.on(
    'message',
    serve(services, (reply) => far.postMessage(reply)),
  )
  expect(await channel.ask('fail').catch(fieldsOf)).toEqual({ code: 'LIMIT_EXCEEDED', ...details })
})
