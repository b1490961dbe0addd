import { describe, expect, test } from 'vitest'
import { cutsFor } from '../../src/engine/cuts.js'
import { SINGLE_RANGE_ROWS } from '../../src/engine/sweep.js'
import { backends } from '../support/backends.js'
import { noise } from '../support/noise.js'

const ROWS = SINGLE_RANGE_ROWS + 4_467
const ENDS = [-Infinity, -3e38, -1e-45, -0, 0, 1e-45, 3e-45, 1e-39, 3e38, Infinity]

const column = (at: (row: number) => number) =>
  Float64Array.from({ length: ROWS }, (_, row) => at(row))
const nearTies = column((row) => Math.floor(3 * noise(row)) + 1 + 1e-9 * noise(-row - 0.5))
const weights = column((row) => 10 ** (6 * noise(row + 0.25)))

const SCORES = {
  'small ties': column((row) => Math.floor(2e4 * noise(row)) / 7),
  'near-ties': nearTies,
  'float32 of both signs': new Float32Array(column((row) => noise(row) - 0.5)),
  'float32 subnormals': new Float32Array(column((row) => (noise(row) - 0.5) * 4e-41)),
  'float32 with the ends of the line': new Float32Array(
    column((row) => ENDS[row % 7001] ?? (noise(row) - 0.5) * 2 ** (200 * noise(-row - 0.5) - 100)),
  ),
}

/** ROC AUC and average precision, from the totals of each distinct score. */
function plainFigures(labels: Uint8Array, scores: ArrayLike<number>, by?: Float64Array) {
  const ties = new Map<number, number[]>()
  for (const [row, label] of labels.entries()) {
    const tie = ties.get(scores[row]) ?? [0, 0]
    tie[label] += by?.[row] ?? 1
    ties.set(scores[row], tie)
  }
  let [fp, tp, pairs, steps] = [0, 0, 0, 0]
  for (const score of Float64Array.from(ties.keys()).sort().reverse()) {
    const [negative, positive] = ties.get(score) as number[]
    pairs += negative * (tp + positive / 2)
    fp += negative
    tp += positive
    steps += (positive * tp) / (tp + fp)
  }
  return { rocAuc: pairs / (tp * fp), averagePrecision: steps / tp }
}

test.each(Object.entries(SCORES))('figures that need no sort are right for %s', (_, scores) => {
  // The larger class differs from range to range.
  const labels = Uint8Array.from(scores, (_, row) => +(noise(row + 0.75) < noise(row)))
  const plain = plainFigures(labels, scores)
  const weighted = plainFigures(labels, scores, weights)
  for (const { api } of backends) {
    expect(api.rocAuc(labels, scores)).toBe(plain.rocAuc)
    expect(api.averagePrecision(labels, scores)).toBeCloseTo(plain.averagePrecision, 12)
    expect(api.rocAuc(labels, scores, { weights })).toBeCloseTo(weighted.rocAuc, 12)
  }
})

describe.each(backends)('$name', ({ api }) => {
  const labels = Uint8Array.from(weights, (_, row) => row % 2)

  test('refuses a NaN among many float32 scores', () => {
    const scores = SCORES['float32 of both signs'].with(ROWS - 1, NaN)
    expect(() => api.rocAuc(labels, scores)).toThrow(`index ${ROWS - 1}`)
  })
})

test('clusters of near-ties are cut apart', () => {
  expect(Array.from(cutsFor(nearTies, 3), (cut) => cut.toFixed(3))).toEqual(
    expect.arrayContaining(['1.500', '2.500']),
  )
})
