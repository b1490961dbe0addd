import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { pointsByDefinition, rankingFigures } from '../support/oracle.js'
import { makeSample } from '../support/shapes.js'
import { csvOf, expectFigures, outcomeOf, roughAmounts, sum } from '../support/study.js'

const { report } = workspace()

describe.each(backends)('$name', ({ name, api }) => {
  test('each group has the figures of its own rows, at the threshold of the whole', () => {
    const { labels, scores } = makeSample({ shape: '100 distinct values', rows: 300 })
    const [weights, costFn] = [roughAmounts(300, 1), roughAmounts(300, 2)]
    const by = Array.from(labels, (_, row) => ['b', 'a', 'large', 'large'][row % 4])
    const result = api.evaluate(labels, scores, { by, weights, costFp: 1, costFn, best: 'f2' })
    const threshold = Number(result.operatingPoint?.threshold)
    const groups = ['large', 'a', 'b'].map((group) => {
      const pick = (values: ArrayLike<number>) =>
        Array.from(values).filter((_, row) => by[row] === group)
      const own = { labels: pick(labels), scores: pick(scores), weights: pick(weights) }
      const { tp, fp, tn, fn, cost } = outcomeOf(
        { ...own, costFp: 1, costFn: pick(costFn) },
        (row) => own.scores[row] >= threshold,
      )
      const { averagePrecision, ks } = rankingFigures(pointsByDefinition(own))
      const rocAuc = api.rocAuc(own.labels, own.scores, { weights: own.weights })
      const operatingPoint = { threshold, tp, fp, tn, fn, cost }
      const models = [{ rocAuc, averagePrecision, ks, operatingPoint }]
      return { group, rows: own.labels.length, positives: sum(own.labels), models }
    })
    const weighted = groups.map(
      ({ models: [{ rocAuc, operatingPoint: at }] }) => rocAuc * (at.tp + at.fp + at.tn + at.fn),
    )
    const acrossGroups = { groups: 3, skipped: 0, rocAuc: sum(weighted) / sum(weights) }
    expectFigures(result, { groups, acrossGroups })
  })

  test('the means over groups keep every digit, in whatever order the groups come', () => {
    const { labels, scores } = makeSample({ shape: '100 distinct values', rows: 20_000 })
    const columns = [labels, scores, Array.from(labels, (_, row) => row % 2000)]
    const [first, second] = [columns, columns.map((column) => column.toReversed())].map(
      ([labels, scores, by]) => api.evaluate(labels, scores, { by }).acrossGroups,
    )
    expect(first.groups).toBeGreaterThan(1500)
    expect(second).toEqual(first)
  })

  test('groups of one class, or of no weight, are skipped in the mean', () => {
    const result = api.evaluate([0, 1, 1, 1, 0, 1], [0.1, 0.9, 0.2, 0.3, 0.9, 0.1], {
      by: ['both', 'both', 'one', 'one', 'void', 'void'],
      weights: [1, 1, 1, 1, 0, 0],
    })
    expect(result.acrossGroups).toMatchObject({ rocAuc: 1, groups: 1, skipped: 2 })
    expect(result.groups?.map(({ models }) => models[0].rocAuc)).toEqual([1, NaN, NaN])
    expect(result.warnings).toContainEqual(expect.stringContaining('skips 2 groups'))
  })

  test('names are text, in arrays and in files', () => {
    const names = ['007', '7', '9007199254740992', '9007199254740993', 'NA', '__proto__']
    const by = [...names, ...names, '']
    const label = by.map((_, row) => +(row < names.length))
    const flags = ['-', '--by', 'by', '--id', 'id', '--backend', name]
    const id = by.map((value) => value || 'last')
    const fromFile = report(flags, csvOf({ label, score: label, by, id }))
    for (const result of [api.evaluate(label, label, { by, id }), fromFile]) {
      expect(result.groups).toMatchObject([...names, null].map((group) => ({ group })))
      expect(result.ids).toEqual({ distinct: 7, repeated: 6 })
    }
  })

  test('training rows give the gap, and the ids that leak', () => {
    const big = 2n ** 53n
    const train = { labels: [0, 0, 1, 1], scores: [1, 2, 3, 4], id: [big, 1n, 1n, 1n] }
    const id = [big, big, big + 1n, 2n]
    const result = api.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], { id, train })
    expectFigures(result, {
      training: { rows: 4, rocAuc: 1, gap: { rocAuc: 0.25, averagePrecision: 1 / 6, ks: 0.5 } },
      ids: { distinct: 3, repeated: 1, repeatedInTraining: 2, inTraining: 2 },
    })
    expect(result.warnings.join()).toMatch(/same id as 1 row.*hold the id of 2 rows/)
  })
})
