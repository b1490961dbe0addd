// Walks stored rows by descending key and, where keys are equal, by name, in bounded memory. A tie
// that is too large to sort at once is stored again, keyed by the first characters in which its
// names differ.

import { Arena } from './arena.js'
import { rangesFor } from './cuts.js'
import { type Keys, nameAt } from './keys.js'
import { type Engine, type StoredRange, walkRanges } from './ranges.js'
import { columnsOf, type Rows, widthOf } from './rows.js'
import { runRowsFor, Store, type Stored } from './store.js'
import { PAUSE, type Pause, type Work } from './work.js'

/** A digit of a key is a code unit plus 1, or 0 past the name's end. Three digits fit a float64. */
const BASE = 65_537
const KEY_UNITS = 3

/** Rows with their names, and the order to take them in. */
interface OrderedRows {
  rows: Rows
  names: (string | null)[]
  order: number[]
}

export function compareNames(left: string | null, right: string | null): number {
  if (left === right) return 0
  return left === null || (right !== null && left < right) ? -1 : 1
}

function namesIn(rows: Rows, { namedBy = 0 }: Stored): (string | null)[] {
  const keys: Keys = { keys: columnsOf(rows)[namedBy] as Float64Array, texts: rows.texts }
  return Array.from(keys.keys, (_, row) => nameAt(keys, row))
}

function* sharedLength(range: StoredRange, stored: Stored): Work<number> {
  let shared: string | undefined
  for (const slice of range.slices()) {
    for (const name of namesIn(slice, stored)) {
      shared ??= name ?? ''
      while (!(name ?? '').startsWith(shared)) shared = shared.slice(0, -1)
    }
    if (shared === '') break
    yield PAUSE
  }
  return shared?.length ?? 0
}

/** A key from the characters at `from`. It is negated, so descending keys give ascending names. */
function keyOfName(name: string | null, from: number): number {
  if (name === null) return 1
  let key = 0
  for (let at = from; at < from + KEY_UNITS; at++) key = key * BASE + (name.charCodeAt(at) + 1 || 0)
  return -key
}

function* walkTie(
  engine: Engine,
  range: StoredRange,
  stored: Stored,
): Generator<OrderedRows | Pause> {
  const { backend, space } = engine
  const { fields, riders, namedBy } = stored
  const from = yield* sharedLength(range, stored)
  const width = widthOf(stored)
  const cuts = rangesFor(range.negatives + range.positives, width)
  const arena = new Arena(space)
  try {
    const store = new Store(
      backend,
      arena,
      { fields, riders, namedBy, cuts },
      runRowsFor(width, space.bufferBytes / 2),
    )
    for (const slice of range.slices()) {
      store.add({
        ...slice,
        keys: Float64Array.from(namesIn(slice, stored), (name) => keyOfName(name, from)),
      })
      yield PAUSE
    }
    yield* walkByName(engine, store.finish())
  } finally {
    arena.release()
  }
}

/** The names must be distinct, and their keys among the riders. */
export function* walkByName(engine: Engine, stored: Stored): Generator<OrderedRows | Pause> {
  for (const range of walkRanges(engine, stored)) {
    if (!range) yield PAUSE
    else if (range.tie !== undefined && range.negatives + range.positives > 1)
      yield* walkTie(engine, range, stored)
    else {
      for (const rows of range.slices()) {
        const { keys } = rows
        const names = namesIn(rows, stored)
        const order = [...names.keys()].sort(
          (left, right) => keys[right] - keys[left] || compareNames(names[left], names[right]),
        )
        yield { rows, names, order }
      }
    }
  }
}
