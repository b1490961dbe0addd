// Adds rows to the profiles of src/metrics/strata.ts. A table holds one profile after another.

import type { Floats } from '../backend/points.js'
import { binnerOf } from '../engine/bins.js'
import { reusable } from '../engine/rows.js'
import { NO_LABEL } from '../estimate/frame.js'
import { type Strata, widthOfProfile } from '../metrics/strata.js'

/** Where in a profile each row goes, and what it adds there. */
export interface Entries {
  slots: Uint8Array
  amounts?: Floats
}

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
 * Gives a function from rows to their entries, and with weights to those of the squares too. They last until
 * the next. The scores may be known to lie from `lowest` up to, but not with, `end`, which saves time.
 */
export function entriesBy(strata: Strata, lowest = -Infinity, end = NaN) {
  const width = widthOfProfile(strata)
  const first = strata.cuts.filter((cut) => cut <= lowest).length
  const bounds = strata.cuts.slice(first).filter((cut) => !(cut >= end))
  const bin = binnerOf({ bounds, bins: [0, ...bounds].map((_, at) => 2 * (first + at)) })
  return (scores: Floats, classes: Uint8Array, weights?: Floats): Entries[] => {
    const { length } = classes
    const slots =
      bounds.length > 0 ? bin(scores, takeSlots(length)) : takeSlots(length).fill(2 * first)
    addClasses(slots, classes, width - 1)
    if (!weights) return [{ slots }]
    const squareSlots = takeSquareSlots(length).fill(width - 3)
    addClasses(squareSlots, classes, width - 1)
    return [
      { slots, amounts: weights },
      { slots: squareSlots, amounts: writeSquares(weights, takeSquares(length)) },
    ]
  }
}

/** Each row's place in a table, where `cells` says which profile is its own. */
export function placesIn(
  cells: ArrayLike<number>,
  width: number,
  slots: Uint8Array,
  into: Int32Array,
): Int32Array {
  for (let row = 0; row < into.length; row++) into[row] = (cells[row] | 0) * width + slots[row]
  return into
}
