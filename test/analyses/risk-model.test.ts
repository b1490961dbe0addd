import { describe, expect, test } from 'vitest'
import type { Interval } from '../../src/metrics/interval.js'
import { type Api, backends } from '../support/backends.js'
import { seededRandom } from '../support/shapes.js'

const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit))
const logits = Array.from({ length: 200 }, (_, row) => ((row * 37) % 101) / 20 - 3)
const labels = logits.map((x, row) => +(((row * 53) % 97) / 97 < sigmoid(0.7 * x - 0.3)))
const risks = logits.map(sigmoid)
const weights = logits.map((_, row) => 1 + (row % 3))

// From scikit-learn's unpenalised fit and SciPy's root: plain, weighted, and with both priors corrected.
const GLM = [
  {
    slope: 0.56420782606,
    intercept: -0.19333907056,
    observedOverExpected: 0.92379966641,
    normalizedEntropy: 0.94678217381,
  },
  {
    slope: 0.55366577938,
    intercept: -0.18197212823,
    observedOverExpected: 0.92860020139,
    normalizedEntropy: 0.95174032207,
  },
  {
    slope: 0.55660899203,
    intercept: -0.74711654629,
    observedOverExpected: 0.59434520883,
    normalizedEntropy: 1.03285125526,
  },
]
const WALD = { slope: [0.33942216, 0.78899349], intercept: [-0.53676117, 0.15008303] }

const near = (figures: Record<string, number>, digits = 8) =>
  Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, digits)]),
  )

const oneModel =
  (api: Api) => (classes: number[], score: number[], options: Parameters<Api['evaluate']>[2]) =>
    api.evaluateModels(classes, { score }, options)

describe.each(backends)('$name', ({ api }) => {
  const evaluate = oneModel(api)

  test.each([
    [0, {}],
    [1, { weights }],
    [2, { truePrevalence: 0.1, trainNegativeRate: 0.25 }],
  ])(
    'calibration matches a logistic fit, from risks and from logits: case %i',
    (index, options) => {
      for (const scores of [risks, logits]) {
        const { models, warnings } = evaluate(labels, scores, {
          ...options,
          calibration: true,
          logits: scores === logits,
          ci: 'bootstrap',
          replicates: 100,
        })
        const { calibration } = models[0]
        expect(calibration).toMatchObject(near(GLM[index]))
        expect(!!calibration?.reliability[0].interval).toBe(index === 0)
        expect(/Calibration has no intervals/.test(warnings.join())).toBe(index > 0)
        if (index > 0) expect(calibration?.intervals).toBeUndefined()
        else
          for (const [name, [lower, upper]] of Object.entries(WALD))
            expect(calibration?.intervals).toMatchObject({ [name]: near({ lower, upper }, 5) })
      }
    },
  )

  test('the slope is found for logits on any scale', () => {
    for (const scale of [300, -1, 0.001]) {
      const scores = logits.map((logit) => logit * scale)
      const { calibration } = evaluate(labels, scores, { calibration: true, logits: true })
        .models[0]
      expect(Number(calibration?.slope) * scale).toBeCloseTo(GLM[0].slope, 8)
    }
  })

  test.each([
    [[0.1, 0.2, 0.7, 0.8], /separates the classes/],
    [[0.1, 0.4, 0.4, 0.8], /separates the classes/],
    [[0.3, 0.3, 0.3, 0.3], /Every probability is the same/],
  ])('%j has no slope', (scores, cause) => {
    const { models, warnings } = evaluate([0, 0, 1, 1], scores, { calibration: true })
    expect(models[0].calibration?.slope).toBeNaN()
    expect(models[0].calibration?.intercept).not.toBeNaN()
    expect(warnings.join()).toMatch(cause)
  })

  test('logits are flagged from 0, keep a large loss, and are doubted within [0, 1]', () => {
    const [model] = evaluate([0, 1], [800, 0], { logits: true, calibration: true }).models
    expect(model.operatingPoint).toMatchObject({ threshold: 0, tp: 1 })
    expect(model.calibration?.logLoss).toBeCloseTo((800 + Math.LN2) / 2, 10)
    expect(evaluate(labels, risks, { logits: true }).warnings.join()).toMatch(/read as logits/)
    const costs = { expectedLoss: true, costFp: 1, costFn: 4 }
    expect(evaluate(labels, logits, { ...costs, logits: true }).models[0].expectedLoss).toEqual(
      evaluate(labels, risks, costs).models[0].expectedLoss,
    )
  })

  test('only scores a hair outside [0, 1] are clipped', () => {
    const upTo = (top: number) =>
      evaluate([0, 1, 0, 1], [0.1, 0.3, 0.6, top], { calibration: true, netBenefit: [0.2] })
    expect(upTo(1.00001).models[0].calibration).toEqual(upTo(1).models[0].calibration)
    expect(upTo(1.00001).warnings.join()).toMatch(/clipped/)
    expect(upTo(1.01).models[0]).toMatchObject({ calibration: null, netBenefit: null })
    expect(upTo(1.01).warnings.join()).toMatch(/Left out: calibration and net benefit/)
  })

  test('net benefit is the mean gain of the rows flagged', () => {
    const netBenefit = [0.5, 0.1, 0.99]
    const gain = (risk: number, from: number) =>
      risks.reduce(
        (sum, own, row) =>
          sum + (own >= from ? weights[row] * (labels[row] || -risk / (1 - risk)) : 0),
        0,
      ) / weights.reduce((sum, weight) => sum + weight)
    for (const scores of [risks, logits])
      expect(
        evaluate(labels, scores, { weights, netBenefit, logits: scores === logits }).models[0]
          .netBenefit,
      ).toEqual(
        netBenefit.map((threshold) =>
          near({ threshold, netBenefit: gain(threshold, threshold), treatAll: gain(threshold, 0) }),
        ),
      )
  })

  test('likelihood ratios, also with an empty cell', () => {
    const at = (threshold: number) =>
      evaluate([0, 0, 0, 1, 0, 1], [1, 2, 3, 4, 5, 6], { threshold, ci: 'wilson' }).models[0]
        .operatingPoint
    expect(at(5)).toMatchObject(
      near({ flagRate: 1 / 3, positiveLikelihoodRatio: 2, negativeLikelihoodRatio: 2 / 3 }),
    )
    expect(at(6)?.intervals?.positiveLikelihoodRatio?.upper).toBe(Infinity)
    expect(at(6)?.intervals?.positiveLikelihoodRatio?.lower).toBeGreaterThan(0)
    expect(at(4)?.intervals?.negativeLikelihoodRatio?.lower).toBe(0)
  })
})

describe('coverage', () => {
  const evaluate = oneModel(backends[0].api)
  const TRIALS = 600
  function expectCoverage(trial: () => Record<string, [Interval | undefined, number]>): void {
    const covered: Record<string, number> = {}
    for (let done = 0; done < TRIALS; done++)
      for (const [name, [interval, truth]] of Object.entries(trial()))
        covered[name] =
          (covered[name] ?? 0) +
          +(!!interval && interval.lower <= truth && truth <= interval.upper) / TRIALS
    for (const [name, share] of Object.entries(covered)) expect(share, name).toBeGreaterThan(0.92)
  }

  test.each([
    [200, 0.3],
    [1000, 0.02],
  ])('%i rows at a prevalence of %f', (rows, prevalence) => {
    const random = seededRandom(rows)
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    // Unit normals 2 apart, cut halfway.
    const [recall, auc, prior] = [0.841345, 0.92135, Math.log(prevalence / (1 - prevalence))]
    expectCoverage(() => {
      const classes = Array.from({ length: rows }, () => +(random() < prevalence))
      const scores = classes.map((label) => prior + 2 * (normal() + 2 * label - 1))
      const [model] = evaluate(classes, scores, {
        logits: true,
        calibration: true,
        ci: 'delong',
        threshold: prior,
      }).models
      const [fit, point, bin] = [
        model.calibration?.intervals,
        model.operatingPoint?.intervals,
        model.calibration?.reliability.at(-1),
      ]
      return {
        slope: [fit?.slope, 1],
        intercept: [fit?.intercept, 0],
        observedOverExpected: [fit?.observedOverExpected, 1],
        bin: [bin?.interval, Number(bin?.meanProbability)],
        flagRate: [point?.flagRate, prevalence * recall + (1 - prevalence) * (1 - recall)],
        positive: [point?.positiveLikelihoodRatio, recall / (1 - recall)],
        negative: [point?.negativeLikelihoodRatio, (1 - recall) / recall],
        ...(prevalence > 0.1 && { logit: [model.rocAucLogitInterval, auc] }),
      }
    })
  })

  test('with rare positives, the logit interval covers or a warning says that they are too few', () => {
    const random = seededRandom(3)
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    const study = (positives: number) => {
      const classes = Array.from({ length: 50 * positives }, (_, row) => +(row < positives))
      return evaluate(
        classes,
        classes.map((label) => normal() + 2 * label),
        { ci: 'delong' },
      )
    }
    expect(study(20).warnings.join()).toMatch(/too small for its intervals/)
    expectCoverage(() => ({ logit: [study(60).models[0].rocAucLogitInterval, 0.92135] }))
  })

  test("at AUC 0.96 with 40 cases, DeLong's interval draws a warning and the logit one covers", () => {
    const random = seededRandom(7)
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    const classes = Array.from({ length: 140 }, (_, row) => +(row < 40))
    expectCoverage(() => {
      const { models, warnings } = evaluate(
        classes,
        classes.map((label) => normal() + 2.47584 * label),
        { ci: 'delong' },
      )
      expect(warnings.join()).toMatch(/Prefer the logit interval|no width/)
      return { logit: [models[0].rocAucLogitInterval, 0.96] }
    })
  })
})
