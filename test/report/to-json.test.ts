import { describe, expect, test } from 'vitest'
import { evaluateFile, toJson } from '../../src/node.js'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'

const { write, run } = workspace()

test.each([undefined, 'site'])('a report is the text that --json writes, by %s', async (by) => {
  const path = write('scores.csv', 'label,score,site\n0,0.1,a\n1,inf,a\n1,0.3,b\n')
  const { stdout } = run([path, '--json', '--threshold', 'inf', ...(by ? ['--by', by] : [])])
  expect(stdout).toContain('"Infinity"')
  expect(toJson(await evaluateFile(path, { by, threshold: Infinity, threads: 1 }))).toBe(stdout)
})

describe.each(backends)('on $name', ({ api }) => {
  test('a curve becomes plain arrays, with its infinities', () => {
    expect(JSON.parse(api.toJson(api.rocCurve([1, 1], [-Infinity, 2])))).toEqual({
      fpr: [null, null, null],
      tpr: [0, 0.5, 1],
      thresholds: ['Infinity', 2, '-Infinity'],
    })
  })

  test('a single figure is a result, and undefined is not', () => {
    expect(api.toJson(api.rocAuc([0, 1], [1, 2]))).toBe('1\n')
    expect(() => api.toJson(undefined)).toThrow('takes a result')
  })
})
