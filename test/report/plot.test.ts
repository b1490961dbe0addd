// rocsweep/plot, as built.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { evaluate, evaluateModels, evaluateMulticlass, toJson } from '../../dist/index.js'
import { evaluateFile } from '../../dist/node.js'
import { plots } from '../../dist/plot.js'
import { inBrowser } from '../support/browser.js'

const labels = [0, 0, 1, 1, 0, 1]
const scores = [0.1, 0.6, 0.35, 0.8, 0.2, 0.9]
const CURVES = ['roc', 'roc-log', 'precision-recall', 'gain']
const NASTY = '<b>&"</svg>'

test('a result gets the plots of what it holds', async () => {
  expect(Object.keys(plots(evaluate(labels, scores, { plotPoints: true })))).toEqual(CURVES)
  const options = { checks: true, calibration: true, by: [1, 1, 1, 2, 2, 2] }
  expect(Object.keys(plots(evaluate(labels, scores, options)))).toEqual([
    'scores-1',
    'calibration',
    'segments',
  ])
  expect(Object.keys(plots(evaluateMulticlass(['a', 'b', 'c'], ['a', 'c', 'c'])))).toEqual([
    'confusion',
  ])
  const report = await evaluateFile('examples/breast-cancer.csv', {
    score: ['logistic', 'forest'],
    plotPoints: true,
  })
  expect(plots(report).roc).toMatch(/>logistic: AUC 0\.\d{3}<.*>forest: AUC /s)
})

test('the dot is at the operating point', () => {
  const { roc } = plots(evaluate(labels, scores, { plotPoints: true }))
  const [dot] = /<circle[^>]*>/.exec(roc)
  const at = (name) => Number(new RegExp(`${name}="([\\d.]+)"`).exec(dot)[1])
  // The frame runs from 56 to 424 across, and from 380 up to 12.
  expect((at('cx') - 56) / 368).toBeCloseTo(1 / 3)
  expect((380 - at('cy')) / 368).toBeCloseTo(2 / 3)
  expect(roc).not.toContain('var(')
})

test('a stored report draws as the result did', () => {
  const result = evaluate(labels, [...scores.slice(0, -1), Infinity], {
    plotPoints: true,
    threshold: 0.5,
    by: [1, 1, 2, 3, 3, 3],
  })
  expect(plots(JSON.parse(toJson(result)))).toEqual(plots(result))
})

test.each([
  [evaluate(labels, scores), /plotPoints: true/],
  [evaluate([1, 1], [0.2, 0.3], { plotPoints: true }), /only one class/],
  [Promise.resolve(), /awaited/],
  [undefined, /takes the result/],
  [JSON.parse(readFileSync('package.json', 'utf8')), /takes the result/],
])('what cannot be drawn says why: %#', (result, message) => {
  expect(() => plots(result)).toThrow(message)
})

inBrowser('a plot as a file', (browser) => {
  test('is well-formed, and names stay text', async () => {
    const by = [NASTY, NASTY, NASTY, 'b', 'b', 'b']
    const result = evaluateModels(
      labels,
      { [NASTY]: scores },
      { plotPoints: true, checks: true, by },
    )
    const page = await browser().newPage()
    const parsed = await page.evaluate(
      (texts) =>
        texts.map((text) => {
          const svg = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement
          return [
            svg instanceof SVGSVGElement,
            svg.querySelectorAll('parsererror, b').length,
            svg.textContent,
          ]
        }),
      Object.values(plots(result)),
    )
    expect(parsed).toEqual(Array(6).fill([true, 0, expect.stringContaining(NASTY)]))
  })
})
