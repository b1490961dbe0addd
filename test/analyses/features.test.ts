import { tableFromArrays, tableToIPC } from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { independenceP } from '../../src/metrics/association.js'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { seededRandom } from '../support/shapes.js'
import { csvOf, expectFigures, referenceOf, sum } from '../support/study.js'

const problemsIn = ({ featureFindings }) => featureFindings.map(({ problem }) => problem)

const { write, run, report, refusal } = workspace()
const times = <Value>(length: number, at: (row: number) => Value) =>
  Array.from({ length }, (_, row) => at(row))
const kindsOf = ({ featureFindings }) =>
  featureFindings.map(({ kind, columns }) => `${kind} ${columns}`)

function countsOf(values: unknown[]) {
  const counts = new Map()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return counts
}

function clean(rows: number, seed: number, prevalence = 0.1) {
  const random = seededRandom(seed)
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  const labels = times(rows, () => +(random() < prevalence))
  const features = {
    age: times(rows, (row) => Math.round(45 + 12 * normal() + 5 * labels[row])),
    amount: times(rows, () => +(50 * Math.exp(0.4 * normal())).toFixed(2)),
    income: times(rows, () => (random() < 0.1 ? null : +(60 + 10 * normal()).toFixed(1))),
    visits: times(rows, () => Math.floor(5 * random())),
    region: times(rows, () => ['north', 'south', 'the far east', null][Math.floor(4 * random())]),
  }
  return { labels, features }
}

describe.each(backends)('on $name', ({ api: { evaluate } }) => {
  const checked = (labels, features, options = {}) =>
    evaluate(labels, labels, { features, ...options })

  test("numbers have pandas', NumPy's, SciPy's and scikit-learn's figures", () => {
    const { labels, columns, earlier, features, correlations } = referenceOf('features')
    const scores = times(200, () => 0.5)
    const found = checked(labels, columns, { reference: { scores, features: earlier } })
    for (const [index, feature] of found.features.entries()) {
      const { standardDeviation, ...others } = features[index]
      expectFigures(feature, others)
      // One column's values are a billion times its spread, which leaves them seven digits.
      expect(feature.standardDeviation).toBeCloseTo(standardDeviation, 7)
      expect(sum(feature.histogram)).toBe(labels.length - feature.missing)
    }
    expect(found.correlations).toHaveLength(3)
    for (const { a, b, r } of found.correlations)
      expect(r).toBeCloseTo(correlations[`${a} ${b}`], 7)
  })

  test("a number's drift is that of the same column as a score", () => {
    const [now, then] = [clean(70_000, 1), clean(900, 2)]
    const earlier = then.features.amount.map((amount) => amount * 1.2)
    const { drift, features } = evaluate(now.labels, now.features.amount, {
      features: { amount: now.features.amount },
      reference: { scores: earlier, features: { amount: earlier } },
    })
    expect(drift.psi).toBeGreaterThan(0.1)
    expect(features[0].drift).toEqual({ ...drift, missingRate: 0 })
  })

  test('levels are counted with their positive rates, and numbers among them are levels too', () => {
    const kind = [...times(150, () => 'phone'), ...times(47, () => 7), '7.0', 'tv', null]
    const labels = times(200, (row) => +(row < 30))
    const reference = { scores: [0, 0, 0, 0], features: { kind: ['phone', 'phone', 7, 'fax'] } }
    const [feature] = checked(labels, { kind }, { reference }).features
    const term = (a, b) => (a - b) * Math.log(a / b)
    expectFigures(feature, {
      kind: 'categorical',
      missing: 1,
      missingRate: { positive: 0, negative: 1 / 170 },
      levels: 3,
      commonest: [
        { level: 'phone', rows: 150, positiveRate: 0.2 },
        { level: '7', rows: 48, positiveRate: 0 },
        { level: 'tv', rows: 1, positiveRate: 0 },
      ],
      rareLevels: ['tv'],
      drift: {
        psi:
          term(150 / 199, 0.5) +
          term(48 / 199, 0.25) +
          term(1 / 199, 0.125) +
          term(0.5 / 199, 0.25),
      },
    })
  })

  test('patterns and copies are those that a plain count finds', () => {
    const random = seededRandom(3)
    const draw = (rows) => ({
      labels: times(rows, () => +(random() < 0.3)),
      features: Object.fromEntries(
        times(11, (column) => [
          `c${column}`,
          times(rows, () =>
            random() < 0.9 ? 1 : [null, 0, -0, 'a long word'][Math.floor(4 * random())],
          ),
        ]),
      ),
    })
    const [main, train] = [draw(5000), draw(800)]
    const found = checked(main.labels, main.features, { train: { ...train, scores: train.labels } })
    const names = Object.keys(main.features)
    const patterns = countsOf(
      main.labels.map((_, row) => names.filter((name) => main.features[name][row] === null).join()),
    )
    expect(found.missingPatterns.length).toBe(Math.min(100, patterns.size))
    for (const { columns, rows } of found.missingPatterns)
      expect(rows).toBe(patterns.get(`${columns}`))

    const rowsOf = ({ labels, features }, side?: number) =>
      labels.flatMap((label, row) =>
        (side ?? label) === label ? names.map((name) => `${features[name][row]}`).join() : [],
      )
    const repeats = (table, side?) => rowsOf(table, side).length - new Set(rowsOf(table, side)).size
    const trained = new Set(rowsOf(train))
    const shared = (side?) => rowsOf(main, side).filter((row) => trained.has(row)).length
    expect(found.duplicates).toEqual({
      columns: names,
      repeated: repeats(main),
      repeatedByClass: { positive: repeats(main, 1), negative: repeats(main, 0) },
      inTraining: shared(),
      inTrainingByClass: { positive: shared(1), negative: shared(0) },
      repeatedInTraining: repeats(train),
      repeatedInTrainingByClass: { positive: repeats(train, 1), negative: repeats(train, 0) },
    })
    // So few values agree by chance.
    expect(found.featureFindings.filter(({ serious }) => serious)).toEqual([])
  })

  test('a pair that is constant where both are present has no correlation', () => {
    const found = checked([0, 1, 0, 1], { a: [0.1, 0.1, 0.1, 1e12], b: [1, 2, 3, null] })
    expect(found.correlations).toEqual([])
  })

  test('each planted fault is named', () => {
    const { labels, features } = clean(4000, 4)
    const random = seededRandom(5)
    const planted = {
      ...features,
      refund: labels.map((label) => -label + 0.3 * random()),
      status: labels.map((label) => (label ? 'closed' : random() < 0.5 ? 'open' : 'new')),
      closedOn: labels.map((label) => (label ? random() : null)),
      phone: labels.map((label) => (random() < 0.05 + 0.2 * label ? null : random())),
      cents: features.amount.map((amount) => -100 * amount),
      version: labels.map(() => 3),
      row: labels.map((_, row) => row),
      day: labels.map((_, row) => `2026-03-${10 + (row % 9)}`),
      device: labels.map((_, row) => (row < 9 ? 'fridge' : row % 2 ? 'phone' : 'laptop')),
      debt: labels.map(() => 1 / random()),
      height: labels.map((_, row) => (row < 3 ? 'tall' : row < 4 ? Infinity : 150 + 40 * random())),
    }
    const found = checked(labels, planted)
    expect(kindsOf(found)).toEqual([
      'leak refund',
      'leak status',
      'leak closedOn',
      'notAtRandom phone',
      'words height',
      'nearCopy amount,cents',
      'constant version',
      'id row',
      'time day',
      'rareLevels device',
      'heavyTail refund',
      'heavyTail debt',
    ])
    expect(problemsIn(found).join()).toContain('has words in 4 rows: "tall" (3), "Infinity" (1)')
    // Advice is no warning.
    expect(found.warnings.join()).not.toMatch(/heavy tail|rare/)
  })

  test('one level spelt two ways, and numbers with units, are named', () => {
    const labels = times(60, (row) => +(row % 3 === 0))
    const found = checked(labels, {
      city: times(60, (row) => ['Zürich', 'Zu\u0308rich', 'Bern', 'bern '][row % 4]),
      weight: times(60, (row) => `${50 + row / 4} kg`),
    })
    expect(problemsIn(found).filter((text) => /city|weight/.test(text))).toEqual([
      expect.stringMatching(/"city" has levels that differ only in .*"Bern" and "bern ", "Z/),
      expect.stringMatching(/"weight" holds numbers with units, such as "50 kg"/),
    ])
  })

  test('over-sampling before the split is serious, and counted by class', () => {
    const { labels, features } = clean(3000, 6)
    const pick = (rows: number[]) => ({
      labels: rows.map((row) => labels[row]),
      features: Object.fromEntries(
        Object.entries(features).map(([name, values]) => [name, rows.map((row) => values[row])]),
      ),
    })
    const rows = [...labels.keys()]
    const held = pick(rows.slice(2000))
    const train = pick([...rows.slice(0, 2000), ...rows.filter((row) => labels[row])])
    const found = checked(held.labels, held.features, { train: { ...train, scores: train.labels } })
    expect(found.duplicates.inTrainingByClass).toEqual({ positive: sum(held.labels), negative: 0 })
    expect(found.featureFindings[0]).toMatchObject({ kind: 'inTraining', serious: true })
  })

  test('other rows need the same features, and weights are refused', () => {
    const [labels, features] = [[0, 1], { a: [1, 2] }]
    const messageOf = (options) =>
      (errorOf(() => checked(labels, features, options)) as Error).message
    expect(messageOf({ train: { labels, scores: labels } })).toMatch(/In train: features needs "a"/)
    expect(messageOf({ weights: [1, 2] })).toMatch(/`features` cannot take `weight`/)
    expect(messageOf({ features: { a: [1] } })).toMatch(/2 labels but 1 features "a"/)
  })
})

test('clean rows raise nothing serious, with rare positives too', () => {
  const { evaluate } = backends[0].api
  const serious = times(30, (seed) => {
    const [rows, prevalence] = [
      [60, 0.2],
      [2000, 0.005],
      [2000, 0.3],
    ][seed % 3]
    const [main, other] = [clean(rows, seed, prevalence), clean(rows, 1000 + seed, prevalence)]
    const { featureFindings } = evaluate(main.labels, main.labels, {
      features: main.features,
      train: { ...other, scores: other.labels },
      reference: { features: other.features, scores: other.labels },
    })
    return featureFindings.filter((finding) => finding.serious).map(({ problem }) => problem)
  })
  expect(serious.flat()).toEqual([])
})

test("the G test is SciPy's", () => {
  const groups = (...rows) => rows.map(([positive, negative]) => ({ positive, negative }))
  expect(independenceP(groups([12, 88], [20, 880]))).toBeCloseTo(2.1513173649255926e-5, 12)
  expect(independenceP(groups([12, 88], [20, 280], [9, 191], [30, 370]))).toBeCloseTo(
    0.13410855037360167,
    2,
  )
})

describe('files', () => {
  const small = write('small.csv', ',label,age,kind\n0,1,31,a\n1,0,,b\n2,0,NA,a\n3,1,58,NA\n')

  test('threads, spilling and the backend change no count, and moments only by rounding', () => {
    const { labels, features } = clean(280_000, 7)
    const id = labels.map((_, row) => `${9007199254740993n + BigInt(row % 279_000)}`)
    const late = labels.map((_, row) => (row < 200_000 ? '' : row % 1000 ? row / 7 : 'unknown'))
    const columns = { label: labels, id, late, ...features }
    const spelt = Object.entries(columns).map(([name, all]) => [
      name,
      all.map((each) => each ?? ''),
    ])
    const path = write('large.csv', csvOf(Object.fromEntries(spelt)))
    const { backend: _, ...plain } = report([
      path,
      '--features',
      'all',
      '--threads',
      '1',
      '--backend',
      'js',
    ])
    expectFigures(report([path, '--features', 'all', '--threads', '3', '--memory', '8M']), plain)
    expect(plain.features[0]).toMatchObject({ kind: 'categorical', levels: 279_000 })
    expect(plain.features[1]).toMatchObject({
      kind: 'numeric',
      missing: 200_000,
      words: { rows: 80 },
    })
    expect(plain.features.at(-1).commonest.map(({ rows }) => rows)).toEqual(
      [...countsOf(features.region.filter(Boolean)).values()].sort((a, b) => b - a),
    )
  }, 60_000)

  test('all passes over the label and a row index, and a missing value is no error', () => {
    const found = report([small, '--features', 'all'])
    expect(found).toMatchObject({ rows: 4, positives: 2, label: 'label', models: [] })
    expect(found.features.map(({ column, missing }) => [column, missing])).toEqual([
      ['age', 2],
      ['kind', 1],
    ])
    expect(problemsIn(found).join()).toContain('"NA" counts as missing in "kind"')
    expect(report([small, '--features', 'kind', '--missing', 'none']).features[0].levels).toBe(3)
  })

  test('it needs no labels, and reads a pipe', () => {
    const found = report(['-', '--features', 'all'], 'a,b\n1,2\n2,1\n2,1\n')
    expect(found).not.toHaveProperty('label')
    expect(found.features[0]).not.toHaveProperty('rocAuc')
    expect(found.correlations[0].r).toBeCloseTo(-1, 14)
    expect(found.duplicates).toEqual({ columns: ['a', 'b'], repeated: 1 })
  })

  test('typed and written columns agree, and lists are passed over unless named', () => {
    const columns = {
      flag: [true, false, true],
      big: [2n ** 60n + 1n, 2n ** 60n + 2n, 2n ** 60n + 3n],
      x: [1e20, 2.5, 3],
    }
    const arrow = write(
      't.arrow',
      tableToIPC(tableFromArrays({ ...columns, list: [[1, 2], [3], [4]] })),
    )
    const csv = write(
      't.csv',
      csvOf({ ...columns, flag: ['True', 'False', 'True'], x: ['1e20', 2.5, 3] }),
    )
    const json = write('t.jsonl', '{"x":1,"list":[1,2]}\n{"x":2,"list":[3,4]}\n')
    const typed = report([arrow, '--features', 'all', '--train', csv])
    expect(typed.features).toEqual(report([csv, '--features', 'all']).features)
    expect(typed.duplicates.inTraining).toBe(3)
    for (const path of [arrow, json]) {
      expect(kindsOf(report([path, '--features', 'all']))).toContain('unchecked list')
      expect(refusal([path, '--features', 'list'])).toMatch(/column "list": this is a vector/)
    }
  })

  test('second files may lack scores, and with all some columns', () => {
    const main = write('main.csv', 'label,score,a,b\n1,0.9,1,x\n0,0.1,2,y\n')
    const other = write('other.csv', 'extra,A\n5,1\n6,3\n')
    const found = report([main, '--features', 'all', '--train', other, '--reference', other])
    expect(found.duplicates).toMatchObject({ columns: ['a'], inTraining: 1 })
    expect(found.features.map(({ drift }) => drift?.ks)).toEqual([0.5, undefined])
    expect(found.models[0]).not.toHaveProperty('training')
    expect(found.warnings.join()).toMatch(
      /fit of the models is not judged.*reference lacks the scores/,
    )
    expect(refusal([main, '--features', 'a,b', '--train', other])).toMatch(/no column "b"/)
  })

  test('a gate can hold copies to none', () => {
    const args = [small, '--features', 'age', '--train', small, '--gate']
    expect(run([...args, 'duplicates.inTraining<=0']).status).toBe(1)
    expect(refusal([...args, 'rocAuc>=0.5'])).toMatch(/needs scores/)
  })

  test.each([
    [['--features', 'age', '--by', 'kind', '--ci', 'delong'], /--by, --ci need scores/],
    [['--features', 'age', '--weight', 'age'], /--features cannot take --weight/],
    [['--features', 'age,AGE'], /names "age" twice/],
    [['--features', 'height'], /no column "height" for --features/],
  ])('%s is refused', (args, message) => {
    expect(refusal([small, ...args])).toMatch(message)
  })

  test('more columns than the limit are refused at once', () => {
    const path = write(
      'wide.csv',
      `${times(1001, (column) => `c${column}`)}\n${times(1001, () => 1)}\n`,
    )
    expect(refusal([path, '--features', 'all'])).toMatch(
      /at most 1,000 columns, and these are 1,001/,
    )
  })
})
