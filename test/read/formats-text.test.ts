import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { unzipSync, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { bytesOf, type Reading, readColumns } from '../support/tables.js'

const fixture = (name: string) =>
  fileURLToPath(new URL(`../fixtures/text/${name}`, import.meta.url))
const PLAIN = 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n'
const BODY = PLAIN.slice('label,score\n'.length)
const EXPECTED = { labels: ['0', '0', '1', '1'], scores: [0.1, 0.4, 0.35, 0.8] }
const BY_POSITION = { label: '@1', score: '@2' }
const divided = (by: string) => PLAIN.replaceAll(',', by)
const eachRow = (change: (row: string, index: number) => string) =>
  `${BODY.trim().split('\n').map(change).join('\n')}\n`
const errorOf = async (content: string | Uint8Array, reading?: Reading) =>
  (await readColumns(content, reading)).error

type Case = [name: string, content: string | Uint8Array, reading?: Reading]

describe('files that other programs wrote', () => {
  const entries = JSON.parse(readFileSync(fixture('exports/expected.json'), 'utf8'))
  test.each<{ file: string; options: object; expected: Record<string, number> }>(entries)(
    '$file, from $writtenBy',
    async ({ file, options, expected }) => {
      const { rows, positives, models } = await evaluateFile(fixture(`exports/${file}`), options)
      expect([rows, positives]).toEqual([expected.rows, expected.positives])
      expect(models[0].rocAuc).toBeCloseTo(expected.rocAuc, 12)
      expect(models[0].averagePrecision).toBeCloseTo(expected.averagePrecision, 12)
    },
  )

  test.each([
    ['LightGBM_predict_result.txt', 'labels.txt', undefined, 0.8351424694708276],
    ['xgboost.txt', 'labels.txt', undefined, 0.7968113975576663],
    ['catboost.tsv', 'labels.txt', '@2', 0.8612618724559022],
    ['glmnet.csv', 'glmnet-labels.txt', 's1', 0.9072681704260651],
    ['glmnet.txt', 'glmnet-labels.txt', 's1', 0.9072681704260651],
  ])('%s, with labels of their own', async (file, labels, score, rocAuc) => {
    const options = { labels: fixture(`models/${labels}`), score }
    const { models } = await evaluateFile(fixture(`models/${file}`), options)
    expect(models[0].rocAuc).toBeCloseTo(rocAuc, 12)
  })
})

describe.each(['wasm', 'js'] as const)('delimited text on %s', (backend) => {
  test.each<Case>([
    ['tabs', divided('\t')],
    ['pipes', divided('|')],
    ['commas and spaces', divided(', ')],
    ['aligned columns', divided(' \t  ').replace(/^/gm, '  ')],
    ['a delimiter that is given', divided(':'), { delimiter: ':' }],
    ["Excel's sep line", `sep=^\r\n${divided('^')}`],
    ['semicolons and decimal commas', divided(';').replaceAll('.', ',')],
    [
      'decimal commas without a header',
      BODY.replaceAll(',', ';').replaceAll('.', ','),
      BY_POSITION,
    ],
    ['spaces and decimal commas', BODY.replaceAll(',', ' ').replaceAll('.', ','), BY_POSITION],
    ['quoted decimal commas', PLAIN.replace(/0\.(\d+)/g, '"0,$1"')],
    [
      'a version beside decimal commas',
      `v;label;score\n${eachRow((row) => `1.2;${row.replace(',', ';').replace('.', ',')}`)}`,
    ],
    ['percentages', 'label,score\n0,10%\n0,40 %\n1,35%\n1,80%'],
    ['a NUL in another column', `note,label,score\n\0${eachRow((row) => `a,${row}`)}`],
    ['lone CRs', PLAIN.replaceAll('\n', '\r')],
    ['UTF-16 with a mark', Buffer.from(`\ufeff${divided('\t')}`, 'utf16le'), { step: 3 }],
    ['big-endian UTF-16 without one', Buffer.from(PLAIN, 'utf16le').swap16()],
    [
      'Windows-1252',
      Buffer.from(PLAIN.replace('score', 'pr\xe9vu\x80'), 'latin1'),
      { score: 'prévu€' },
    ],
    ['blank and comment lines', `\n# seed 1\n\n${PLAIN.replace('1,0.35', ',\n\n# half\n1,0.35')}`],
    ['titles', `Fraud model\nRun,7\nResults, by day\n\n${PLAIN}`],
    ['a padded title', `Fraud model,\n,\n${PLAIN}`],
    ['a title above no header', `Scores of the fraud model,\n${BODY}`, { ...BY_POSITION, skip: 1 }],
    ["NumPy's header", `# made today\n# ${divided(' ')}`],
    ['no header', BODY, BY_POSITION],
    ['ids that start with #', `id,label,score\n${eachRow((row, index) => `#${index},${row}`)}`],
    [
      'a header of class names',
      `label,0,1\n${eachRow((row) => row.replace(',', ',0.5,'))}`,
      { score: '1' },
    ],
    ['a header 0,1 that the user names', `0,1\n${BODY}`, { label: '0', score: '1' }],
    [
      "R's unquoted row names",
      `label\tscore\n${eachRow((row, index) => `${index + 1}\t${row.replace(',', '\t')}`)}`,
    ],
    ['a delimiter after each row', `label,score\n${eachRow((row) => `${row},`)}`],
    [
      'ids, and a delimiter after each row',
      `id,label,score\n${eachRow((row, index) => `${index + 1},${row},`)}`,
    ],
    ['a delimiter after the header', `label,score,\n${BODY}`],
    ["Spark's escapes", `note,label,score\n${eachRow((row) => `"a \\"b\\", c\\"",${row}`)}`],
    ['a path that ends in a backslash', `note,label,score\n${eachRow((row) => `"C:\\",${row}`)}`],
    ['other delimiters in a column', `note,label,score\n${eachRow((row) => `a|b;c 1 2 3,${row}`)}`],
    [
      "NumPy's vectors",
      `label,score\n${eachRow((row) => `${row.replace(',', ',[1 2 3 ')} 4]`)}`,
      { element: 3 },
    ],
  ])('reads %s', async (_, content, reading) => {
    expect(await readColumns(content, { ...reading, backend })).toMatchObject(EXPECTED)
  })

  test.each<[string, string[], Reading?]>([
    ['', []],
    ['\n \n', []],
    ['label,score', ['label', 'score']],
    ['0.5\n0.25\n', ['@1']],
    ['0\n1\n1\n', ['@1']],
    ['spam\nham\nspam\n', ['@1']],
    ['truth\nspam\nnot spam\nspam\n', ['truth']],
    ['score\n0,53\n0,12\n', ['score']],
    ['0,53\n0,12\n', ['@1'], { decimal: ',' }],
    ['0,1\n0.0,0.5\n1.0,0.7\n', ['0', '1']],
    ['0,1\n0,0.5\n1,1\n', ['@1', '@2']],
    ['0,1\n0,0.5\n', ['@1', '@2'], { header: false }],
    ['0,1\n0,0.5\n', ['0', '1'], { header: true }],
    ['NA,NA\n0,0.5\n', ['@1', '@2']],
    ['SampleId\tProbability\n0\t0.5\n1\t0.7\n', ['SampleId', 'Probability']],
  ])('%j has the columns %j', async (content, columns, reading) => {
    expect((await readColumns(content, { ...reading, backend })).columns).toEqual(columns)
  })

  const many = (row: string) => row.repeat(30_000)
  test.each<[...Case, string]>([
    [
      '0,1 that could be either',
      '0,1\n0,0.5\n1,0.7\n',
      {},
      'line 1: this could be a header or the first row',
    ],
    ['a word in the first row', `0,oops\n${BODY}`, BY_POSITION, 'line 1: this could be a header'],
    ['a short first row', `0\n${BODY}`, BY_POSITION, 'line 1: found 1 field'],
    [
      'unquoted decimal commas',
      'id,label,score\n1,0,0,5\n2,1,0,7\n3,1,0,9\n',
      {},
      'line 1: the header has 3 names',
    ],
    [
      'row names or an empty last column',
      'label,score\n1,0,\n2,1,\n3,0,\n',
      {},
      '--skip 1 --no-header',
    ],
    [
      'a late value after the last column',
      `label,score\n${many('0,0.5,\n')}1,0.5,7\n`,
      {},
      'line 30002: a value follows',
    ],
    [
      'a late decimal comma',
      `label;score\n${many('0;1\n')}1;0,5\n`,
      {},
      'line 30002: "0,5" has ","',
    ],
    ['thousands or a fraction', 'label;score\n0;1,234\n1;2,345\n', {}, 'give --decimal ","'],
    [
      'thousands beside decimal commas',
      'label;score\n0;1.234\n1;0,5\n',
      {},
      'line 2: "1.234" has "."',
    ],
    [
      'a fault below skipped lines',
      `a\r\nb\r\nsep=,\n\n${PLAIN}1,x\n`,
      { skip: 2 },
      'line 10: "x" is not',
    ],
    [
      'a fault among aligned columns',
      'label  score\r  \n 0  0.5\n 1\n 1  0.7\n',
      {},
      'line 4: found 1 field',
    ],
    ['an open quote in the header', `"${PLAIN}`, {}, 'line 1: a quote opens here'],
    ['too many columns', 'a,'.repeat(100_001), {}, 'more than 100,000 columns'],
    ['an endless line', 'a'.repeat(17 << 20), {}, 'longer than 16 MB'],
    [
      'half a UTF-16 character',
      Buffer.from(`\ufeff${PLAIN}`, 'utf16le').subarray(0, -1),
      {},
      'cut short',
    ],
  ])('refuses %s', async (_, content, reading, message) => {
    expect(await errorOf(content, { ...reading, backend })).toContain(message)
  })

  test("Spark's first escape may come late", async () => {
    const text = `note,label,score\n${many('a,0,0.5\n')}"b\\", c",1,0.75\n`
    expect((await readColumns(text, { backend })).scores?.slice(29_999)).toEqual([0.5, 0.75])
  })
})

describe('JSON', () => {
  const rows = EXPECTED.scores.map((score, row) => [Number(EXPECTED.labels[row]), score])
  const records = rows.map(([label, score]) => ({ label, score }))
  const json = (value: unknown) => JSON.stringify(value)
  const lines = (values: unknown[]) => values.map(json).join('\n')

  test.each<Case>([
    ['lines', `\ufeff\n${lines(records).replaceAll('\n', '\r\n\r\n')}`],
    ['lines of arrays', lines(rows), BY_POSITION],
    ['records', JSON.stringify(records, null, 2)],
    ['wrapped records', json({ model: 'a', predictions: records })],
    ['arrays', json({ model: 'a', label: [0, 0, 1, 1], score: EXPECTED.scores })],
    ['split', json({ columns: ['label', 'score'], index: [0, 1, 2, 3], data: rows })],
    ['table', json({ schema: { fields: [] }, data: records })],
    ['index', json({ ...records })],
    ['values', json(rows), BY_POSITION],
    [
      'columns, in the order of the file',
      '{"label":{"9":0,"2":0,"7":1,"0":1},"score":{"0":0.8,"2":0.4,"7":0.35,"9":0.1}}',
    ],
    [
      'vectors',
      lines(rows.map(([label, score]) => ({ label, score: [0, score] }))),
      { element: 1 },
    ],
    [
      "Spark ML's vectors",
      json(
        rows.map(([label, score]) => ({
          label,
          score: { type: 0, size: 2, indices: [1], values: [score] },
        })),
      ),
      { element: 1 },
    ],
  ])('reads %s', async (_, content, reading) => {
    expect(await readColumns(content, reading)).toMatchObject(EXPECTED)
  })

  test.each(['{A}\n{B}\n{C}', '[{A},{B},{C}]'])(
    '%s keeps long ids, NaN and Infinity',
    async (shape) => {
      const text = shape
        .replace('A', '"label":9007199254740993,"score":-Infinity')
        .replace('B', '"label":9007199254740992,"score":NaN')
        .replace('C', '"score":0.12345678901234568')
      expect(await readColumns(text)).toMatchObject({
        labels: ['9007199254740993', '9007199254740992', null],
        scores: [-Infinity, NaN, 0.12345678901234568],
      })
    },
  )

  test('a named key may first show far from the top', async () => {
    const text = `${'{"label":0}\n'.repeat(20_000)}{"label":1,"score":0.5}\n`
    expect((await readColumns(text, { score: 'score' })).scores?.slice(19_999)).toEqual([NaN, 0.5])
  })

  test('one line is one row', async () => {
    const text = '{"label":1,"score":[0.25,0.75]}\n'
    expect((await readColumns(text, { element: 1 })).scores).toEqual([0.75])
  })

  test.each<[string, string, Reading?]>([
    [`${lines(records)}\n\n{"label":1,"sco`, 'line 6: the JSON is cut short'],
    [`${lines(records)}\n7`, 'line 5: expected an object'],
    ['[\n{"label":0,}]', 'line 2, character 12: this is not valid JSON'],
    ['{"label":[0,1],"score":[0.5]}', '"label" has 2 values, but "score" has 1'],
    [`// exported today\n${json(records)}`, 'give --skip 1'],
    ['[[0,0.5],[1]]', 'row 2: expected an array of 2 values'],
    ['['.repeat(1000), 'nested more than 64 deep'],
    [`${lines(records)}\n{"a":${'['.repeat(99)}${']'.repeat(99)}}`, 'line 5: the JSON is nested'],
    [json(records), 'Write JSON Lines or Parquet', { memory: 1000 }],
  ])('refuses case %#', async (content, message, reading) => {
    expect(await errorOf(content, reading)).toContain(message)
  })
})

describe('workbooks', () => {
  const titled = readFileSync(fixture('titled.xlsx'))
  const twoSheets = readFileSync(fixture('two-sheets.xlsx'))

  test('the table is found past notes, titles and margins', async () => {
    const expected = { labels: ['false', 'false', 'true', 'true'], scores: EXPECTED.scores }
    expect(await readColumns(titled)).toMatchObject(expected)
    expect(await readColumns(titled, { score: 'probability', element: 1 })).toMatchObject(expected)
  })

  test("a fault has the sheet's row number", async () => {
    expect(await errorOf(titled, { score: 'broken' })).toContain('row 9: "oops" is not a number')
  })

  test('of two sheets that fit, the user chooses', async () => {
    expect(await errorOf(twoSheets)).toContain('--sheet. The sheets are "Train", "Test".')
    expect(await errorOf(twoSheets, { sheet: 'Dev' })).toContain('there is no sheet "Dev"')
    expect(await readColumns(twoSheets, { sheet: 'test' })).toMatchObject(EXPECTED)
  })

  test('one that would not fit the memory is refused', async () => {
    const strings = bytesOf(`<sst>${'<si><t>a</t></si>'.repeat(10_000)}</sst>`)
    const wordy = zipSync({ ...unzipSync(titled), 'xl/sharedStrings.xml': strings })
    expect(await errorOf(wordy, { memory: 40_000 })).toContain('strings and styles are held whole')
  })
})

describe('archives', () => {
  const packed = gzipSync(PLAIN)
  const stored = zipSync({ 'a.csv': bytesOf(PLAIN) }, { level: 0 })
  const flipped = (bytes: Uint8Array, position: number) =>
    Uint8Array.from(bytes, (byte, at) => byte ^ +(at === position))

  test.each<Case>([
    ['gzip, a byte at a time', packed, { step: 1 }],
    [
      'gzip in two members',
      Buffer.concat([gzipSync(PLAIN.slice(0, 20)), gzipSync(PLAIN.slice(20))]),
    ],
    ['a stored zip member', stored],
    ['gzip in zip', zipSync({ 'a.csv.gz': packed, 'README.txt': bytesOf('Scores') })],
    ['zip64 with clutter', readFileSync(fixture('zip64.zip'))],
  ])('reads %s', async (_, content, reading) => {
    expect(await readColumns(content, reading)).toMatchObject(EXPECTED)
  })

  test('many blocks lose no row', async () => {
    const scores = Array.from({ length: 100_000 }, (_, row) => Math.sin(row))
    const text = bytesOf(`label,score\n${scores.map((score) => `1,${score}\n`).join('')}`)
    for (const content of [gzipSync(text), zipSync({ 'a.csv': text }, { level: 0 })]) {
      expect((await readColumns(content)).scores).toEqual(scores)
    }
  })

  test.each<[string, Uint8Array, string]>([
    ['truncated gzip', packed.subarray(0, -3), 'damaged or cut short'],
    ['a wrong gzip CRC', flipped(packed, packed.length - 6), 'damaged or cut short'],
    ['a changed digit in zip', flipped(stored, Buffer.from(stored).indexOf('0.35') + 2), 'damaged'],
    ['truncated zip', stored.subarray(0, -30), 'its directory is missing'],
    ['two data files', zipSync({ 'a.csv': packed, 'b.csv': packed }), 'holds "a.csv", "b.csv"'],
    ['gzip upon gzip', gzipSync(gzipSync(gzipSync(packed))), 'more than 3 times over'],
    ['bzip2', bytesOf('BZh91AY&SY'), 'bzip2 -dc'],
    ['Zstandard', Buffer.from('28b52ffd00', 'hex'), 'zstd -dc'],
    ['.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'Save it as .xlsx'],
    ['a pickle', Buffer.from('800495', 'hex'), 'a Python pickle'],
    ['other binary data', Buffer.from('0700000102', 'hex'), 'binary data'],
  ])('refuses %s', async (_, content, message) => {
    expect(await readColumns(content)).toEqual({
      code: expect.stringMatching(/MALFORMED_FILE|LIMIT_EXCEEDED/),
      error: expect.stringContaining(message),
    })
  })
})
