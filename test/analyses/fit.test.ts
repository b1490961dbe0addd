import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { placementsOf, standardErrorOf } from '../support/delong.js'
import { seededRandom } from '../support/shapes.js'
import { csvOf, sum } from '../support/study.js'

const { write, run } = workspace()

/** How far the positives' normal scores are lifted to give each true ROC AUC. */
const LIFTS = {
  0.2: -1.19,
  0.6: 0.358,
  0.75: 0.954,
  0.8: 1.19,
  0.81: 1.242,
  0.95: 2.326,
  0.99: 3.29,
}

interface Recipe {
  auc: keyof typeof LIFTS
  positives: number
  negatives?: number
  /** How often each positive is repeated. */
  copies?: number
  weighted?: boolean
}

function drawer(seed: number) {
  const random = seededRandom(seed)
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  return ({ auc, positives, negatives = 1000, copies = 1, weighted }: Recipe) => {
    const real = Array.from({ length: positives }, () => normal() + LIFTS[auc])
    const scores = [
      ...Array.from({ length: negatives }, normal),
      ...real.flatMap((score) => Array<number>(copies).fill(score)),
    ]
    const labels = Uint8Array.from(scores, (_, row) => +(row >= negatives))
    return {
      labels,
      scores,
      weights: weighted ? scores.map(() => Math.exp(1.5 * normal())) : undefined,
    }
  }
}

describe.each(backends)('$name', ({ api }) => {
  function judge(training: Recipe, held: Recipe, draw = drawer(1)) {
    const [train, rows] = [draw(training), draw(held)]
    const result = api.evaluate(rows.labels, rows.scores, { weights: rows.weights, train })
    return { ...result.training, warnings: result.warnings.join(), tables: [train, rows] }
  }
  const many = { positives: 5000, negatives: 5000 }

  test.each<[string, RegExp, Recipe, Recipe]>([
    ['overfitted', /gap of 0\.1\d+ is more/, { auc: 0.95, ...many }, { auc: 0.8, ...many }],
    ['overfitted', /is more/, { auc: 0.6, ...many }, { auc: 0.2, ...many }],
    ['underfitted', /Weak features/, { auc: 0.6, ...many }, { auc: 0.6, ...many }],
    ['neither', /under the 0.02/, { auc: 0.8, ...many }, { auc: 0.8, ...many }],
    ['neither', /higher on these/, { auc: 0.6, ...many }, { auc: 0.8, ...many }],
    ['neither', /inverted/, { auc: 0.2, ...many }, { auc: 0.2, ...many }],
    ['neither', /too few positives.*within/, { auc: 0.8, ...many }, { auc: 0.75, positives: 12 }],
    ['neither', /too few positives.*needs 10/, { auc: 0.99, ...many }, { auc: 0.6, positives: 9 }],
    ['neither', /too few negatives/, { auc: 0.8, ...many }, { auc: 0.8, ...many, negatives: 5 }],
    ['neither', /undefined on the training/, { auc: 0.8, positives: 0 }, { auc: 0.8, ...many }],
    ['neither', /undefined on these/, { auc: 0.8, ...many }, { auc: 0.8, positives: 0 }],
  ])('%s: %s', (verdict, grounds, training, held) => {
    const result = judge(training, held)
    expect(result).toMatchObject({ verdict, grounds: expect.stringMatching(grounds) })
    expect(result.warnings.includes(`The model is ${verdict}. ${result.grounds}`)).toBe(
      verdict !== 'neither',
    )
  })

  test('a gap that is more than chance but too narrow to matter is not overfitting', () => {
    const size = { positives: 60_000, negatives: 60_000 }
    const { verdict, gap } = judge({ auc: 0.81, ...size }, { auc: 0.8, ...size })
    expect(gap?.rocAuc).toBeGreaterThan(0.007)
    expect(verdict).toBe('neither')
  })

  const chanceIn = (grounds = '') => Number(/the ([\d.]+) that chance/.exec(grounds)?.[1])

  test("chance is from DeLong's variance, where that is the larger", () => {
    // Positives far above or far below every negative vary more than Hanley and McNeil suppose.
    const [train, rows] = [10, 30].map((missed) => ({
      labels: Uint8Array.from({ length: 300 }, (_, row) => +(row < missed || row >= 200 + missed)),
      scores: Array.from({ length: 300 }, (_, row) => row),
    }))
    const errors = [train, rows].map(({ labels, scores }) =>
      standardErrorOf(placementsOf(labels, scores)),
    )
    const { training } = api.evaluate(rows.labels, rows.scores, { train })
    expect(chanceIn(training?.grounds)).toBeCloseTo(1.96 * Math.hypot(...errors), 4)
  })

  test("with weights, chance is bounded from Kish's effective number of positives", () => {
    const size = { positives: 500, negatives: 20_000, weighted: true }
    const {
      rocAuc = NaN,
      gap,
      grounds,
      tables,
    } = judge({ auc: 0.99, ...size }, { auc: 0.75, ...size })
    const [inTraining, inHeld] = tables.map(({ weights = [] }) => {
      const own = weights.slice(size.negatives)
      return sum(own) ** 2 / sum(own.map((weight) => weight ** 2))
    })
    const held = rocAuc - (gap?.rocAuc ?? NaN)
    const pooled = (rocAuc * inTraining + held * inHeld) / (inTraining + inHeld)
    const variance = (pooled * (1 - pooled)) / inTraining + (held * (1 - held)) / inHeld
    expect(chanceIn(grounds)).toBeCloseTo(1.96 * Math.sqrt(variance), 4)
  })
})

describe('in simulation', () => {
  function overfittedShare(training: Recipe, held: Recipe, runs: number): number {
    const draw = drawer(7)
    const verdicts = Array.from({ length: runs }, () => {
      const { labels, scores, weights } = draw(held)
      return backends[0].api.evaluate(labels, scores, { weights, train: draw(training) }).training
        ?.verdict
    })
    return verdicts.filter((verdict) => verdict === 'overfitted').length / runs
  }

  test.each<[string, Recipe, Partial<Recipe>]>([
    ['common positives', { auc: 0.8, positives: 300 }, {}],
    ['rare positives', { auc: 0.8, positives: 15 }, { positives: 45, negatives: 3000 }],
    ['rare positives and a strong model', { auc: 0.95, positives: 12 }, {}],
    ['few positives in training', { auc: 0.95, positives: 300 }, { positives: 12 }],
    ['over-sampled positives', { auc: 0.8, positives: 20 }, { copies: 50 }],
    ['uneven weights', { auc: 0.8, positives: 200, weighted: true }, {}],
  ])('a model with no true gap is seldom called overfitted: %s', (_, held, training) => {
    expect(overfittedShare({ ...held, ...training }, held, 150)).toBeLessThan(0.05)
  })

  test.each<[string, Recipe, Partial<Recipe>]>([
    ['common positives', { auc: 0.75, positives: 2000, negatives: 2000 }, { auc: 0.8 }],
    ['rare positives', { auc: 0.8, positives: 20 }, { auc: 0.99, positives: 60, negatives: 3000 }],
    ['over-sampled positives', { auc: 0.8, positives: 30 }, { auc: 0.99, copies: 30 }],
    ['uneven weights', { auc: 0.75, positives: 500, weighted: true }, { auc: 0.99 }],
  ])('a real gap is found: %s', (_, held, training) => {
    expect(overfittedShare({ ...held, ...training }, held, 50)).toBeGreaterThan(0.85)
  })
})

test('each model of a file has its own verdict, which a gate refuses as no figure', () => {
  const draw = drawer(2)
  for (const [file, auc] of [
    ['train.csv', 0.99],
    ['held.csv', 0.8],
  ] as const) {
    const { labels, scores } = draw({ auc, positives: 500 })
    write(
      file,
      csvOf({ label: labels, deep: scores, weak: draw({ auc: 0.6, positives: 500 }).scores }),
    )
  }
  const args = 'held.csv --train train.csv --score deep --score weak'.split(' ')
  expect(run(args).stdout).toMatch(
    /Fit of deep.*Verdict: overfitted.*Fit of weak.*Verdict: underfitted/s,
  )
  for (const gate of [
    ['--gate', 'training.verdict>=1'],
    ['--min', 'training.grounds=1'],
  ])
    expect(run([...args, ...gate]).stderr).toContain('has no figure "training.')
})
