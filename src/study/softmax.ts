// Turns each row's logits into its classes' probabilities.

import type { Floats } from '../backend/points.js'
import { reusable } from '../engine/rows.js'
import { RocsweepError } from '../errors.js'
import type { Frame } from '../estimate/frame.js'

function raiseTo(logits: Floats, highest: Float64Array): void {
  for (let row = 0; row < logits.length; row++) highest[row] = Math.max(highest[row], logits[row])
}

/**
 * Subtracts the row's highest logit, so that exp cannot overflow. Infinite logits share equally.
 */
function addPowers(
  logits: Floats,
  highest: Float64Array,
  powers: Float64Array,
  sums: Float64Array,
): void {
  for (let row = 0; row < logits.length; row++) {
    powers[row] = logits[row] === highest[row] ? 1 : Math.exp(logits[row] - highest[row])
    sums[row] += powers[row]
  }
}

function divide(powers: Float64Array, sums: Float64Array): void {
  for (let row = 0; row < powers.length; row++) powers[row] /= sums[row]
}

/** Returns a function that applies softmax to a frame. Each call overwrites the last scores. */
export function softmaxer(): (frame: Frame) => Frame {
  const [takeHighest, takeSums, takeAll] = [0, 1, 2].map(() => reusable(Float64Array))
  return (frame) => {
    const rows = frame.classes.length
    const highest = takeHighest(rows).fill(-Infinity)
    for (const logits of frame.scores) raiseTo(logits, highest)
    if (highest.includes(-Infinity)) {
      const message =
        'In some row every logit is -Infinity, so no class has a probability. Leave that row out.'
      throw new RocsweepError('INVALID_INPUT', message, { options: ['logits'] })
    }
    const sums = takeSums(rows).fill(0)
    const all = takeAll(rows * frame.scores.length)
    const scores = frame.scores.map((logits, index) => {
      const powers = all.subarray(index * rows, (index + 1) * rows)
      addPowers(logits, highest, powers, sums)
      return powers
    })
    for (const powers of scores) divide(powers, sums)
    return { ...frame, scores }
  }
}
