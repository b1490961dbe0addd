// Walks a store's ranges in order of key. A range that is too large for the backend is cut again,
// from a sample of all its rows, so drifting or sorted keys cost one more pass and no accuracy.

import { type Backend, type Loaded, MAX_ROWS, type Tally } from '../backend/backend.js'
import { Arena, type Space } from './arena.js'
import { cutsFromSample, onlyKeyOf, rangesFor, samplePlaces } from './cuts.js'
import { areAll, reusable, rowsFrom, widthOf } from './rows.js'
import type { Zeros } from './scratch.js'
import { keysAt, readRange, repeatedSlices, type Slice, sizeOf, slicesOf } from './slices.js'
import { runRowsFor, Store, type Stored } from './store.js'
import { rangeIn, rowsAt, type Tallies, talliesFrom, tallyAt } from './tallies.js'
import { findTexts } from './texts.js'
import { PAUSE, type Pause, type Work } from './work.js'

/** The most 8-byte values, in all columns and texts, that a range may take once it is loaded. */
const MAX_VALUES = 3 * MAX_ROWS

export interface Engine {
  backend: Backend
  space: Space
  /** Scratch memory for a pass whose results are consumed before it runs again. */
  zeros?: Zeros
}

/** A range whose rows are in the backend's columns, or else one large tie, which needs no sort. */
export interface Range extends Loaded {
  above: Tally
  /** The totals of its own rows and those above. */
  through: Tally
  /** Set for a tie, whose rows are not loaded: the key that they share. */
  tie?: number
}

export interface StoredRange extends Range {
  /**
   * Its rows with their riders. A loaded range is one slice, in the order of the backend's columns.
   */
  slices(): Iterable<Slice>
}

/** The ranges from `start` up to, but not including, `end`. */
export interface Span {
  start: number
  end: number
}

interface Walk extends Partial<Span> {
  /** The totals of any rows with higher keys than the whole store's. */
  above?: Tallies
  ascending?: boolean
  /** Set where only the other columns are read. */
  skipsKeys?: boolean
}

const knownTotals = new WeakMap<Stored, Tallies>()

/** For each range, the totals in it or above it. Cached, since every task needs them. */
export function runningTotalsOf(stored: Stored): Tallies {
  const totals = knownTotals.get(stored) ?? talliesFrom(stored.tallies)
  knownTotals.set(stored, totals)
  return totals
}

/** At most so many spans of about equal size, for a pass whose summaries are large. */
export function evenSpans(stored: Stored, most: number): Span[] {
  const totals = runningTotalsOf(stored)
  const rows = Math.max(MAX_ROWS, rowsAt(totals, 0) / most)
  const spans: Span[] = []
  for (let end = stored.cuts.length + 1; rowsAt(totals, end) < rowsAt(totals, 0); ) {
    let start = end - 1
    while (start > 0 && rowsAt(totals, start) - rowsAt(totals, end) < rows) start--
    spans.push({ start, end })
    end = start
  }
  return spans
}

type Buffers = {
  columns: ((length: number) => Float64Array)[]
  classes: (length: number) => Uint8Array
}

const MAX_KEPT_COLUMNS = 4

/** Each backend's buffers from finished walks. It is a list, since walks may nest. */
const idleBuffers = new WeakMap<Backend, Buffers[]>()

/** Gives a function that adds the riders and texts to a range in the backend's columns. */
function loaderOf(
  { backend, space: { disk } }: Engine,
  stored: Stored,
  { columns: buffers, classes: classBuffer }: Buffers,
) {
  const { fields, runs, textRuns, riders = 0, namedBy = 0 } = stored
  while (buffers.length <= riders) buffers.push(reusable(Float64Array))
  return (index: number, { negatives, positives }: Loaded): Slice => {
    const rows = negatives + positives
    const columns = fields.map((field) => backend.columns[field].subarray(0, rows))
    for (let rider = 0; rider < riders; rider++)
      columns.push(readRange(disk, runs, fields.length + rider, index, buffers[rider](rows)))
    const textSize = sizeOf(textRuns, 2 * index, 2 * index + 2)
    const texts =
      textSize > 0
        ? findTexts(
            columns[namedBy],
            readRange(disk, textRuns, 0, index, buffers[riders](textSize)),
          )
        : undefined
    const classes = classBuffer(rows).fill(0, 0, negatives).fill(1, negatives)
    return { ...rowsFrom(stored, classes, columns), texts, negatives }
  }
}

/** Yields each range that has rows, highest keys first, and PAUSE during long work between two. */
export function* walkRanges(
  engine: Engine,
  stored: Stored,
  walk: Walk = {},
): Generator<StoredRange | Pause> {
  const idle = idleBuffers.get(engine.backend) ?? []
  idleBuffers.set(engine.backend, idle)
  const buffers = idle.pop() ?? { columns: [], classes: reusable(Uint8Array) }
  try {
    yield* walkWith(engine, stored, walk, buffers)
  } finally {
    if (buffers.columns.length <= MAX_KEPT_COLUMNS) idle.push(buffers)
  }
}

function* walkWith(
  engine: Engine,
  stored: Stored,
  walk: Walk,
  buffers: Buffers,
): Generator<StoredRange | Pause> {
  const { fields, cuts, tallies, runs, textRuns } = stored
  const { start = 0, end = cuts.length + 1, ascending } = walk
  const { disk } = engine.space
  const totals = walk.above ? talliesFrom(tallies, walk.above) : runningTotalsOf(stored)
  const load = loaderOf(engine, stored, buffers)

  for (let step = 0; step < end - start; step++) {
    const index = ascending ? start + step : end - 1 - step
    const rows = rowsAt(tallies, index)
    if (rows === 0) continue
    const { negatives, positives } = tallyAt(tallies, index)
    const above = tallyAt(totals, index + 1)
    const range: Range = { negatives, positives, fields, above, through: tallyAt(totals, index) }
    const values = rows * widthOf(stored) + sizeOf(textRuns, 2 * index, 2 * index + 2)
    let tie = onlyKeyOf(cuts, index)
    if (tie === undefined && rows <= MAX_ROWS && values <= MAX_VALUES) {
      for (const [column, field] of fields.entries())
        if (column > 0 || !walk.skipsKeys)
          readRange(disk, runs, column, index, engine.backend.columns[field].subarray(0, rows))
      let slice: Slice | undefined
      const slices = () => {
        slice ??= load(index, range)
        return [slice]
      }
      yield { ...range, slices }
      continue
    }
    if (tie === undefined) {
      const ranges = rangesFor(rows, values / rows)
      const sample = keysAt(disk, stored, index, samplePlaces(rows, ranges))
      if (!(yield* hasOneKey(engine, stored, index, sample))) {
        const below = { above: rangeIn(totals, index + 1), ascending }
        yield* cutAgain(engine, stored, index, cutsFromSample(sample, ranges), below)
        continue
      }
      tie = sample[0] + 0
    }
    // Spark does not send the rows of a tie that have only a key.
    const slices =
      sizeOf(runs, 2 * index, 2 * index + 2) === 0
        ? repeatedSlices.bind(null, tie, [negatives, positives])
        : () => slicesOf(disk, stored, index)
    yield { ...range, tie, slices }
  }
}

/** Like `walkRanges`, for a caller that never pauses. */
export function* rangesOf(engine: Engine, stored: Stored, walk?: Walk): Generator<StoredRange> {
  for (const range of walkRanges(engine, stored, walk)) if (range) yield range
}

function* hasOneKey(
  { space }: Engine,
  stored: Stored,
  index: number,
  sample: Float64Array,
): Work<boolean> {
  if (!areAll(sample, sample[0])) return false
  const keysAlone = { ...stored, fields: ['keys'] as const, riders: 0, textRuns: [] }
  for (const { keys } of slicesOf(space.disk, keysAlone, index)) {
    if (!areAll(keys, sample[0])) return false
    yield PAUSE
  }
  return true
}

function* cutAgain(
  engine: Engine,
  stored: Stored,
  index: number,
  cuts: Float64Array,
  walk: Walk,
): Generator<StoredRange | Pause> {
  const { backend, space } = engine
  const { fields, riders, namedBy } = stored
  const arena = new Arena(space)
  try {
    const runRows = runRowsFor(widthOf(stored), space.bufferBytes / 2)
    const store = new Store(backend, arena, { fields, riders, namedBy, cuts }, runRows)
    for (const slice of slicesOf(space.disk, stored, index)) {
      store.add(slice)
      yield PAUSE
    }
    yield* walkRanges(engine, store.finish(), walk)
  } finally {
    arena.release()
  }
}
