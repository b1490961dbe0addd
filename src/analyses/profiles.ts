// Maps rows to the slots of a profile, whose layout is in src/metrics/strata.ts. A table holds one
// profile after another.

import type { Backend } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import { binnerOf } from '../engine/bins.js'
import { reusable } from '../engine/rows.js'
import { NO_LABEL } from '../estimate/frame.js'
import { type Strata, widthOfProfile } from '../metrics/strata.js'

/** Where in a profile each row goes, and what it adds there. */
interface Entries {
  slots: Uint8Array
  amounts?: Floats
}

/** Each row's class, or the class that all rows share. */
type Classes = Uint8Array | number

function addClasses(slots: Uint8Array, classes: Uint8Array, unlabelled: number): void {
  for (let row = 0; row < slots.length; row++)
    slots[row] = classes[row] === NO_LABEL ? unlabelled : slots[row] + classes[row]
}

function writeSquares(weights: Floats, into: Float64Array): Float64Array {
  for (let row = 0; row < into.length; row++) into[row] = weights[row] * weights[row]
  return into
}

const [takeSlots, takeSquareSlots] = [reusable(Uint8Array), reusable(Uint8Array)]
const takeSquares = reusable(Float64Array)

/**
 * Returns a function from rows to their entries. Weighted rows get a second set, for the squared
 * weights. The next call overwrites them.
 */
export function entriesBy(backend: Backend, strata: Strata) {
  const [width, bounds] = [widthOfProfile(strata), strata.cuts]
  const binners = [0, 1].map((side) =>
    binnerOf(backend, { bounds, bins: [0, ...bounds].map((_, stratum) => 2 * stratum + side) }),
  )
  return (scores: Floats, classes: Classes, weights?: Floats): Entries[] => {
    const side = typeof classes === 'number' ? classes : 0
    const entries: Entries[] = [
      { slots: binners[side](scores, takeSlots(scores.length)), amounts: weights },
    ]
    if (weights)
      entries.push({
        slots: takeSquareSlots(scores.length).fill(width - 3 + side),
        amounts: writeSquares(weights, takeSquares(scores.length)),
      })
    if (typeof classes !== 'number')
      for (const { slots } of entries) addClasses(slots, classes, width - 1)
    return entries
  }
}
