// A chosen threshold is shown as the shortest decimal that flags the same rows.
import { expect, test } from 'vitest'
import { choiceFold } from '../../src/metrics/choice.js'
import { foldBlocks, type Totals } from '../../src/metrics/fold.js'
import { outlineFold } from '../../src/metrics/outline.js'
import type { Vertex } from '../../src/metrics/vertex.js'
import { shortestThreshold } from '../../src/report/format.js'
import { workspace } from '../support/cli.js'

const { write, run, report } = workspace()
const { fround } = Math

test.each([
  [0.377163, 0.377151, 0.37716],
  [0.3499, 0.29, 0.3],
  [0.0999, 0.085, 0.09],
  [0.35, 0.3, 0.35],
  [-1.234, -1.31, -1.3],
  [1.99122e-5, 1.9e-5, 1.99e-5],
  [0.1 + 0.2, 0.3, 0.1 + 0.2],
  [0.4321, -Infinity, 0.4],
  [0.4321, undefined, 0.4321],
  [0.4321, 0.47, 0.44],
  [Infinity, 1, Infinity],
])('%d, where the next score is %d, is shown as %d', (threshold, below, shown) => {
  expect(shortestThreshold({ threshold, below })).toBe(shown)
})

test('a decimal that stands for a float32 score flags that score', () => {
  expect(shortestThreshold({ threshold: fround(0.7), below: fround(0.69) }, 32)).toBe(0.7)
  expect(shortestThreshold({ threshold: fround(0.7123), below: fround(0.7) }, 32)).toBe(0.71)
})

test.each([1, 2, 3, 4, 8])('the next score is found across blocks of %d', (size) => {
  const scores = [8, 7, 6, 5, 4, 3, 2, 1]
  const totals = { positive: 4, negative: 4 } as Totals
  const blocks = []
  for (let first = 0; first < scores.length; first += size) {
    const own = scores.slice(first, first + size)
    const flagged = Float64Array.from({ length: own.length + 1 }, (_, at) => first + at)
    blocks.push({
      size: own.length,
      thresholds: Float64Array.of(NaN, ...own),
      tp: flagged.map((rows) => Math.min(4, rows)),
      fp: flagged.map((rows) => Math.max(0, rows - 4)),
    })
  }
  const choice = choiceFold({ best: 'f1' }, totals)
  const best = foldBlocks(choice, blocks)
  expect(best && choice.finish(best)).toMatchObject({ threshold: 5, below: 4 })
  const outline = outlineFold(totals)
  const vertices = outline.finish(foldBlocks(outline, blocks) as Vertex[])
  expect(vertices.map(({ below }) => below)).toEqual([...scores.slice(1), -Infinity])
})

const shown = (...args: string[]) => /Flag scores \D+(\S+)/.exec(run(args).stdout)?.[1]

test('text shortens a chosen threshold, but not JSON, nor one that was typed', () => {
  write('a.csv', 'label,score\n0,0.1\n0,0.2345\n1,0.67891\n1,0.9\n')
  expect(shown('a.csv', '--best', 'f1')).toBe('0.6')
  expect(report(['a.csv', '--best', 'f1']).models[0].operatingPoint.threshold).toBe(0.67891)
  expect(shown('a.csv', '--threshold', '0.54321')).toBe('0.54321')
  write('low.csv', 'label,score\n1,0.1\n1,0.2345\n0,0.67891\n0,0.9\n')
  expect(shown('low.csv', '--best', 'f1', '--lower-is-positive', 'score')).toBe('0.3')
})

test('one chosen on other rows flags the same rows in both tables', () => {
  write('early.csv', 'label,score\n0,0.1\n0,0.61\n1,0.67891\n1,0.9\n')
  write('near.csv', 'label,score\n0,0.675\n1,0.9\n')
  write('far.csv', 'label,score\n0,0.1\n1,0.9\n')
  expect(shown('near.csv', '--best', 'f1', '--choose-on', 'early.csv')).toBe('0.678')
  expect(shown('far.csv', '--best', 'f1', '--choose-on', 'early.csv')).toBe('0.67')
})

test.each(['--threshold 0.5', '--best f1'])('with %s, a reversed label is marked', (flags) => {
  write('labels.csv', 'lx,ly,x,y\n1,0,0.75,0.9\n0,1,0.1,0.5\n')
  const args = `labels.csv --multilabel lx,ly --score x --score y --lower-is-positive y ${flags}`
  const { stdout } = run(args.split(' '))
  expect(stdout).toMatch(/^lx [^<\n]*\nly .* <= 0\.5$/m)
  expect(stdout).toContain('A threshold marked <= flags the scores at or below it.')
  expect(stdout).not.toContain('0.5 up')
})
