// The passes over the searched rows: a sample to cut the columns by, counts by bin, and the rows of
// weak spots.

import type { Backend } from '../../backend/backend.js'
import { addToTable, type Binning, binnerOf } from '../../engine/bins.js'
import { keysOfNumbers, mix } from '../../engine/keys.js'
import type { Pass, Task } from '../../engine/pass.js'
import { gather, reusable } from '../../engine/rows.js'
import { type Part, partsOf } from '../../engine/slices.js'
import { PAUSE, type Work } from '../../engine/work.js'
import { type Frame, NO_LABEL, writeRowNumbers } from '../../estimate/frame.js'
import { type Strata, widthOfProfile } from '../../metrics/strata.js'
import type { Setup } from '../analysis.js'
import { rowMaker, rowStore } from '../groups/stored.js'
import { entriesBy } from '../profiles.js'
import { classesIn, type ProblemColumns } from './store.js'

export interface BinnedColumn {
  column: number
  binning: Binning
}

/** The rows that are in bin 1 of each of these columns. All others are in bin 0. */
export type Region = BinnedColumn[]

function* eachPart(
  { stored, span, workspace }: Task<unknown, undefined>,
  use: (part: Part) => void,
): Work {
  for (let range = span.start; range < span.end; range++) {
    for (const part of partsOf(workspace.engine.space.disk, stored, range)) {
      use(part)
      yield PAUSE
    }
  }
}

const [takeNumbers, takePicked] = [reusable(Float64Array), reusable(Float64Array)]
const [takeMarks, takeRows] = [reusable(Uint8Array), reusable(Int32Array)]

/** Some of a part's rows, as a part. */
function picked(part: Part, rows: Int32Array): Part {
  return {
    side: part.side,
    rows: rows.length,
    read: (column) => gather(part.read(column), rows, takePicked(rows.length)),
  }
}

function sampledRows(numbers: Float64Array, share: number): Int32Array {
  const [below, rows] = [Math.min(1, share) * 2 ** 30, [] as number[]]
  for (let row = 0; row < numbers.length; row++)
    if (mix(numbers[row] | 0) >>> 2 < below) rows.push(row)
  return Int32Array.from(rows)
}

function rowsMarked(marks: Uint8Array): Int32Array {
  const rows = takeRows(marks.length + 1)
  let count = 0
  for (let row = 0; row < marks.length; row++) {
    rows[count] = row
    count += marks[row]
  }
  return rows.slice(0, count)
}

/**
 * Rows are drawn by their numbers, so that neither the format nor the threads change the sample.
 */
export const sampling: Pass<
  { marks: number; columns: number[]; firstRows: Float64Array; share: number },
  number[][]
> = {
  name: 'sample of searched columns',
  stage: 'searching',
  *run(task) {
    const { marks, columns, firstRows, share } = task.plan
    const samples = columns.map((): number[] => [])
    yield* eachPart(task, (part) => {
      const numbers = writeRowNumbers(part.read(marks), firstRows, takeNumbers(part.rows))
      const { read } = picked(part, sampledRows(numbers, share))
      for (const [at, column] of columns.entries())
        for (const value of read(column)) samples[at].push(value)
    })
    return samples
  },
}

/** The part's rows that lie in the region. Each column is tested only on the rows kept so far. */
function rowsIn(backend: Backend, region: Region, part: Part): Int32Array {
  let rows: Int32Array | undefined
  for (const { column, binning } of region) {
    const values = (rows ? picked(part, rows) : part).read(column)
    const kept = rowsMarked(binnerOf(backend, binning)(values, takeMarks(values.length)))
    rows = rows ? gather(rows, kept, kept) : kept
  }
  return rows as Int32Array
}

function rowsOnlyIn(backend: Backend, [region, ...others]: Region[], part: Part): Int32Array {
  const rows = rowsIn(backend, region, part)
  const isTaken = new Uint8Array(rows.length)
  for (const other of others)
    for (const row of rowsIn(backend, other, picked(part, rows))) isTaken[row] = 1
  return others.length > 0 ? rows.filter((_, at) => !isTaken[at]) : rows
}

export interface CountingPlan {
  problem: ProblemColumns
  strata: Strata
  axes: (BinnedColumn & { bins: number })[]
  /** Indices into `axes`. */
  pairs: [number, number][]
  /** If given, only rows in the first region and in none of the others are counted. */
  regions?: Region[]
}

/** Each table's length: a profile for each bin of an axis, or for each cell of a pair's grid. */
export function tableSizes({ strata, axes, pairs }: CountingPlan): number[] {
  const cells = [
    ...axes.map(({ bins }) => bins),
    ...pairs.map(([a, b]) => axes[a].bins * axes[b].bins),
  ]
  return cells.map((count) => count * widthOfProfile(strata))
}

/** Sums a pair's table over one of its axes. `stride` is that of the other. */
function addMargin(pair: Float64Array, stride: number, width: number, into: Float64Array): void {
  for (let start = 0; start < pair.length; start += width) {
    const to = (Math.floor(start / stride) * width) % into.length
    for (let at = 0; at < width; at++) into[to + at] += pair[start + at]
  }
}

export const counting: Pass<CountingPlan, Float64Array[]> = {
  name: 'counts by bin',
  stage: 'searching',
  *run(task) {
    const { problem, strata, axes, pairs, regions } = task.plan
    const { backend } = task.workspace.engine
    const width = widthOfProfile(strata)
    const tables = tableSizes(task.plan).map((size) => new Float64Array(size))
    const [entriesOf, binners] = [
      entriesBy(backend, strata),
      axes.map(({ binning }) => binnerOf(backend, binning)),
    ]
    const takers = axes.map(() => reusable(Uint8Array))
    const firstPairs = axes.map((_, axis) => pairs.findIndex((pair) => pair.includes(axis)))

    yield* eachPart(task, (all) => {
      const part = regions ? picked(all, rowsOnlyIn(backend, regions, all)) : all
      const bins = axes.map(({ column }, axis) =>
        binners[axis](part.read(column), takers[axis](part.rows)),
      )
      const [classes, weights] = [
        classesIn(problem, part),
        problem.weight === undefined ? undefined : takeNumbers(part.rows),
      ]
      weights?.set(part.read(problem.weight as number))
      for (const { slots, amounts } of entriesOf(part.read(problem.score), classes, weights)) {
        const add = (table: number, a: number, stride: number, b: number) =>
          addToTable(
            backend,
            tables[table],
            { bins: bins[a], stride },
            { bins: bins[b], stride: width },
            slots,
            amounts,
          )
        for (const [pair, [a, b]] of pairs.entries())
          add(axes.length + pair, a, axes[b].bins * width, b)
        for (const axis of axes.keys()) if (firstPairs[axis] < 0) add(axis, axis, 0, axis)
      }
    })

    for (const [axis, pair] of firstPairs.entries()) {
      if (pair < 0) continue
      const [a, b] = pairs[pair]
      addMargin(
        tables[axes.length + pair],
        axis === a ? axes[b].bins * width : width,
        width,
        tables[axis],
      )
    }
    return tables
  },
}

interface PickingPlan {
  problem: ProblemColumns
  extras: Record<'costFp' | 'costFn' | 'units', number | undefined>
  regions: Region[]
  /** The setup of a table that has only this problem. */
  setup: Setup
}

/** Stores each region's rows as a group named by the region's index. A row may be in several. */
export const picking: Pass<PickingPlan, void> = {
  name: 'rows of weak spots',
  stage: 'searching',
  *run(task) {
    const {
      plan: { problem, extras, regions, setup },
      workspace,
    } = task
    const rowsOf = rowMaker(setup)
    const { keys } = keysOfNumbers([...regions.keys()], new Float64Array(regions.length))
    yield* eachPart(task, (all) => {
      const own = classesIn(problem, all)
      for (const [place, region] of regions.entries()) {
        const inside = rowsIn(workspace.engine.backend, region, all)
        const rows =
          typeof own === 'number' ? inside : inside.filter((row) => own[row] !== NO_LABEL)
        const classes = new Uint8Array(rows.length)
        if (typeof own === 'number') classes.fill(own)
        else gather(own, rows, classes)
        const [scores, weights, costFp, costFn, units] = [
          problem.score,
          problem.weight,
          extras.costFp,
          extras.costFn,
          extras.units,
        ].map((column) =>
          column === undefined ? undefined : picked(all, rows).read(column).slice(),
        )
        const frame: Frame = {
          number: 0,
          classes,
          scores: [scores as Float64Array],
          weights,
          costFp,
          costFn,
          units,
        }
        workspace.add(rowStore(0), {
          ...rowsOf(frame, true),
          keys: takeNumbers(rows.length).fill(keys[place]),
        })
      }
    })
  },
}
