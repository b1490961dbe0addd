// Dates, ids, amounts and names as other programs save them give what a clean file gives.
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import {
  Float16,
  makeVector,
  Table,
  TimestampMicrosecond,
  TimestampNanosecond,
  tableToIPC,
  vectorFromArray,
} from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { csvOf } from '../support/study.js'

const { write, refusal, report, folder } = workspace()
let files = 0
const [label, score] = [
  [0, 1, 0, 1],
  [0.1, 0.4, 0.6, 0.9],
]
const csv = (columns) => write(`${files++}.csv`, csvOf({ label, score, ...columns }))
const arrow = (columns) => {
  const table = new Table({
    label: vectorFromArray(label),
    score: vectorFromArray(score),
    ...columns,
  })
  return write(`${files++}.arrow`, tableToIPC(table))
}
async function sizesOf(path, options) {
  const { groups } = await evaluateFile(path, options)
  return Object.fromEntries(groups.map(({ group, rows }) => [group, rows]))
}

describe('times', () => {
  const walls = ['2025-12-31T14:30', '2025-12-31T15:00', '2026-03-31T15:10', '2026-03-31T15:20']
  const instants = walls.map((wall) => Date.parse(`${wall}Z`))
  const zoned = {
    text: csv({ ts: walls.map((wall) => `${wall}Z`) }),
    milliseconds: csv({ ts: instants }),
    timestamps: arrow({ ts: vectorFromArray(instants, new TimestampMicrosecond('UTC')) }),
  }
  const local = {
    text: csv({ ts: walls }),
    timestamps: arrow({ ts: vectorFromArray(instants, new TimestampNanosecond()) }),
  }
  const timeZone = 'Asia/Tokyo'

  test.each(Object.entries(zoned))('as %s fall in the periods of a zone', async (_, path) => {
    const sizes = (period) => sizesOf(path, { by: `ts:${period}`, timeZone })
    expect(await sizes('year')).toEqual({ '2025-01-01': 1, '2026-01-01': 3 })
    expect(await sizes('quarter')).toEqual({ '2025-10-01': 1, '2026-01-01': 1, '2026-04-01': 2 })
    expect(await sizes('hour')).toEqual({
      '2025-12-31T23:00': 1,
      '2026-01-01T00:00': 1,
      '2026-04-01T00:00': 2,
    })
    const kept = { 'ts=2026-04': 2, 'ts<=2025-12-31': 1, 'ts>1 Jan 2026': 2, 'ts!=2026Q1': 3 }
    for (const [where, rows] of Object.entries(kept))
      expect((await evaluateFile(path, { where, timeZone })).rows, where).toBe(rows)
  })

  test.each(Object.entries(local))('as %s without an offset are in that zone', async (_, path) => {
    expect(await sizesOf(path, { by: 'ts:year', timeZone })).toEqual({
      '2025-01-01': 2,
      '2026-01-01': 2,
    })
    expect((await evaluateFile(path, { where: 'ts<2025-12-31T06:00Z', timeZone })).rows).toBe(1)
  })

  test('a bound that is also a number is a time where the column has times', async () => {
    for (const path of [
      zoned.text,
      zoned.timestamps,
      csv({ ts: [20251231, 20251231, 20260331, 20260331] }),
    ])
      expect((await evaluateFile(path, { where: 'ts<=20251231' })).rows).toBe(2)
  })

  test('what cannot be told is refused, with a remedy that works', () => {
    const path = csv({ ts: ['30.03.2026', '01.04.2026', '02.04.2026', '03.04.2026'] })
    for (const flags of [
      ['--by', 'ts:month'],
      ['--where', 'ts!=2026-04-01'],
    ]) {
      expect(refusal([path, ...flags])).toMatch(/line 3, column "ts".*--date-order dmy/)
      expect(report([path, ...flags, '--date-order', 'dmy']).rows).toBeGreaterThan(2)
    }
    expect(refusal([csv({ ts: Array(4).fill('2026-02') }), '--by', 'ts:day'])).toContain(
      'whole month',
    )
    expect(refusal([path, '--time-zone', timeZone])).toContain('needs a time to read')
    expect(refusal([path, '--by', 'ts:day', '--time-zone', 'Tokyo'])).toContain('Europe/Paris')
  })
})

describe('names', () => {
  test('a whole number is one group, however it is written, and a version is its own', async () => {
    const path = csv({
      tier: ['1', '1.0', '1e+05', '100000'],
      version: ['1.1', '1.10', '007', '7'],
    })
    expect(await sizesOf(path, { by: 'tier' })).toEqual({ 1: 2, 100000: 2 })
    expect(Object.keys(await sizesOf(path, { by: 'tier+version' }))).toContain('1, 1.10')
    expect(Object.keys(await sizesOf(path, { by: 'version' }))).toHaveLength(4)
    const options = { by: 'tier', referenceGroup: '1.0', gate: 'groups.1.0.rows>=2' }
    expect((await evaluateFile(path, options)).gates[0].passed).toBe(true)
  })

  const joined = (scored, labelled) =>
    evaluateFile(write('scores.csv', csvOf({ id: scored, score })), {
      labels: write('labels.csv', csvOf({ id: labelled, label })),
      on: 'id',
    })

  test('ids that are the same number are joined', async () => {
    const ids = ['1e+05', '7.0', '1.2345678E7', '9']
    expect((await joined(ids, [100000, 7, 12345678, 9])).rows).toBe(4)
  })

  test.each([
    ['007', '7', 'leading zeros'],
    ['7', '00007', 'leading zeros'],
    ['3fa8-c1', '3FA8-C1', 'differ in case'],
    ['9007199254740993', '9007199254740992', 'rounded them to floats'],
    ['1.23457E+11', '123456789012', 'as a spreadsheet does'],
  ])('the ids %s and %s are refused: %s', async (scored, labelled, cause) => {
    const failure = joined([1, 2, 3, scored], [1, 2, 3, labelled])
    await expect(failure).rejects.toThrow(cause)
    await expect(failure).rejects.toThrow(/ in .*scores.csv, and .* in .*labels.csv/)
  })

  test('ids that differ in case, and each have a label, are different ids', async () => {
    expect((await joined(['aB', 'ab', 'AB', 'x'], ['aB', 'ab', 'AB', 'y'])).rows).toBe(3)
  })

  test.each(['probability(#)', '#_probability', 'p(#)', 'score[#]'])(
    'class columns may be called %s',
    async (form) => {
      const other = score.map((each) => 1 - each)
      const path = write(
        'classes.csv',
        csvOf({
          label: ['a', 'b', 'a', 'b'],
          [form.replace('#', 'b')]: score,
          [form.replace('#', 'a')]: other,
        }),
      )
      const { multiclass, warnings } = await evaluateFile(path, { classes: ['a', 'b'] })
      expect([multiclass.rocAucOvr, warnings]).toEqual([0.75, []])
    },
  )

  test('that XML forbids, or that a spreadsheet would run, stay text', () => {
    const path = csv({ ' =1+1': score, 'a\ufffe': score })
    report([path, ...'--score @3 --score @4 --curves . --figures .'.split(' ')])
    expect(readFileSync(`${folder}/roc.svg`, 'utf8')).toContain('a\\ufffe')
    expect(readFileSync(`${folder}/roc.csv`, 'utf8')).not.toMatch(/^"?\s*=/m)
  })
})

describe('values', () => {
  test.each(['f t', 'N Y'])('the labels %s need no positive class', async (pair) => {
    const { models } = await evaluateFile(
      csv({ label: label.map((each) => pair.split(' ')[each]) }),
    )
    expect(models[0].rocAuc).toBe(0.75)
  })

  const missed = async (path) =>
    (await evaluateFile(path, { costFp: 1, costFn: 'amount' })).models[0].operatingPoint
      .costOfNothing

  test('amounts may have a currency, but only one', async () => {
    expect(await missed(csv({ amount: ['$5', '"$1,234"', ' $ -  ', '$0.50'] }))).toBe(1234.5)
    expect(
      await missed(write('euros.csv', 'label;score;amount\n0;0,1;5 €\n1;0,9;1.234,50 €\n')),
    ).toBe(1234.5)
    expect(
      await missed(arrow({ amount: vectorFromArray(['R$1', 'R$1,234.25', 'R$1', 'R$0.25']) })),
    ).toBe(1234.5)
    await expect(missed(csv({ amount: ['$5', '€5', '$5', '$5'] }))).rejects.toThrow(
      /line 3.*another currency/,
    )
    const signed = csv({ amount: ['-$5', '($5.00)', '$-5', '$5'] })
    expect((await evaluateFile(signed, { where: 'amount<0' })).rows).toBe(3)
  })

  test.each(['discrete\tcontinuous\nclass\tmeta', '0 1\tcontinuous\n\t', 'd\tc\nclass\t'])(
    "Orange's lines %j are no rows",
    async (lines) => {
      const { rows } = await evaluateFile(
        write('orange.tab', `label\tscore\n${lines}\n0\t0.1\n1\t0.9\n`),
      )
      expect(rows).toBe(2)
    },
  )

  test('a float16 score meets its own threshold, and no higher one', async () => {
    // These bits are 0.1, 0.2, 0.2 and 0.9, and the 0.2 lies just below.
    const data = Uint16Array.of(0x2e66, 0x3266, 0x3266, 0x3b33)
    const path = arrow({ score: makeVector({ type: new Float16(), data }) })
    const flagged = async (threshold) =>
      (await evaluateFile(path, { threshold })).models[0].operatingPoint.flagRate
    expect([await flagged(0.2), await flagged(0.2001)]).toEqual([0.75, 0.25])
  })
})

test.each([
  ['cut short', (path) => truncateSync(path, 12 + 6 * 300_000)],
  ['rewritten', (path) => writeFileSync(path, readFileSync(path, 'utf8').replaceAll('0.1', '0.7'))],
  ['added to', (path) => appendFileSync(path, '1,0.1\n')],
])('a file that is %s while it is read is an error', async (_, change) => {
  const path = write('live.csv', `label,score\n${'0,0.1\n1,0.9\n'.repeat(400_000)}`)
  let changes = 0
  const onProgress = () => changes++ || change(path)
  await expect(evaluateFile(path, { onProgress, threads: 1 })).rejects.toThrow('changed while')
})

test('an option that the format cannot use is told of', async () => {
  const warned = async (path, options) =>
    (await evaluateFile(path, options)).warnings.flatMap(
      (each) => /^(\S+) does not apply/.exec(each)?.[1] ?? [],
    )
  const all = { skip: 0, delimiter: ',', header: false, sheet: 'one' }
  expect(await warned(arrow({}), all)).toEqual(['--skip', '--delimiter', '--no-header', '--sheet'])
  expect(await warned(csv({}), { ...all, header: true })).toEqual(['--sheet'])
})

test('an error about a list names the entry', async () => {
  expect(refusal([csv({}), '--net-benefit', '0.1,0,0.2'])).toContain('but has 0 as value 2')
  await expect(evaluateFile(csv({}), { multilabel: ['a'] })).rejects.toThrow('but has 1 value')
  await expect(evaluateFile(csv({}), { min: { f1: NaN } })).rejects.toThrow('has NaN for "f1"')
})

test('every pair of too many models is refused, and each against one is not', async () => {
  const models = Object.fromEntries(Array.from({ length: 101 }, (_, model) => [`m${model}`, score]))
  const options = { score: Object.keys(models), ci: 'delong' }
  await expect(evaluateFile(csv(models), options)).rejects.toThrow('--against')
  expect((await evaluateFile(csv(models), { ...options, against: 'm0' })).comparisons).toHaveLength(
    100,
  )
})
