// The bootstrap, a lane at a time. It draws the same numbers as the WebAssembly kernel.

import { LANES, type Resampler } from '../resampler.js'

const MIN_NORMAL = 2 ** -1022

function drawLane(
  state: Int32Array,
  lane: number,
  counts: Int32Array,
  start: number,
  size: number,
): void {
  let [first, second, third, counter] = [0, 1, 2, 3].map((word) => state[LANES * word + lane])
  const once = 1 << (8 * lane)
  for (let drawn = 0; drawn < size; drawn++) {
    const random = (first + second + counter) | 0
    counter = (counter + 1) | 0
    first = second ^ (second >>> 9)
    second = (third + (third << 3)) | 0
    third = (((third << 21) | (third >>> 11)) + random) | 0
    // The high half of random × size, in two parts that a float64 holds exactly.
    const carried = Math.floor(((random & 0xffff) * size) / 0x10000)
    counts[start + Math.floor(((random >>> 16) * size + carried) / 0x10000)] += once
  }
  for (const [word, value] of [first, second, third, counter].entries())
    state[LANES * word + lane] = value
}

export function createJsResampler(): Resampler {
  return {
    integers: (length) => new Int32Array(length),
    floats: (length) => new Float64Array(length),

    draw(state, counts, start, size) {
      counts.fill(0, start, start + size)
      for (let lane = 0; lane < LANES; lane++) drawLane(state, lane, counts, start, size)
    },

    accumulate(units, values, counts, sums) {
      for (let row = 0; row < units.length; row++) {
        const drawn = counts[units[row]]
        for (let lane = 0, at = LANES * row; lane < LANES; lane++, at++) {
          sums[at + LANES] = sums[at] + ((drawn >>> (8 * lane)) & 0xff) * values[row]
        }
      }
    },

    sumAreas(steps, negatives, positives, scale, areas) {
      for (let lane = 0; lane < LANES; lane++) {
        let lost = 0
        let precise = 0
        for (let step = 0, tpBefore = 0; step < steps.length; step += 3) {
          const tp = positives[LANES * steps[step] + lane]
          const fp = negatives[LANES * steps[step + 2] + lane]
          lost += (tp - tpBefore) * (negatives[LANES * steps[step + 1] + lane] + fp)
          precise += (tp - tpBefore) * (tp / Math.max(tp + fp * scale, MIN_NORMAL))
          tpBefore = tp
        }
        areas[lane] = lost
        areas[LANES + lane] = precise
      }
    },
  }
}
