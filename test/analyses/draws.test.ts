// A seed's draws depend on the order of the rows, and on nothing else.

import { beforeAll, describe, test } from 'vitest'
import { evaluateModels } from '../../src/index.js'
import { workspace } from '../support/cli.js'
import { makeSample } from '../support/shapes.js'
import { csvOf, expectFigures } from '../support/study.js'

const { write, report } = workspace()

describe.each([
  { rows: 280_000, replicates: 6 },
  { rows: 5000, replicates: 1030 },
])('$replicates replicates of $rows rows', ({ rows, replicates }) => {
  const { labels, scores } = makeSample({ shape: 'standard', rows })
  const score = scores.map((value, row) => Math.round(value * (row % 3 ? 1e6 : 4)) / 1e6)
  const customer = Array.from(labels, (_, row) => `customer ${(row * 7) % 1999}`)
  const [file, parts] = [`${rows}.csv`, `${rows}-parts`]

  beforeAll(() => {
    const text = csvOf({ label: labels, score, customer })
    write(file, text)
    const [header, ...lines] = text.trimEnd().split('\n')
    for (let part = 0; part < 40; part++) {
      const [start, end] = [part, part + 1].map((at) => Math.floor(rows * (at / 40) ** 2))
      // A row that is dropped takes no number.
      const own = [header, '1,,nobody', ...lines.slice(start, end)]
      write(`${parts}/part-${String(part).padStart(2, '0')}.csv`, own.join('\n'))
    }
  })

  test.each([
    ['rows', '', {}],
    ['clusters', ' --cluster customer', { cluster: customer }],
  ])(
    'draw the same %s from arrays, a file and parts, on any threads, memory and backend',
    (_, more, options) => {
      const { models } = evaluateModels(
        labels,
        { score },
        { ci: 'bootstrap', replicates, seed: 7, ...options },
      )
      const resampling = `--score score --ci bootstrap --replicates ${replicates} --seed 7${more}`
      for (const flags of [
        `${file} --threads 1`,
        `${file} --threads 2 --memory 1M --backend js`,
        `${parts} --drop-missing --threads 3`,
        `${parts} --drop-missing --threads 1 --memory 64K`,
      ]) {
        const actual = report(`${flags} ${resampling}`.split(' '))
        expectFigures(actual.models, JSON.parse(JSON.stringify(models)), flags)
      }
    },
  )
})
