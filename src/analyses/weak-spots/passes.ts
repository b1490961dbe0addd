// The passes over the searched rows: a sample to cut the columns by, counts by bin, and the rows of weak spots.

import type { Floats } from '../../backend/points.js'
import { addAtPlaces, addToTable, type Binning, binnerOf } from '../../engine/bins.js'
import { keysOfNumbers, mix } from '../../engine/keys.js'
import type { Pass, Task } from '../../engine/pass.js'
import { gather, indicesWhere, reusable } from '../../engine/rows.js'
import { columnsIn } from '../../engine/slices.js'
import { PAUSE, type Work } from '../../engine/work.js'
import { type Frame, NO_LABEL, writeRowNumbers } from '../../estimate/frame.js'
import { type Strata, widthOfProfile } from '../../metrics/strata.js'
import type { Setup } from '../analysis.js'
import { rowMaker, rowStore } from '../groups/stored.js'
import { entriesBy, placesIn } from '../profiles.js'
import { classesIn, numbersOf, type ProblemColumns } from './store.js'

/** One column, as the passes need it. */
export interface Binned {
  column: number
  binning: Binning
  bins: number
}

/** The rows that lie, in each of these columns, in the bins from `start` up to `end`. */
export type Region = (Binned & { start: number; end: number })[]

function* eachPart(
  { stored, span, workspace }: Task<unknown, undefined>,
  columns: number[],
  use: (values: Floats[], classes: Uint8Array) => void,
): Work {
  const wanted = [...new Set(columns)]
  for (let range = span.start; range < span.end; range++) {
    for (const { values, classes } of columnsIn(
      workspace.engine.space.disk,
      stored,
      range,
      wanted,
    )) {
      use(values, classes)
      yield PAUSE
    }
  }
}

const takeNumbers = reusable(Float64Array)
const [takeBins, takeRows] = [reusable(Uint8Array), reusable(Int32Array)]

function sampledRows(numbers: Float64Array, share: number, into: Int32Array): Int32Array {
  const below = share * 2 ** 32
  let count = 0
  for (let row = 0; row < numbers.length; row++)
    if (mix(numbers[row] | 0) >>> 0 < below) into[count++] = row
  return into.subarray(0, count)
}

/** Rows are drawn by their numbers, so that neither the format nor the threads change the sample. */
export const sampling: Pass<
  { marks: number; columns: number[]; firstRows: Float64Array; share: number },
  number[][]
> = {
  name: 'sample of searched columns',
  stage: 'searching',
  *run(task) {
    const { marks, columns, firstRows, share } = task.plan
    const samples = columns.map((): number[] => [])
    yield* eachPart(task, [marks, ...columns], (values, { length }) => {
      const numbers = writeRowNumbers(values[marks], firstRows, takeNumbers(length))
      for (const row of sampledRows(numbers, share, takeRows(length)))
        for (const [at, column] of columns.entries()) samples[at].push(values[column][row])
    })
    return samples
  },
}

function markOutside(bins: Uint8Array, start: number, end: number, isOutside: Uint8Array): void {
  for (let row = 0; row < bins.length; row++)
    isOutside[row] |= +((bins[row] - start) >>> 0 >= end - start)
}

function unmarked(marks: Uint8Array, into: Int32Array): Int32Array {
  let count = 0
  for (let row = 0; row < marks.length; row++) {
    into[count] = row
    count += 1 - marks[row]
  }
  return into.subarray(0, count)
}

/** Gives a function that marks with 1 the rows outside a region. The marks last until its next call. */
function outsideOf(region: Region): (values: Floats[], rows: number) => Uint8Array {
  const [binners, take] = [region.map(({ binning }) => binnerOf(binning)), reusable(Uint8Array)]
  return (values, rows) => {
    const isOutside = take(rows).fill(0)
    for (const [at, { column, start, end }] of region.entries())
      markOutside(binners[at](values[column], takeBins(rows)), start, end, isOutside)
    return isOutside
  }
}

function picked(
  values: Floats[],
  classes: Uint8Array,
  rows: Int32Array | Uint32Array,
): [Floats[], Uint8Array] {
  return [
    values.map((column) => gather(column, rows, new Float64Array(rows.length))),
    gather(classes, rows, new Uint8Array(rows.length)),
  ]
}

export interface CountingPlan {
  problem: ProblemColumns
  strata: Strata
  axes: Binned[]
  /** Places among `axes`. */
  pairs: [number, number][]
  /** Where only some rows count: those in the first region, and in none of the others. */
  regions?: Region[]
}

/** A profile for each bin of each axis, and then for each two bins of each pair. */
export function tableSizes({ strata, axes, pairs }: CountingPlan): number[] {
  const cells = [
    ...axes.map(({ bins }) => bins),
    ...pairs.map(([a, b]) => axes[a].bins * axes[b].bins),
  ]
  return cells.map((count) => count * widthOfProfile(strata))
}

export const counting: Pass<CountingPlan, Float64Array[]> = {
  name: 'counts by bin',
  stage: 'searching',
  *run(task) {
    const { problem, strata, axes, pairs, regions = [] } = task.plan
    const width = widthOfProfile(strata)
    const tables = tableSizes(task.plan).map((size) => new Float64Array(size))
    const [entriesOf, binners] = [entriesBy(strata), axes.map(({ binning }) => binnerOf(binning))]
    const takers = axes.map(() => reusable(Uint8Array))
    const [first, ...earlier] = regions.map(outsideOf)

    function count(values: Floats[], stored: Uint8Array): void {
      const { length } = stored
      const bins = axes.map(({ column }, axis) =>
        binners[axis](values[column], takers[axis](length)),
      )
      const weights = problem.weight === undefined ? undefined : values[problem.weight]
      for (const { slots, amounts } of entriesOf(
        values[problem.score],
        classesIn(problem, values, stored),
        weights,
      )) {
        for (const [axis, own] of bins.entries()) {
          const places = placesIn(own, width, slots, takeRows(length))
          addAtPlaces(tables[axis], places, amounts)
          for (const [pair, [a, b]] of pairs.entries())
            if (b === axis)
              addToTable(tables[axes.length + pair], bins[a], axes[b].bins * width, places, amounts)
        }
      }
    }

    yield* eachPart(
      task,
      [...numbersOf(problem), ...axes.map(({ column }) => column)],
      (all, classes) => {
        if (!first) return count(all, classes)
        const [values, stored] = picked(
          all,
          classes,
          unmarked(first(all, classes.length), takeRows(classes.length)),
        )
        const marks = earlier.map((outside) => outside(values, stored.length))
        count(
          ...picked(
            values,
            stored,
            indicesWhere(stored.length, (row) => marks.every((each) => each[row])),
          ),
        )
      },
    )
    return tables
  },
}

export interface PickingPlan {
  problem: ProblemColumns
  extras: Record<'costFp' | 'costFn' | 'units', number[]>
  regions: Region[]
  /** Of a table with this problem alone. */
  setup: Setup
}

/** Stores each region's rows as a group, which is named by its place. A row may be in several. */
export const picking: Pass<PickingPlan, void> = {
  name: 'rows of weak spots',
  stage: 'searching',
  *run(task) {
    const { problem, extras, regions, setup } = task.plan
    const [outsides, rowsOf] = [regions.map(outsideOf), rowMaker(setup)]
    const columns = [
      ...numbersOf(problem),
      ...Object.values(extras).flat(),
      ...regions.flat().map(({ column }) => column),
    ]
    yield* eachPart(task, columns, (all, stored) => {
      const own = classesIn(problem, all, stored)
      for (const [place, outside] of outsides.entries()) {
        const inside = unmarked(outside(all, own.length), takeRows(own.length))
        const [values, classes] = picked(
          all,
          own,
          own.includes(NO_LABEL) ? inside.filter((row) => own[row] !== NO_LABEL) : inside,
        )
        const [weights, costFp, costFn, units] = [
          problem.weight,
          extras.costFp[0],
          extras.costFn[0],
          extras.units[0],
        ].map((column) => (column === undefined ? undefined : values[column]))
        const frame: Frame = {
          number: 0,
          classes,
          scores: [values[problem.score]],
          weights,
          costFp,
          costFn,
          units,
        }
        const [key] = keysOfNumbers([place], new Float64Array(1)).keys
        task.workspace.add(rowStore(0), {
          ...rowsOf(frame, true),
          keys: takeNumbers(classes.length).fill(key),
        })
      }
    })
  },
}
