import { describe, expect, test } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { seededRandom } from '../support/shapes.js'
import { csvOf, expectFigures, referenceOf, roughAmounts, sum } from '../support/study.js'

type Sample = { scores: number[]; weights?: ArrayLike<number> }

const { write, report, refusal } = workspace()
const labelsFor = ({ length }: ArrayLike<number>) => Array.from({ length }, (_, row) => row % 2)

function scoresOf(rows: number, seed: number, power: number, digits: number): number[] {
  const random = seededRandom(seed)
  return Array.from({ length: rows }, () => +(random() ** power).toFixed(digits))
}

/** By the definitions, from each sample's share at or below every score. */
function plainDrift(...samples: [Sample, Sample]) {
  const all = Float64Array.from(new Set(samples.flatMap(({ scores }) => scores))).sort()
  const sides = samples.map(({ scores, weights = scores.map(() => 1) }) => {
    const at = new Map<number, number>()
    for (const [row, score] of scores.entries()) at.set(score, (at.get(score) ?? 0) + weights[row])
    const total = sum(weights)
    let below = 0
    const shares = all.map((score) => {
      below += at.get(score) ?? 0
      return below / total
    })
    return { shares, rows: Array.from(weights).filter(Boolean).length }
  })
  const [earlier, now] = sides.map(({ shares }) => shares)
  const deciles = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((k) =>
    earlier.findIndex((at) => at >= k / 10 - 1e-12),
  )
  const between = (shares, start, end) => shares[end] - (shares[start] ?? 0)
  const heavy = deciles.filter((at) => between(earlier, at - 1, at) >= 0.1 - 1e-12)
  const ends = [...deciles.slice(0, 9), ...heavy.flatMap((at) => [at - 1, at]), all.length - 1]
    .filter((end, at, list) => end >= 0 && list.indexOf(end) === at)
    .sort((left, right) => left - right)
  const [a, b] = sides.map(({ shares, rows }) =>
    ends.map((end, bin) => between(shares, ends[bin - 1], end) || 0.5 / rows),
  )
  return {
    psi: sum(a.map((share, bin) => (share - b[bin]) * Math.log(share / b[bin]))),
    ks: earlier.reduce((most, share, at) => Math.max(most, Math.abs(share - now[at])), 0),
  }
}

describe.each(backends)('on $name', ({ name, api: { evaluate, evaluateModels } }) => {
  const driftOf = (earlier: ArrayLike<number>, now: ArrayLike<number>) =>
    evaluate(labelsFor(now), now, { reference: { scores: earlier } })

  test("drift is SciPy's KS and NumPy's PSI, with ties and empty bins", () => {
    for (const { earlier, now, drift } of referenceOf('drift'))
      expectFigures(driftOf(earlier, now).drift, drift)
  })

  test.each([
    [true, true],
    [true, false],
    [false, true],
  ])('weights count in the reference (%s) and in the main rows (%s)', (...areWeighted) => {
    const [reference, now] = areWeighted.map((isWeighted, side) => ({
      scores: scoresOf(700, side + 1, 1 + side, 2),
      weights: isWeighted ? roughAmounts(700, side + 3) : undefined,
    }))
    const options = { weights: now.weights, reference }
    const { drift } = evaluate(labelsFor(now.scores), now.scores, options)
    expectFigures(drift, plainDrift(reference, now))
  })

  test('the same values as float32 and as float64 have not drifted', () => {
    const wide = [...scoresOf(3000, 1, 2, 2).map((score) => score - 0.25), Infinity, -Infinity]
    const narrow = Float32Array.from(wide)
    const complements = wide.map((score) => 1 - (1 - score))
    for (const logged of [narrow, Array.from(narrow), complements]) {
      expect(driftOf(wide, logged).drift).toMatchObject({ psi: 0, ks: 0 })
      expect(driftOf(logged, wide).drift).toMatchObject({ psi: 0, ks: 0 })
    }
    const moved = scoresOf(2000, 2, 1, 2)
    const expected = plainDrift({ scores: wide }, { scores: moved })
    expectFigures(driftOf(narrow, moved).drift, expected)
    expectFigures(driftOf(wide, Float32Array.from(moved)).drift, expected)
  })

  test('a value that most of the reference has is a bin of its own', () => {
    const ratings = (top) =>
      Array.from({ length: 100 }, (_, row) => (row < top ? 5 : 1 + (row % 4)))
    const expected = 0.82 * Math.log(0.92 / 0.1) + 0.82 * Math.log(0.9 / 0.08)
    expect(driftOf(ratings(92), ratings(10)).drift?.psi).toBeCloseTo(expected, 12)
  })

  test('a segment is set against its own rows in the reference', () => {
    const [low, high, lower] = [1, 0.3, 2].map((power) => scoresOf(500, 1, power, 3))
    const by = [...low.map(() => 'low'), ...high.map(() => 'high')]
    const reference = { scores: [...low, ...high], by }
    const { groups } = evaluate(labelsFor(by), [...lower, ...high], { by, reference })
    expect(
      Object.fromEntries(groups.map(({ group, models }) => [group, models[0].drift.psi])),
    ).toEqual({
      high: 0,
      low: expect.closeTo(plainDrift({ scores: low }, { scores: lower }).psi, 12),
    })
  })

  test('constant and infinite scores have a drift', () => {
    for (const value of [0, Infinity, -Infinity]) {
      const [earlier, now] = [Array(4).fill(value), [0, 1, value]]
      expectFigures(driftOf(earlier, now).drift, plainDrift({ scores: earlier }, { scores: now }))
    }
  })

  test('a large PSI is warned of, unless so few rows give it by chance', () => {
    const warned = (rows: number, power: number) => {
      const { drift, warnings } = driftOf(scoresOf(rows, 1, 1, 6), scoresOf(rows, 2, power, 6))
      return { psi: drift?.psi, warning: warnings.find((each) => each.includes('PSI')) }
    }
    expect(warned(5000, 1).warning).toBeUndefined()
    expect(warned(5000, 1.5).warning).toContain('moved somewhat')
    expect(warned(5000, 3).warning).toContain('moved far')
    expect(warned(30, 1).psi).toBeGreaterThan(0.1)
    expect(warned(30, 1).warning).toContain('too few rows to tell')
  })

  test("the reference needs each model's scores, and as many of each", () => {
    const failure = (scores: Record<string, number[]>) =>
      errorOf(() => evaluateModels([0, 1], { a: [0, 1], b: [1, 0] }, { reference: { scores } }))
    expect(String(failure({ a: [1] }))).toMatch(/In reference: scores of "b" must be an array/)
    expect(failure({ a: [1], b: [1, 2] })).toMatchObject({ code: 'LENGTH_MISMATCH' })
    expect(failure({ a: [], b: [] })).toMatchObject({ code: 'EMPTY_INPUT' })
  })

  test('files past --memory give the same, on two threads', () => {
    const [earlier, now] = [scoresOf(60_000, 1, 1, 4), scoresOf(220_000, 2, 1.1, 4)]
    // Sorted rows put the cuts in the wrong places.
    earlier.sort((left, right) => left - right)
    write('earlier.csv', csvOf({ label: labelsFor(earlier), score: earlier }))
    write('now.csv', csvOf({ label: labelsFor(now), score: now }))
    const flags = `--reference earlier.csv --memory 1M --threads 2 --backend ${name}`
    const { models } = report(['now.csv', ...flags.split(' ')])
    expectFigures(models[0].drift, plainDrift({ scores: earlier }, { scores: now }))
  })
})

test('a reference with another score column is refused', () => {
  write('a.csv', 'label,score\n0,0.1\n1,0.9\n')
  write('b.csv', 'label,probability\n0,0.1\n1,0.9\n')
  expect(refusal(['a.csv', '--reference', 'b.csv'])).toContain('the same score columns')
  expect(refusal(['a.csv', '--score', 'score', '--reference', 'b.csv'])).toMatch(/b\.csv.*"score"/)
})

test('periods are set against the whole reference, and a segment that it lacks against nothing', () => {
  const score = scoresOf(400, 1, 1, 3).sort()
  const [ts, shop] = [score.map((_, row) => `2026-0${1 + (row >= 200)}-01`), labelsFor(score)]
  write('whole.csv', csvOf({ score }))
  write('sliced.csv', csvOf({ score, ts, shop }))
  const { groups, warnings } = report(
    'sliced.csv --reference whole.csv --by ts:month --by shop'.split(' '),
  )
  const [first, , ...shops] = groups.map(({ models }) => models[0].drift.psi)
  expect(first).toBeCloseTo(plainDrift({ scores: score }, { scores: score.slice(0, 200) }).psi, 12)
  expect(shops).toEqual([null, null])
  expect(warnings.join()).toMatch(/reference.*"shop"/)
})

test('drift needs no labels, counts rows that a join leaves out, and filters only the main rows', () => {
  const [earlier, score] = [scoresOf(90, 1, 1, 1), scoresOf(80, 2, 2, 1)]
  write('then.csv', csvOf({ score: earlier }))
  write('logged.csv', csvOf({ id: [...score.keys()], score }))
  write('late.csv', 'id,label\n0,0\n1,1\n')
  const args = ['logged.csv', '--reference', 'then.csv']
  const alone = report(args)
  expect(Object.keys(alone)).toEqual(['rows', 'dropped', 'backend', 'models', 'warnings'])
  expect(Object.keys(alone.models[0])).toEqual(['score', 'drift'])
  expectFigures(alone.models[0].drift, plainDrift({ scores: earlier }, { scores: score }))
  const { models } = report([...args, ...'--labels late.csv --on id --where id<50'.split(' ')])
  expectFigures(models[0].drift, plainDrift({ scores: earlier }, { scores: score.slice(0, 50) }))
  expect(refusal([...args, '--curves', 'out'])).toContain('--curves needs labels')
})
