// Stores each row's class by its key, since threads may number the classes differently.

import type { Floats } from '../backend/points.js'
import { keysOfNames } from '../engine/keys.js'
import { labelKey } from '../input/labels.js'

/** Writes the key of each row's class. */
export function classKeys(
  codes: ArrayLike<number>,
  names: readonly string[],
  into: Float64Array,
): Float64Array {
  return keysOfNames(
    codes,
    names.map((name) => String(labelKey(name))),
    into,
  ).keys
}

/** Returns a function that turns classes' keys into indices into `names`. */
export function classPlacer(names: readonly string[]): (keys: Floats) => Int32Array {
  const known = classKeys([...names.keys()], names, new Float64Array(names.length))
  const places = new Map(Array.from(known, (key, place) => [key, place]))
  return (keys) => {
    const codes = new Int32Array(keys.length)
    for (let row = 0; row < codes.length; row++) codes[row] = places.get(keys[row]) as number
    return codes
  }
}

export function markClass(labels: Int32Array, label: number, into: Uint8Array): Uint8Array {
  for (let row = 0; row < into.length; row++) into[row] = +(labels[row] === label)
  return into
}
