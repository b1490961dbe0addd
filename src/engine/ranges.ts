// Walks a store's ranges in order of score. A range that is too large for the backend is cut again,
// from a sample of all its rows, so drifting or sorted scores cost one more pass and no accuracy.

import { type Backend, type Loaded, MAX_ROWS, type Rows, type Tally } from '../backend/backend.js'
import { Arena, type Space } from './arena.js'
import { cutsFromSample, onlyScoreOf, rangesFor, samplePlaces } from './cuts.js'
import { loadRange, piecesOf, scoresAt } from './pieces.js'
import { Store, type Stored } from './store.js'
import { rangeIn, rowsAt, type Tallies, talliesFrom, tallyAt } from './tallies.js'

export interface Engine {
  backend: Backend
  space: Space
}

/** A range whose rows are in the backend's columns, or else one large tie, which needs no sort. */
export interface Range extends Loaded {
  above: Tally
  /** Its own rows, and those above. */
  through: Tally
  tie?: { score: number; pieces(): Iterable<Rows> }
}

export interface Walk {
  /** Only the ranges from `start` up to, but not including, `end`. */
  start?: number
  end?: number
  /** What lies above the whole store. */
  above?: Tallies
  ascending?: boolean
}

export function* rangesOf(engine: Engine, stored: Stored, walk: Walk = {}): Generator<Range> {
  const { fields, cuts, tallies } = stored
  const { start = 0, end = cuts.length + 1, ascending } = walk
  const { disk } = engine.space
  const targets = fields.map((field) => engine.backend.columns[field])
  const totals = walk.above ? talliesFrom(tallies, walk.above) : runningTotalsOf(stored)

  for (let step = 0; step < end - start; step++) {
    const index = ascending ? start + step : end - 1 - step
    const rows = rowsAt(tallies, index)
    if (rows === 0) continue
    const { negatives, positives } = tallyAt(tallies, index)
    const above = tallyAt(totals, index + 1)
    const range: Range = { negatives, positives, fields, above, through: tallyAt(totals, index) }
    const score = onlyScoreOf(cuts, index)
    if (score !== undefined) {
      yield { ...range, tie: { score, pieces: () => piecesOf(disk, stored, index) } }
    } else if (rows <= MAX_ROWS) {
      loadRange(disk, stored, index, targets)
      yield range
    } else {
      yield* cutAgain(engine, stored, index, { above: rangeIn(totals, index + 1), ascending })
    }
  }
}

const knownTotals = new WeakMap<Stored, Tallies>()

/** For each range, the rows in it or above it. Kept, since each of many tasks asks. */
export function runningTotalsOf(stored: Stored): Tallies {
  const totals = knownTotals.get(stored) ?? talliesFrom(stored.tallies)
  knownTotals.set(stored, totals)
  return totals
}

function* cutAgain(engine: Engine, stored: Stored, index: number, walk: Walk): Generator<Range> {
  const { disk } = engine.space
  const rows = rowsAt(stored.tallies, index)
  const ranges = rangesFor(rows)
  const cuts = cutsFromSample(scoresAt(disk, stored, index, samplePlaces(rows, ranges)), ranges)
  const arena = new Arena(engine.space)
  try {
    const store = new Store(engine.backend, arena, { fields: stored.fields, cuts })
    for (const piece of piecesOf(disk, stored, index)) store.add(piece)
    yield* rangesOf(engine, store.finish(), walk)
  } finally {
    arena.release()
  }
}
