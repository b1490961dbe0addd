import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { nextAbove } from '../../src/engine/cuts.js'

const steps = (count, at) => Array.from({ length: count }, (_, step) => at(step))
const lists = (element) => fc.array(element, { minLength: 1, maxLength: 300, size: 'max' })
const counts = fc.integer({ min: 1, max: 2047 })

const CUTS = {
  'any doubles': lists(fc.double({ noNaN: true })),
  'float32 values': lists(fc.float({ min: 0, max: 1, noNaN: true })),
  'even steps across 0': counts.map((count) => steps(count, (step) => (step - count / 3) / 64)),
  'neighbouring doubles': counts.map((count) => steps(count, (step) => 1 + step * Number.EPSILON)),
  'ever closer to 1': counts.map((count) => steps(count, (step) => 1 - 0.98 ** step)),
  'the ends of the line': fc.subarray(
    [
      -Infinity,
      -Number.MAX_VALUE,
      -Number.MIN_VALUE,
      0,
      Number.MIN_VALUE,
      Number.MAX_VALUE,
      Infinity,
    ],
    { minLength: 1 },
  ),
}

/** Each cut, the doubles on either side of it, and something between it and the next. */
function scoresAround(cuts) {
  const near = cuts.flatMap((cut, index) => [
    cut,
    nextAbove(cut),
    -nextAbove(-cut),
    cut / 2 + cuts[index + 1] / 2,
  ])
  return Float64Array.from([...near, -0, -Infinity, Infinity]).filter(
    (score) => !Number.isNaN(score),
  )
}

describe.each(['wasm', 'js'])('the %s backend', (name) => {
  const backend = startStudyBackend(name)

  test.each(Object.entries(CUTS))('puts each score between its cuts: %s', (_, arbitrary) => {
    const property = fc.property(arbitrary, (values) => {
      const cuts = Float64Array.from(new Set(values)).sort()
      const scores = scoresAround([...cuts])
      const classes = Uint8Array.from(scores, (_, row) => +(row % 3 === 0))
      const ids = scores.map((_, row) => row)
      const offsets = backend.partition({ classes, keys: scores }, cuts)
      const placed = backend.place(ids)

      const misplaced = []
      for (let slot = 0; slot < 2 * cuts.length + 2; slot++) {
        const range = slot >> 1
        for (const row of placed.subarray(offsets[slot], offsets[slot + 1])) {
          const isOutside = scores[row] < cuts[range - 1] || scores[row] >= cuts[range]
          if (isOutside || classes[row] !== slot % 2) misplaced.push(scores[row])
        }
      }
      expect(misplaced).toEqual([])
      expect(offsets[2 * cuts.length + 2]).toBe(scores.length)
    })
    fc.assert(property, { seed: 1, numRuns: 60 })
  })
})
