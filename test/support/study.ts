// What the tests of studies share: samples, definitions, and a comparison of whole reports.

import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import type { Sample } from './oracle.js'
import { seededRandom } from './shapes.js'

export const sum = (values: ArrayLike<number>) =>
  Array.from(values).reduce((total, value) => total + value, 0)

export const referenceOf = (name: string) =>
  JSON.parse(readFileSync(`test/reference/${name}.json`, 'utf8'))

export function exampleRows() {
  const lines = readFileSync('examples/breast-cancer.csv', 'utf8').trim().split('\n').slice(1)
  const [labels, logistic, forest] = [0, 1, 2].map((column) =>
    lines.map((line) => Number(line.split(',')[column])),
  )
  return { labels, logistic, forest }
}

/** From 0 to `most`, with one in ten exactly 0. Unlike quarters, their sums are rounded. */
export function roughAmounts(rows: number, seed: number, most = 3): Float64Array {
  const random = seededRandom(seed)
  return new Float64Array(rows).map(() => (random() < 0.1 ? 0 : most * random()))
}

export function csvOf(columns: Record<string, ArrayLike<unknown>>): string {
  const values = Object.values(columns)
  const lines = Array.from(values[0], (_, row) => values.map((column) => column[row]).join())
  return `${Object.keys(columns).join()}\n${lines.join('\n')}\n`
}

/** The first row gives the columns. */
export const csvOfRows = (rows: object[]) =>
  `${[Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')}\n`

export interface CostedSample extends Sample {
  costFp?: number | ArrayLike<number>
  costFn?: number | ArrayLike<number>
}

const amountAt = (amount: CostedSample['costFp'], row: number) =>
  typeof amount === 'object' ? amount[row] : (amount ?? 0)

/** What comes of flagging some rows, counted row by row. */
export function outcomeOf(sample: CostedSample, isFlagged: (row: number) => boolean) {
  const outcome = { tp: 0, fp: 0, tn: 0, fn: 0, cost: 0, costOfNothing: 0 }
  let caught = 0
  for (let row = 0; row < sample.labels.length; row++) {
    const weight = sample.weights?.[row] ?? 1
    const flagged = isFlagged(row)
    if (sample.labels[row] === 1) {
      const value = weight * amountAt(sample.costFn, row)
      outcome[flagged ? 'tp' : 'fn'] += weight
      outcome.costOfNothing += value
      if (flagged) caught += value
      else outcome.cost += value
    } else {
      outcome[flagged ? 'fp' : 'tn'] += weight
      if (flagged) outcome.cost += weight * amountAt(sample.costFp, row)
    }
  }
  return { ...outcome, valueCaught: caught / outcome.costOfNothing }
}

function differences(actual: unknown, expected: unknown, path: string, slack: number): string[] {
  if (typeof expected === 'object' && expected && typeof actual === 'object' && actual) {
    const lengths = [actual, expected].map((each) => Object(each).length)
    if (lengths[0] !== lengths[1]) return [`${path}: ${lengths[0]} items, expected ${lengths[1]}`]
    return Object.entries(expected).flatMap(([key, value]) =>
      differences(Object(actual)[key], value, `${path}.${key}`, slack),
    )
  }
  const isNear =
    typeof actual === 'number' &&
    Number.isFinite(expected) &&
    !path.endsWith('threshold') &&
    Math.abs(actual - Number(expected)) <= slack * Math.max(1, Math.abs(Number(expected)))
  return isNear || actual === expected || Object.is(actual, expected)
    ? []
    : [`${path}: ${actual}, expected ${expected}`]
}

/** Checks all that `expected` names, at any depth. Thresholds must match exactly. */
export function expectFigures(actual: unknown, expected: unknown, name = '', slack = 1e-11): void {
  const found = differences(actual, expected, name, slack).slice(0, 10)
  expect(found, found[0]).toEqual([])
}
