// Work and memory that grow with the number of groups have limits, which are told before the work starts.

import { describe, expect, test } from 'vitest'
import { evaluateModels } from '../../src/index.js'
import { evaluateFile } from '../../src/node.js'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { csvOf } from '../support/study.js'

const { write } = workspace()
const rowsOf = (length: number) => Array.from({ length }, (_, row) => row)

const id = rowsOf(30_000)
const table = { id, label: id.map((row) => row % 2), score: id.map((row) => (row % 97) / 97) }

describe.each(backends)('$name', ({ api }) => {
  test('a bootstrap of too many groups is refused', () => {
    const options = { by: 'id', ci: 'bootstrap' } as const
    expect(errorOf(() => api.evaluateTable(table, options))).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      options: ['by', 'replicates', 'ci'],
      message: expect.stringMatching(
        /1,000 replicates .* at most 20,000 groups, and these are 30,000/,
      ),
    })
  })

  test('the groups of all slicings count together', () => {
    const halves = { ...table, p: id.map((row) => row >> 1), q: id.map((row) => row % 15_000) }
    expect(
      errorOf(() => api.evaluateTable(halves, { by: ['p', 'q'], ci: 'bootstrap' })),
    ).toMatchObject({
      message: expect.stringContaining('at most 20,000 groups, and these are 30,000'),
    })
  })
})

test('paired tests of too many models in too many groups are refused', () => {
  const by = Float64Array.from(rowsOf(4041))
  const scores = Object.fromEntries(rowsOf(100).map((model) => [`m${model}`, by]))
  const labels = by.map((row) => row % 2)
  expect(errorOf(() => evaluateModels(labels, scores, { by, ci: 'delong' }))).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    options: ['by', 'against'],
    message: expect.stringMatching(/4,950 pairs .* at most 4,040 groups.* 4,041.*`against`/),
  })
})

test.each([
  ['intervals', { ci: 'bootstrap', replicates: 2 }],
  ['classes', { label: 'kind', predicted: 'kind' }],
] as const)(
  'groups whose %s do not fit in memory are refused, but not as many rows in few groups',
  async (_, options) => {
    const columns = { g: id.map((row) => row % 3), kind: id.map((row) => `k${row % 10}`) }
    const path = write('rows.csv', csvOf({ ...table, ...columns }))
    const grouped = (by: string) => evaluateFile(path, { ...options, by, memory: '1M', threads: 1 })
    await expect(grouped('id')).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      options: expect.arrayContaining(['memory']),
      message: expect.stringMatching(/30,000 groups do not fit in memory.* Raise --memory/),
    })
    expect((await grouped('g')).groups).toHaveLength(3)
  },
)
