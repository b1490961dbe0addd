// Every analysis of a file that is far larger than its memory, on two threads.

import { beforeAll, describe, expect, test } from 'vitest'
import { evaluateModels, evaluateMulticlass } from '../../src/index.js'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { placementsOf, standardErrorOf } from '../support/delong.js'
import { pointsBySorting, rankingFigures } from '../support/oracle.js'
import { makeSample, seededRandom } from '../support/shapes.js'
import { csvOf, expectFigures, outcomeOf, roughAmounts, sum } from '../support/study.js'

const ROWS = 300_000
const { write, report } = workspace()
const spilled = (flags: string) => report(`${flags} --threads 2 --memory 1M`.split(' '))
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value))
const column = <Value>(at: (row: number) => Value, length = ROWS) =>
  Array.from({ length }, (_, row) => at(row))

/** Each name with its rows: the largest first, and then by name, with the missing one ahead. */
function groupsIn(names: string[]): [string, number[]][] {
  const groups = new Map<string, number[]>()
  for (const [row, name] of names.entries()) {
    if (!groups.has(name)) groups.set(name, [])
    groups.get(name)?.push(row)
  }
  return [...groups].sort(([a, left], [b, right]) => right.length - left.length || (a < b ? -1 : 1))
}

describe('two models', () => {
  const { labels, scores } = makeSample({ shape: 'standard', rows: ROWS })
  const a = scores.map((score) => Math.round(score * 1e5) / 1e5)
  const b = scores.map((score, row) => Math.floor(8 * score + (row % 9)) / 16)
  const amount = roughAmounts(ROWS, 8, 90).map(Math.round)
  const weights = amount.map((_, row) => (1 + (row % 7)) / 4)
  // Nine rows in ten are in one group, which is more than a range holds.
  const small = (group: number) => (group ? ['', 'g', 'région nº '][group % 3] + group : '')
  const named = column((row) => (row % 10 ? 'the largest segment' : small((row / 10) % 211)))
  const numbered = column((row) => String(row % 10 ? -1 : row % 970))
  const idOf = (id: number) => `0b9d6c1e-58f2-4a37-9c41-${String(id).padStart(12, '0')}`
  const id = column((row) => idOf(row % 4 ? row : row % 1001))
  const train = {
    labels: labels.subarray(0, 60_000),
    scores: { a: a.subarray(0, 60_000) },
    id: column((row) => idOf(7 * (row % 55_000)), 60_000),
  }
  beforeAll(() => {
    write('rows.csv', csvOf({ label: labels, a, b, amount, weights, named, numbered, id }))
    write('train.csv', csvOf({ label: train.labels, ...train.scores, id: train.id }))
  })

  function expectBoth(flags: string, fromArrays: object, byDefinition: object): void {
    expectFigures(fromArrays, byDefinition, 'arrays')
    expectFigures(spilled(`rows.csv ${flags}`), asJson(fromArrays), 'file')
  }

  test.each([
    ['named', named, '', {}],
    [
      'numbered',
      numbered,
      ' --weight weights --cost-fp 5 --cost-fn amount',
      { weights, costFp: 5, costFn: amount },
    ],
  ])('%s segments have the figures of their own rows', (name, by, flags, options) => {
    const groups = groupsIn(by).map(([group, rows]) => {
      const pick = (values: ArrayLike<number>) => rows.map((row) => values[row])
      const amounts = flags && { weights: pick(weights), costFp: 5, costFn: pick(amount) }
      const models = [a, b].map((scores) => {
        const own = { labels: pick(labels), scores: pick(scores), ...amounts }
        const { tp, fp, tn, fn, cost } = outcomeOf(own, (row) => own.scores[row] >= 0.5)
        const operatingPoint = { tp, fp, tn, fn, ...(flags && { cost }) }
        return { ...rankingFigures(pointsBySorting(own)), operatingPoint }
      })
      return { group: group || null, rows: rows.length, positives: sum(pick(labels)), models }
    })
    expect(groups[0].rows).toBeGreaterThan(2 ** 18)
    expectBoth(
      `--score a --score b --by ${name}${flags}`,
      evaluateModels(labels, { a, b }, { by, ...options }),
      { groups },
    )
  })

  test('long ids are counted, and matched with the training rows', () => {
    const [own, trained] = [new Set(id), new Set(train.id)]
    expectBoth(
      '--score a --id id --train train.csv',
      evaluateModels(labels, { a }, { id, train }),
      {
        ids: {
          distinct: own.size,
          repeated: ROWS - own.size,
          repeatedInTraining: 5000,
          inTraining: id.filter((each) => trained.has(each)).length,
        },
      },
    )
  })

  test('the paired test follows from the placements', () => {
    const [first, second] = [a, b].map((scores) => placementsOf(labels, scores))
    const gaps = first.map((values, side) => values.map((value, at) => value - second[side][at]))
    const [difference, standardError] = [sum(gaps[1]) / gaps[1].length, standardErrorOf(gaps)]
    expectBoth(
      '--score a --score b --ci delong',
      evaluateModels(labels, { a, b }, { ci: 'delong' }),
      {
        comparisons: [{ difference, interval: { standardError } }],
      },
    )
  })

  test('expected loss flags each row whose miss would cost as much as its false alarm', () => {
    const options = { weights, costFp: 15, costFn: amount }
    // Sixteenths and whole amounts make these products exact.
    const isFlagged = (row: number) => b[row] * amount[row] >= (1 - b[row]) * 15
    expectBoth(
      '--score b --expected-loss --weight weights --cost-fp 15 --cost-fn amount',
      evaluateModels(labels, { b }, { ...options, expectedLoss: true }),
      { models: [{ expectedLoss: outcomeOf({ labels, scores: b, ...options }, isFlagged) }] },
    )
  })
})

test('three classes have the figures of their definitions', () => {
  const NAMES = ['x', 'y', 'z']
  const random = seededRandom(3)
  const truths = column(() => Math.floor(3 * random() ** 2))
  const rows = truths.map((truth) => {
    const shares = NAMES.map((_, at) => 1 + Math.floor(random() * (at === truth ? 40 : 25)))
    shares[2] = 128 - shares[0] - shares[1]
    return shares.map((share) => share / 128)
  })
  const confusion = NAMES.map(() => [0, 0, 0])
  for (const [row, scores] of rows.entries())
    confusion[truths[row]][scores.indexOf(Math.max(...scores))]++
  /** Of one class, against one other or against both. */
  function figuresOf(own: number, other?: number) {
    const { rocAuc, averagePrecision } = rankingFigures(
      pointsBySorting({
        labels: truths.map((truth) => +(truth === own)),
        scores: rows.map((scores) => scores[own]),
        weights: truths.map((truth) => +(truth === own || truth === (other ?? truth))),
      }),
    )
    return { rocAuc, averagePrecision }
  }
  const pairs = [0, 1, 2].flatMap((own) => [1, 2].map((step) => figuresOf(own, (own + step) % 3)))

  const label = truths.map((truth) => NAMES[truth])
  const scores = Object.fromEntries(NAMES.map((name, at) => [name, rows.map((row) => row[at])]))
  const { rows: _, warnings, ...fromArrays } = evaluateMulticlass(label, scores)
  expectFigures(fromArrays, {
    confusion,
    perClass: [0, 1, 2].map((own) => figuresOf(own)),
    rocAucOvo: sum(pairs.map(({ rocAuc }) => rocAuc)) / 6,
    logLoss: -sum(rows.map((scores, row) => Math.log(scores[truths[row]]))) / ROWS,
  })
  write('classes.csv', csvOf({ label, ...scores }))
  expectFigures(
    spilled('classes.csv --classes x,y,z'),
    asJson({ warnings, multiclass: fromArrays }),
  )
})

test('a name that is larger than a range is one group, and one id', () => {
  const huge = 'h'.repeat(3_300_000)
  const names = [`${huge}a`, 'a long enough name', `${huge}b`, `${huge}a`, '7']
  const label = [0, 0, 1, 1, 1]
  write('huge.csv', csvOf({ label, score: label, name: names }))
  for (const { groups, ids } of [
    spilled('huge.csv --by name --id name'),
    evaluateModels(label, { score: label }, { by: names, id: names }),
  ]) {
    expect(groups.map(({ group, rows }) => [names.indexOf(group), rows])).toEqual([
      [0, 2],
      [4, 1],
      [1, 1],
      [2, 1],
    ])
    expect(ids).toEqual({ distinct: 4, repeated: 1 })
  }
})

describe('very many groups of one size, whose names share a long prefix', () => {
  const PREFIX = 'accounts/europe/retail/customer-'
  const names = [
    ...column((row) => PREFIX + ((row * 7919) % 65_003), 66_000),
    ...['', '10', '9', 'é', PREFIX, `${PREFIX}\uffff`, `${PREFIX}😀`, 'z', 'z', 'z'],
  ]
  const label = names.map((_, row) => row % 2)
  const path = write('many.csv', csvOf({ label, score: label, name: names }))
  const expected = groupsIn(names).map(([group, { length }]) => ({
    group: group || null,
    rows: length,
  }))

  test('are listed largest first, and then by name', () => {
    expectFigures(spilled('many.csv --by name').groups, expected, 'file')
    expectFigures(evaluateModels(label, { score: label }, { by: names }).groups, expected, 'arrays')
  })

  test('are refused by evaluateFile where they cannot fit, and returned where they can', async () => {
    const count = (memory: string) =>
      evaluateFile(path, { by: 'name', memory }).then(({ groups }) => groups?.length)
    await expect(count('16M')).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      options: ['memory'],
      message: expect.stringContaining('65,011 groups'),
    })
    expect(await count('256M')).toBe(expected.length)
  })
})
