import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseHTML } from 'linkedom'
import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { type Point, pointsBySorting } from '../support/oracle.js'
import { makeSample, type Recipe, shapeNames } from '../support/shapes.js'
import { expectFigures } from '../support/study.js'

/** Where the line through the ROC points meets the one from (0, 1) to (1, 0). */
function crossingOf(points: Point[]): number {
  const { tp: positives, fp: negatives } = points[points.length - 1]
  const curve = [{ tp: 0, fp: 0 }, ...points].map(({ tp, fp }) => [fp / negatives, tp / positives])
  const end = curve.findIndex(([x, y]) => x + y >= 1)
  const [[x0, y0], [x1, y1]] = [curve[end - 1], curve[end]]
  return (x0 * (y1 - y0) + (x1 - x0) * (1 - y0)) / (x1 - x0 + (y1 - y0))
}

const RECIPES: Recipe[] = [
  ...shapeNames.flatMap((shape) =>
    [false, true].map((weighted) => ({ shape, rows: 3000, weighted })),
  ),
  { shape: 'standard', rows: 300_000, weighted: true },
  { shape: 'separated classes', rows: 140_000 },
  { shape: 'heavy ties among distinct values', rows: 450_000 },
]

describe.each(backends)('$name', ({ api }) => {
  test.each<[string, number[], number[], number, number[]?]>([
    ['a perfect ranking', [0, 0, 1, 1], [1, 2, 3, 4], 0],
    ['a reversed ranking', [1, 1, 0, 0], [1, 2, 3, 4], 1],
    ['one tie of all rows', [0, 0, 0, 1], [1, 1, 1, 1], 1 / 2],
    ['a crossing at a corner', [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], 1 / 2],
    ['a crossing on an upright step', [0, 1, 0, 0], [4, 3, 2, 1], 1 / 3],
    ['a crossing on a level step', [1, 1, 1, 0, 1], [5, 4, 3, 2, 1], 1 / 4],
    // The tie runs from (0, 1/2) to (1/3, 1).
    ['a crossing within a tie', [1, 1, 0, 0, 0], [3, 2, 2, 1, 1], 1 / 5],
    // The tie runs from (0, 3/4) to (1/2, 1).
    ['weighted rows', [1, 1, 0, 0], [3, 2, 2, 1], 1 / 6, [1.5, 0.5, 2, 2]],
    ['positives alone', [1, 1], [1, 2], NaN],
    ['negatives alone', [0, 0], [1, 2], NaN],
    ['a class of no weight', [0, 1], [1, 2], NaN, [0, 1]],
  ])('the equal error rate of %s', (_, labels, scores, equalErrorRate, weights) => {
    expectFigures(api.evaluate(labels, scores, { weights }), { equalErrorRate })
  })

  test('the true prevalence does not move it', () => {
    const result = api.evaluate([1, 1, 0, 0, 0], [3, 2, 2, 1, 1], { truePrevalence: 0.01 })
    expectFigures(result, { equalErrorRate: 1 / 5 })
  })
})

test.each(RECIPES)('it is where the ROC curve crosses fpr = fnr: %o', (recipe) => {
  const { labels, scores, weights } = makeSample(recipe)
  const equalErrorRate = crossingOf(pointsBySorting({ labels, scores, weights }))
  for (const { name, api } of backends)
    expectFigures(api.evaluate(labels, scores, { weights }), { equalErrorRate }, name)
})

describe('the command line', () => {
  const { folder, run, report } = workspace()
  const text = 'label,score\n1,3\n1,2\n0,2\n0,1\n0,1\n'

  test('shows it in JSON, as null for one class', () => {
    expect(report(['-'], text).models[0].equalErrorRate).toBeCloseTo(0.2, 14)
    expect(report(['-'], 'label,score\n1,3\n1,2\n').models[0].equalErrorRate).toBeNull()
  })

  test('shows it in text and in HTML, on request', () => {
    expect(run(['-', '--metrics', 'equalErrorRate', '--html', 'report.html'], text).stdout).toMatch(
      /Equal error rate +0\.2000 /,
    )
    const { document } = parseHTML(readFileSync(join(folder, 'report.html'), 'utf8'))
    const rows = Array.from(document.querySelectorAll('tr'), ({ children }) =>
      Array.from(children, (cell) => cell.textContent),
    )
    expect(rows).toContainEqual(['Equal error rate', '0.2000', 'lower is better'])
  })
})
