// Walks a store's ranges in order of score. A range that is too large for the backend is cut again,
// from a sample of all its rows, so drifting or sorted scores cost one more pass and no accuracy.

import { type Backend, type Loaded, MAX_ROWS, type Rows, type Tally } from '../backend/backend.js'
import { Arena, type Space } from './arena.js'
import { cutsFromSample, onlyScoreOf, rangesFor, samplePlaces } from './cuts.js'
import { loadRange, piecesOf, scoresAt } from './pieces.js'
import { Store, type Stored } from './store.js'
import { emptyTally, joinTallies, rowsOf } from './tally.js'

export interface Engine {
  backend: Backend
  space: Space
}

/** A range whose rows are in the backend's columns, or else one large tie, which needs no sort. */
export interface Range extends Loaded {
  own: Tally
  above: Tally
  tie?: { score: number; pieces(): Iterable<Rows> }
}

export interface Walk {
  /** Only the ranges from `start` up to, but not including, `end`. */
  start?: number
  end?: number
  /** What lies above the whole store. */
  above?: Tally
  ascending?: boolean
}

export function* rangesOf(engine: Engine, stored: Stored, walk: Walk = {}): Generator<Range> {
  const { fields, cuts, tallies } = stored
  const { start = 0, end = tallies.length, ascending } = walk
  const { disk } = engine.space
  const targets = fields.map((field) => engine.backend.columns[field])
  const aboves = walk.above ? talliesAbove(tallies, walk.above) : abovesOf(stored)

  for (let step = 0; step < end - start; step++) {
    const index = ascending ? start + step : end - 1 - step
    const own = tallies[index]
    if (rowsOf(own) === 0) continue
    const above = aboves[index]
    const range: Range = { negatives: own.negatives, positives: own.positives, fields, own, above }
    const score = onlyScoreOf(cuts, index)
    if (score !== undefined) {
      yield { ...range, tie: { score, pieces: () => piecesOf(disk, stored, index) } }
    } else if (rowsOf(own) <= MAX_ROWS) {
      loadRange(disk, stored, index, targets)
      yield range
    } else {
      yield* cutAgain(engine, stored, index, { above, ascending })
    }
  }
}

/** For each range, everything above it. */
export function talliesAbove(tallies: readonly Tally[], top: Tally): Tally[] {
  const aboves = [top]
  for (let index = tallies.length - 1; index > 0; index--) {
    aboves.push(joinTallies(aboves[aboves.length - 1], tallies[index]))
  }
  return aboves.reverse()
}

const knownAboves = new WeakMap<Stored, Tally[]>()

/** The same for a store with nothing above it. Kept, since each of many tasks asks. */
export function abovesOf(stored: Stored): Tally[] {
  const aboves = knownAboves.get(stored) ?? talliesAbove(stored.tallies, emptyTally())
  knownAboves.set(stored, aboves)
  return aboves
}

function* cutAgain(engine: Engine, stored: Stored, index: number, walk: Walk): Generator<Range> {
  const { disk } = engine.space
  const rows = rowsOf(stored.tallies[index])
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
