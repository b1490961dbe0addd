import { describe, expect, test } from 'vitest'
import { MAX_ROWS } from '../../src/backend/backend.js'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { rangesFor, samplePlaces } from '../../src/engine/cuts.js'
import { withSweep } from '../../src/engine/sweep.js'
import { backends } from '../support/backends.js'

const ROWS = MAX_ROWS + 20_000
const labels = Uint8Array.from({ length: ROWS }, (_, row) => +(row % 3 === 0))
const weights = Float64Array.from(labels, (_, row) => 1 + (row % 4))

/** The sampled rows lie above all the others, which so fall in one range. */
function misleading(scoreOf: (row: number) => number): Float64Array {
  const scores = Float64Array.from(labels, (_, row) => scoreOf(row))
  for (const row of samplePlaces(ROWS, rangesFor(ROWS))) scores[row] = 2 + row
  return scores
}

describe.each(backends)('$name', ({ name, api }) => {
  test.each([
    ['many scores', misleading((row) => Math.sin(row))],
    ['one score', misleading(() => 0.5)],
  ])('a range of %s that is too large gives what a store gives', (_, scores) => {
    const stored = api.evaluate(labels, scores, { weights })
    expect(api.rocAuc(labels, scores, { weights })).toBeCloseTo(stored.rocAuc, 13)
    expect(api.averagePrecision(labels, scores, { weights })).toBeCloseTo(
      stored.averagePrecision,
      13,
    )
    const { thresholds } = api.prCurve(labels, scores)
    expect(
      Buffer.compare(bytesOf(thresholds), bytesOf(Float64Array.from(new Set(scores)).sort())),
    ).toBe(0)
  })

  test('counts the rows at or above a score', () => {
    const rows = { classes: labels, keys: Float64Array.from(labels, (_, row) => row) }
    const [tally] = withSweep(startStudyBackend(name), rows, (sweep) =>
      sweep.talliesAt(Float64Array.of(10)),
    )
    expect(tally.negatives + tally.positives).toBe(ROWS - 10)
  })
})

function bytesOf({ buffer, byteOffset, byteLength }: Float64Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength)
}
