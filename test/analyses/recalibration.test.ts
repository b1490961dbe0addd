import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { evaluate, evaluateTable } from '../../src/index.js'
import { backends } from '../support/backends.js'
import { noise } from '../support/noise.js'

const cases = JSON.parse(readFileSync('test/reference/recalibration.json', 'utf8'))
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit))

/** As the manual applies a map. */
function apply(map, score) {
  if (map.method === 'sigmoid')
    return sigmoid(
      map.intercept + map.slope * (map.input === 'logit' ? Math.log(score / (1 - score)) : score),
    )
  const { scores, probabilities } = map
  const at = scores.findIndex((each) => each >= score)
  if (at <= 0) return probabilities.at(at)
  const share = (scores[at] - score) / (scores[at] - scores[at - 1])
  return probabilities[at] - share * (probabilities[at] - probabilities[at - 1])
}

describe.each(backends)('$name', ({ api }) => {
  describe.each(['isotonic', 'sigmoid'] as const)('%s', (recalibrate) => {
    test.each(cases)('is scikit-learn’s on $name', ({ fitting, held, ...expected }) => {
      const { labels, scores, weights } = held
      const asked = { weights, netBenefit: [0.1, 0.3], costFp: 1, costFn: 6, expectedLoss: true }
      const model = api.evaluate(labels, scores, {
        ...asked,
        recalibrate,
        chooseOn: fitting,
      })
      const { probabilities, brier, logLoss } = expected[recalibrate]
      for (const [row, score] of scores.entries())
        expect(apply(model.recalibration, score)).toBeCloseTo(probabilities[row], 8)
      expect(model.calibration.brier).toBeCloseTo(brier, 8)
      expect(model.calibration.logLoss).toBeCloseTo(logLoss, 7)

      // The map serves what needs probabilities, and nothing else.
      const mapped = api.evaluate(labels, probabilities, { ...asked, calibration: true })
      const plain = api.evaluate(labels, scores, {
        weights,
        calibration: true,
        costFp: 1,
        costFn: 6,
      })
      expect(model.expectedLoss.cost).toBeCloseTo(mapped.expectedLoss.cost, 8)
      expect(model.netBenefit[1].netBenefit).toBeCloseTo(mapped.netBenefit[1].netBenefit, 8)
      expect(model.calibration.slope).toBeCloseTo(mapped.calibration.slope, 6)
      expect([model.rocAuc, model.operatingPoint]).toEqual([plain.rocAuc, plain.operatingPoint])
      expect(model.recalibration.before?.brier).toBe(plain.calibration?.brier)
    })
  })
})

test('an isotonic fit over many ranges pools as a plain one does', () => {
  const scores = Float64Array.from({ length: 600_000 }, (_, row) => Math.round(1e5 * noise(row)))
  const labels = Uint8Array.from(scores, (score, row) => +(noise(-row - 0.5) < (score / 1e5) ** 3))
  const ties = Array.from({ length: 100_001 }, () => [0, 0])
  for (const [row, score] of scores.entries())
    ties[score] = [ties[score][0] + labels[row], ties[score][1] + 1]
  const steps = []
  for (let [hits, rows] of ties.filter(([, rows]) => rows > 0)) {
    while (steps.length > 0 && steps.at(-1)[0] * rows >= hits * steps.at(-1)[1]) {
      const [more, ofRows] = steps.pop()
      ;[hits, rows] = [hits + more, rows + ofRows]
    }
    steps.push([hits, rows])
  }
  const { recalibration } = evaluate([0, 1], [0, 1], {
    recalibrate: 'isotonic',
    chooseOn: { labels, scores },
  })
  expect([...new Set(recalibration.probabilities)]).toEqual(
    steps.map(([hits, rows]) => hits / rows),
  )
})

describe('a doubtful fit says so', () => {
  const [{ fitting, held }] = cases
  const reportOf = (recalibrate, chooseOn) =>
    evaluate(held.labels, held.scores, { recalibrate, chooseOn })

  test.each(['isotonic', 'sigmoid'])('%s, on few positives or on inverted scores', (method) => {
    const few = { labels: fitting.labels.slice(0, 60), scores: fitting.scores.slice(0, 60) }
    expect(reportOf(method, few).warnings.join()).toMatch(/fitted on only \d+ positives/)
    const inverted = reportOf(method, {
      ...fitting,
      scores: fitting.scores.map((score) => 1 - score),
    })
    expect(inverted.warnings.join()).toContain('would turn the ranking round')
    if (method === 'sigmoid') expect(inverted.calibration).toBeNull()
  })

  test('where there is no fit, no figure stands in for it', () => {
    for (const labels of [
      [0, 0, 1, 1],
      [0, 0, 0, 0],
    ]) {
      const { warnings, ...model } = reportOf('sigmoid', { labels, scores: [0.1, 0.2, 0.3, 0.4] })
      expect(model).toMatchObject({ recalibration: null, calibration: null })
      expect(warnings.join()).toContain('No map could be fitted')
    }
  })
})

test('groups, labels and a chosen threshold go with it', () => {
  const [{ fitting, held, sigmoid: expected }] = cases
  const tableOf = ({ labels, scores }) => ({
    label: labels,
    other: labels,
    score: scores,
    copy: scores,
    g: labels.map((_, row) => row % 2),
  })
  const options = {
    recalibrate: 'sigmoid',
    chooseOn: tableOf(fitting),
    by: 'g',
    best: 'f1',
  } as const
  const { models, groups } = evaluateTable(tableOf(held), options)
  expect(models[0].choice.chosenOn).not.toBeNull()
  expect(
    (groups[0].models[0].calibration.brier + groups[1].models[0].calibration.brier) / 2,
  ).toBeCloseTo(expected.brier, 8)
  const { perLabel } = evaluateTable(tableOf(held), {
    ...options,
    multilabel: ['label', 'other'],
    score: ['score', 'copy'],
  }).multilabel
  expect(perLabel[1].calibration.brier).toBeCloseTo(expected.brier, 8)
})
