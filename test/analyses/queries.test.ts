import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { seededRandom } from '../support/shapes.js'
import { csvOf, expectFigures, referenceOf, sum } from '../support/study.js'

const { write, report } = workspace()

/** From the definitions: each row gets the mean label, and the mean rank, of the rows it ties with. */
function oracle(labels: number[], scores: number[], query: unknown[], depths: number[]) {
  const ranked = [...labels.keys()].sort((left, right) => scores[right] - scores[left])
  const each = [...new Set(query)].map((name) => {
    const rows = ranked.filter((row) => query[row] === name)
    const gains: number[] = []
    for (let start = 0, end = 0; start < rows.length; start = end) {
      while (end < rows.length && scores[rows[end]] === scores[rows[start]]) end++
      const gain = sum(rows.slice(start, end).map((row) => labels[row])) / (end - start)
      while (gains.length < end) gains.push(gain)
    }
    return { gains, positives: sum(rows.map((row) => labels[row])) }
  })
  const found = each.filter(({ positives }) => positives > 0)
  const both = found.filter(({ gains, positives }) => positives < gains.length)
  const areas = both.map(({ gains, positives }) => {
    const ranks = sum(gains.map((gain, rank) => gain * (gains.length - rank)))
    const pairs = positives * (gains.length - positives)
    return (gains.length * (ranks - (positives * (positives + 1)) / 2)) / pairs
  })
  const dcg = (gains: number[]) => sum(gains.map((gain, rank) => gain / Math.log2(rank + 2)))
  const at = depths.map((k) => {
    const mean = (figure: (top: number[], positives: number) => number) =>
      sum(found.map(({ gains, positives }) => figure(gains.slice(0, k), positives))) / found.length
    return {
      k,
      precision: mean((top) => sum(top) / k),
      recall: mean((top, positives) => sum(top) / positives),
      ndcg: mean((top, positives) => dcg(top) / dcg(Array(Math.min(k, positives)).fill(1))),
    }
  })
  return { count: each.length, rocAuc: sum(areas) / sum(both.map(({ gains }) => gains.length)), at }
}

const { labels, scores, query, queries } = referenceOf('queries')
const at = [1, 3, 10, 50]

describe.each(backends)('$name', ({ api, name }) => {
  test("NDCG and ROC AUC are scikit-learn's, with ties", () => {
    expectFigures(api.evaluate(labels, scores, { query, at }).queries, queries)
  })

  test('each model has its own figures, by the definitions', () => {
    const models = { a: scores, b: scores.map((score: number) => -score) }
    const result = api.evaluateModels(labels, models, { query, at })
    for (const [index, own] of Object.values(models).entries())
      expectFigures(result.models[index].queries, oracle(labels, own, query, at))
  })

  test('a query too large for one block', () => {
    const random = seededRandom(1)
    const labels = Array.from({ length: 90_000 }, () => +(random() < 0.3))
    const scores = labels.map((label) => label + Math.floor(random() * 500) / 100)
    const user = labels.map((_, row) => (row % 20 ? 'a user with a long name' : `u${row % 7}`))
    const depths = [2, 5000, 80_000, 1e9]
    const file = write('large.csv', csvOf({ label: labels, score: scores, user }))
    const flags = `--query user --at ${depths} --backend ${name} --memory 1M`.split(' ')
    const [model] = report([file, ...flags]).models
    expectFigures(model.queries, oracle(labels, scores, user, depths), '', 1e-9)
  })

  test('warns where no query has both classes', () => {
    const result = api.evaluate([0, 1], [0.2, 0.7], { query: ['a', 'b'] })
    expect(result.queries).toEqual({ count: 2, rocAuc: NaN, at: [] })
    expect(result.warnings.join()).toContain('No query has both classes')
  })

  test('refuses weights', () => {
    expect(() => api.evaluate(labels, scores, { query, weights: scores })).toThrow('`weight`')
    expect(() => api.evaluate(labels, scores, { query, truePrevalence: 0.1 })).toThrow(
      '`truePrevalence`',
    )
  })
})
