// DeLong's paired test. Each model's sweep gives every row's placement. These are stored by row
// number, which brings one row's placements together, and their differences are then summed.

import type { Floats } from '../backend/points.js'
import { rangesFor } from '../engine/cuts.js'
import type { Pass, Runner } from '../engine/pass.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import type { Slice } from '../engine/slices.js'
import type { StoreShape } from '../engine/store.js'
import { PAUSE, type Steps } from '../engine/work.js'
import type { Stores, Workspace } from '../engine/workspace.js'
import { addMoments, momentsOf, placementMoments } from '../metrics/delong.js'
import type { Totals } from '../metrics/fold.js'
import { CellState, joinedState } from './cell-state.js'
import type { Pair } from './comparison.js'
import { type Design, ridersOf } from './design.js'
import { writeRowNumbers } from './frame.js'

export const placementStore = (division: number) => `placements ${division}`

/** `rows` must be exact, not an estimate. */
export function placementShape(
  { scores, divisions }: Design,
  division: number,
  rows: number,
): StoreShape {
  const ranges = Math.min(rows, rangesFor(rows * scores))
  const cuts = new Float64Array(Math.max(0, ranges - 1)).map((_, cut) =>
    Math.floor(((cut + 1) * rows) / ranges),
  )
  return { fields: ['keys'], riders: divisions[division] > 1 ? 2 : 1, cuts, hasRelativeKeys: true }
}

/** Packs the model's index into each placement. */
function addModel(placements: Float64Array, model: number, models: number): void {
  for (let row = 0; row < placements.length; row++)
    placements[row] = placements[row] * models + model
}

const newNumbers = () => reusable(Float64Array)

/** Returns a function that stores a slice's placements, overwriting them as it does. */
export function placementStorer(
  design: Design,
  model: number,
  division: number,
  firstRows: Float64Array,
  workspace: Workspace,
) {
  const [take, { unit }] = [workspace.shared(newNumbers), ridersOf(design)]
  return ({ classes, riders = [] }: Slice, cells: Floats | undefined, placements: Float64Array) => {
    const keys = writeRowNumbers(riders[unit], firstRows, take(classes.length))
    addModel(placements, model, design.scores)
    workspace.add(placementStore(division), {
      classes,
      keys,
      riders: cells ? [placements, cells] : [placements],
    })
  }
}

function lowestOf(keys: ArrayLike<number>): number {
  let lowest = Infinity
  for (let row = 0; row < keys.length; row++) if (keys[row] < lowest) lowest = keys[row]
  return lowest
}

/** Lays out placements with a column for each model. Row numbers must run on from `first`. */
function spread(
  { keys, riders = [], classes }: Slice,
  first: number,
  table: Float64Array,
  entries: Int32Array,
): void {
  const [values] = riders
  const rows = entries.length
  const models = table.length / rows
  for (let at = 0; at < keys.length; at++) {
    const row = (keys[at] - first) | 0
    const placement = Math.floor(values[at] / models)
    table[((values[at] - placement * models) | 0) * rows + row] = placement
    entries[row] = classes[at]
  }
}

/** Makes each row's entry twice its cell, plus its class. */
function addCells(keys: Floats, cells: Floats, first: number, entries: Int32Array): void {
  for (let at = 0; at < keys.length; at++) entries[(keys[at] - first) | 0] |= 2 * cells[at]
}

const [COUNT, ORIGIN, SUM, SQUARES] = [0, 1, 2, 3]

/** Sums each entry's differences, measured from its first one to keep the sums small. */
function sumDifferences(
  first: Float64Array,
  second: Float64Array,
  entries: Int32Array,
  into: Float64Array,
): void {
  for (let row = 0; row < entries.length; row++) {
    const at = 4 * entries[row]
    if (into[at + COUNT]++ === 0) into[at + ORIGIN] = first[row] - second[row]
    const distance = first[row] - second[row] - into[at + ORIGIN]
    into[at + SUM] += distance
    into[at + SQUARES] += distance * distance
  }
}

interface Pairing {
  models: number
  pairs: Pair[]
  cells: number
}

const statisticsOf = ({ pairs }: Pairing) => pairs.map(() => placementMoments)

export const pairing: Pass<Pairing, Float64Array> = {
  name: 'paired',
  stage: 'pairing',
  *run({ stored, span, plan, workspace }) {
    const { models, pairs, cells } = plan
    const { study } = workspace.engine.backend
    const [takeTable, takeEntries] = [reusable(Float64Array), reusable(Int32Array)]
    const state = new CellState(statisticsOf(plan), cells)
    const found = new Float64Array(8 * cells)
    for (const range of walkRanges(workspace.engine, stored, span)) {
      for (const slice of range?.slices() ?? []) {
        const rows = slice.keys.length / models
        const { keys, negatives, riders: [values, ofCells] = [] } = slice
        const first = lowestOf(keys)
        // A tie here is one row's placements. They are not loaded, so the kernel cannot read them.
        const laid =
          range?.tie === undefined && study?.spreadPlacements(values, negatives, models, first)
        const [table, entries] = laid
          ? [laid.table, laid.classes]
          : [takeTable(keys.length), takeEntries(rows)]
        if (!laid) spread(slice, first, table, entries)
        if (ofCells) addCells(keys, ofCells, first, entries)
        for (const [pair, [a, b]] of pairs.entries()) {
          sumDifferences(table.subarray(a * rows), table.subarray(b * rows), entries, found.fill(0))
          for (let entry = 0, at = 0; entry < 2 * cells; entry++, at += 4) {
            const own = momentsOf(
              found[at],
              found[at + ORIGIN],
              found[at + SUM],
              found[at + SQUARES],
            )
            addMoments(state.sumsOf(entry >> 1, pair), 3 * (entry & 1), own)
          }
        }
      }
      yield PAUSE
    }
    return state.state
  },
}

/** For each division and each pair of models, the variance of their difference in each cell. */
export function* pairedVariances(
  run: Runner,
  design: Design,
  divisions: number[],
  pairs: Pair[],
  stores: Stores,
): Steps<Float64Array[][]> {
  const inputs = divisions.map((division) => ({
    stored: stores[placementStore(division)],
    plan: { models: design.scores, pairs, cells: design.divisions[division] },
  }))
  const { summaries } = yield* run(pairing, { inputs })
  // The moments hold their own counts.
  const noTotals = { moveTo: () => ({}) as Totals }
  return inputs.map(({ plan }, at) =>
    joinedState(statisticsOf(plan), plan.cells, summaries[at]).finish(() => noTotals),
  )
}
