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
  const deciles = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((k) => earlier.findIndex((at) => at >= k / 10))
  const ends = [...new Set(deciles), all.length - 1]
  const [a, b] = sides.map(({ shares, rows }) =>
    ends.map((end, bin) => shares[end] - (shares[ends[bin - 1]] ?? 0) || 0.5 / rows),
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
    expect(driftOf(wide, narrow).drift).toEqual({ psi: 0, ks: 0 })
    expect(driftOf(narrow, wide).drift).toEqual({ psi: 0, ks: 0 })
    const moved = scoresOf(2000, 2, 1, 2)
    const expected = plainDrift({ scores: wide }, { scores: moved })
    expectFigures(driftOf(narrow, moved).drift, expected)
    expectFigures(driftOf(wide, Float32Array.from(moved)).drift, expected)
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
    expect(warned(30, 1).warning).toBeUndefined()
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
