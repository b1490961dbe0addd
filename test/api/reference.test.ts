import { readFileSync } from 'node:fs'
import { describe, it } from 'vitest'
import { backends } from '../support/backends.js'
import { expectClose } from '../support/close.js'

type Curve = Record<string, number[]>

interface ReferenceCase {
  name: string
  float32: boolean
  labels: number[]
  scores: number[]
  weights: number[] | null
  figures: Record<string, number>
  partialAucs: { maxFpr: number; raw: number; standardized: number }[]
  operatingPoints: ({ threshold: number } & Record<string, number>)[]
  rocCurve: Curve
  fullRocCurve: Curve
  prCurve: Curve
  detCurve: Curve
  confusionCurve: Curve
}

// Written by reference/make_reference.py.
const { beta, cases }: { beta: number; cases: ReferenceCase[] } = JSON.parse(
  readFileSync(new URL('../reference/scikit-learn.json', import.meta.url), 'utf8'),
  (_key, value) => (value === 'Infinity' ? Infinity : value),
)

describe.each(backends)('$name agrees with scikit-learn', ({ api }) => {
  describe.each(cases)('$name', (expected) => {
    const { labels } = expected
    const scores = (expected.float32 ? Float32Array : Float64Array).from(expected.scores)
    const options = expected.weights ? { weights: expected.weights } : {}

    it('on the ranking figures, alone and together', () => {
      const alone = {
        rocAuc: api.rocAuc(labels, scores, options),
        gini: api.gini(labels, scores, options),
        averagePrecision: api.averagePrecision(labels, scores, options),
        prAuc: api.prAuc(labels, scores, options),
        ks: api.ks(labels, scores, options),
      }
      expectClose(alone, expected.figures)
      expectClose(api.evaluate(labels, scores, options), expected.figures)
    })

    it('on partial AUC', () => {
      for (const partial of expected.partialAucs) {
        const limited = { ...options, maxFpr: partial.maxFpr }
        const raw = api.partialAuc(labels, scores, limited)
        const standardized = api.rocAuc(labels, scores, limited)
        expectClose({ maxFpr: partial.maxFpr, raw, standardized }, partial)
        expectClose(api.evaluate(labels, scores, limited).partialAuc, partial)
      }
    })

    it('on the curves', () => {
      const everyPoint = { ...options, dropIntermediate: false }
      expectClose(api.rocCurve(labels, scores, options), expected.rocCurve)
      expectClose(api.rocCurve(labels, scores, everyPoint), expected.fullRocCurve)
      expectClose(api.prCurve(labels, scores, options), expected.prCurve)
      expectClose(api.detCurve(labels, scores, options), expected.detCurve)
      expectClose(api.confusionCurve(labels, scores, options), expected.confusionCurve)
    })

    it('at a threshold, and from hard predictions', () => {
      const ratios = { ...options, beta, zeroDivision: 0 } as const
      for (const point of expected.operatingPoints) {
        const { threshold, ...figures } = point
        const predictions = expected.scores.map((score) => (score >= threshold ? 1 : 0))
        expectClose(api.confusionAt(labels, scores, threshold, ratios), point)
        expectClose(api.evaluate(labels, scores, { ...ratios, threshold }).operatingPoint, point)
        expectClose(api.confusion(labels, predictions, ratios), figures)
      }
    })
  })
})
