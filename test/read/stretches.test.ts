// A large plain file is cut without being read. It must give what a pipe gives, which is read in order.
import { readFileSync, renameSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { openFile } from '../../src/hosts/node/file-source.js'
import { loadJob } from '../../src/hosts/node/load-job.js'
import { openTable } from '../../src/read/open.js'
import { pathOf } from '../support/binary.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { contextOf, readColumns, scanners } from '../support/tables.js'

const { write, report, refusal } = workspace()
const CHUNK = 1 << 20
const HEADER = 'note,label,score\n'
const PLAIN_ROWS = Array.from(
  { length: 400_000 },
  (_, row) => `n,${+(noise(row + 0.5) < 0.3)},${noise(row).toFixed(11)}\n`,
).join('')

/** Whole rows, of exactly this many bytes. */
function rowsOf(bytes, ending = '\n') {
  const rows = PLAIN_ROWS.slice(0, bytes).replaceAll('\n', ending)
  const width = 17 + ending.length
  return 'x'.repeat(bytes % width) + rows.slice(0, bytes - (bytes % width))
}

/** The spans of a file's batches, and whether it was cut by guessing. */
async function cutsOf(path, mayGuess) {
  const source = openFile(path)
  const table = await openTable(source, { ...contextOf({}), mayGuess })
  const spans = []
  const formats = new Set()
  for await (const piece of table.pieces([{ index: 1 }, { index: 2 }])) {
    const batch = await piece.load()
    expect(batch.fault).toBeUndefined()
    spans.push([batch.span, batch.rows, batch.numbers({ index: 2 })[batch.rows - 1]])
    formats.add(piece.job.format)
  }
  source.close()
  return { spans, formats: [...formats] }
}

test('the guessed cuts are those of a reading in order', async () => {
  const files = fc.record({
    start: fc.constantFrom('', '\ufeff', '# made today\n\n'),
    isQuoted: fc.boolean(),
    ending: fc.constantFrom('\n', '\r\n', '\r'),
    // The first row to end past a chunk does so by this much.
    overhang: fc.integer({ min: -2, max: 2 }),
    rest: fc.constantFrom(40, CHUNK - 1, CHUNK, CHUNK + 1),
    wide: fc.constantFrom(0, 5000, 300_000),
    isEnded: fc.boolean(),
  })
  const property = fc.asyncProperty(
    files,
    async ({ start, isQuoted, ending, overhang, rest, wide, isEnded }) => {
      const last = `${'w'.repeat(wide)},1,0.5${ending}`
      const body = rowsOf(CHUNK + overhang - last.length, ending) + last + rowsOf(rest, ending)
      // Of the same length.
      const rows = isQuoted ? body.replace(/(?<=\s)n,(\d),0\.\d\d\d/g, '"n,",$1,0.') : body
      const path = write('cut.csv', start + HEADER + (isEnded ? rows : rows.trimEnd()))
      const { spans } = await cutsOf(path, false)
      expect(await cutsOf(path, true)).toEqual({ spans, formats: ['stretch'] })
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 24 })
})

test.each([
  ['a line break inside quotes', `${HEADER}"a\nb",1,0.5\n${PLAIN_ROWS}`],
  ['spaces between fields', (HEADER + PLAIN_ROWS).replaceAll(',', '  ')],
])('a file that starts with %s is read in order', async (_, text) => {
  expect((await cutsOf(write('ordered.csv', text), true)).formats).toEqual(['delimited'])
})

describe('on one thread or three, a file gives what a pipe gives', () => {
  // Far enough in for a helper to have started.
  const before = HEADER + PLAIN_ROWS.repeat(3)
  const THREADS = ['1', '3']

  test.each([
    [
      'a quoted value that looks like rows, and spans whole chunks',
      `"\n${rowsOf(3 * CHUNK)}",1,0.5\n`,
    ],
    ['many short values with line breaks', '"a\nn,1,0.9\nb",0,0.25\n'.repeat(200_000)],
    ['quotes without line breaks', '"a, b",1,0.75\n'.repeat(200_000)],
    ['a record longer than a chunk', `${'w'.repeat(2 * CHUNK)},1,0.5\n`],
  ])('after a plain start and %s', (_, middle) => {
    const text = before + middle + rowsOf(2 * CHUNK)
    const [path, expected] = [write('late.csv', text), report(['-'], text)]
    for (const threads of THREADS) expect(report([path, '--threads', threads])).toEqual(expected)
  })

  test.each([
    ['a quote that is not closed', '"a,1,0.5\n', 'a quote opens here'],
    ['a ragged row', 'n,1\n', 'found 2 fields'],
    ['a third label', 'n,7,0.5\n', '"7"'],
  ])('for %s', (_, flaw, cause) => {
    const text = `${before}${flaw}${rowsOf(2 * CHUNK)}n,1,oops\n`
    const path = write('flawed.csv', text)
    const expected = refusal(['-'], text).replace('standard input', path)
    expect(expected).toContain('flawed.csv, line 1200002')
    expect(expected).toContain(cause)
    for (const threads of THREADS) expect(refusal([path, '--threads', threads])).toBe(expected)
  })
})

test('JSON Lines is cut in the same way, and a fault keeps its line', async () => {
  const lines = '{"id": "a", "label": 1, "score": 0.5}\n'.repeat(60_000)
  const path = write('cut.jsonl', lines)
  const { spans } = await cutsOf(path, false)
  expect(await cutsOf(path, true)).toEqual({ spans, formats: ['stretch'] })
  const flawed = write('flawed.jsonl', `${lines}{"id": a}\n${lines}`)
  expect(refusal([flawed, '--threads', '3'])).toContain('line 60001: this is not valid JSON')
})

test('a file that is replaced meanwhile is not mixed with the other', async () => {
  const built = await import('../../dist/node.js')
  const path = write('replaced.csv', HEADER + PLAIN_ROWS.repeat(8))
  const other = write('other.csv', HEADER + PLAIN_ROWS.replaceAll(',1,', ',0,').repeat(8))
  let calls = 0
  const onProgress = () => calls++ === 0 && renameSync(other, path)
  const { rows, positives } = await built.evaluateFile(path, {
    threads: 2,
    positive: 1,
    onProgress,
  })
  expect({ rows, positives }).toEqual({ rows: 3_200_000, positives: 0 })
})

test('a helper refuses a row group of a file that has been replaced', async () => {
  const bytes = readFileSync(pathOf('made/zstd.parquet'))
  const path = write('replaced.parquet', bytes)
  const source = openFile(path)
  const table = await openTable(source, contextOf({}))
  const { value } = await table.pieces([{ index: table.columns.indexOf('f64') }]).next()
  renameSync(write('other.parquet', bytes), path)
  expect(() => loadJob(value.job, scanners.wasm)).toThrow(
    'replaced or removed while it was being read',
  )
  source.close()
})

test.each([
  ['the shortest rows', '1\n'.repeat(CHUNK), CHUNK],
  ['blank lines', `${'1\n'.repeat(9)}${'\n'.repeat(2 * CHUNK)}1\n`, 10],
  ['comments', `${'1\n'.repeat(9)}${'#,\n'.repeat(CHUNK)}1\n`, 10],
  ['one long row of separators', `${'1\n'.repeat(9)}${','.repeat(CHUNK - 1)}\n1\n`, 10],
])('chunks full of %s fit the scanner', async (_, rows, count) => {
  const reading = { label: 'label', score: 'label', delimiter: ',' }
  const { scores, labels } = await readColumns(`label\n${rows.replaceAll('1', '2')}`, reading)
  expect([scores.length, new Set(scores), new Set(labels)]).toEqual([
    count,
    new Set([2]),
    new Set(['2']),
  ])
})
