// The profiles of groups, which tell whether their scores mean what they do elsewhere.

import { addAtPlaces } from '../../engine/bins.js'
import type { Pass, Runner } from '../../engine/pass.js'
import { evenSpans } from '../../engine/ranges.js'
import { gather, indicesWhere, reusable } from '../../engine/rows.js'
import { columnsIn } from '../../engine/slices.js'
import { PAUSE, type Steps } from '../../engine/work.js'
import { ridersOf } from '../../estimate/design.js'
import type { Frame } from '../../estimate/frame.js'
import { classesFor } from '../../estimate/sample.js'
import { type Profile, type Strata, widthOfProfile } from '../../metrics/strata.js'
import type { Study } from '../analysis.js'
import { entriesBy, placesIn } from '../profiles.js'
import { designOf } from '../sample.js'
import type { GroupProfiles, SlicingPlan } from './table.js'

/** Every span's tables are held until all are done. */
const MAX_SPANS = 32

const [takePlaces, takeCells] = [reusable(Int32Array), reusable(Int32Array)]
const takeClasses = reusable(Uint8Array)

interface ListedPlan {
  strata: Strata
  /** For each slicing: the column of its rows' cells, and how many cells there are. */
  columns: number[]
  sizes: number[]
}

export const profiling: Pass<ListedPlan, Float64Array[]> = {
  name: 'profiles',
  stage: 'grouping',
  *run({ stored, span, plan: { strata, columns, sizes }, workspace }) {
    const width = widthOfProfile(strata)
    const tables = sizes.map((cells) => new Float64Array(cells * width))
    const hasWeights = stored.fields.includes('weights')
    for (let range = span.start; range < span.end; range++) {
      const entriesOf = entriesBy(strata, stored.cuts[range - 1], stored.cuts[range])
      const wanted = [0, ...(hasWeights ? [1] : []), ...columns]
      for (const { classes, values } of columnsIn(
        workspace.engine.space.disk,
        stored,
        range,
        wanted,
      )) {
        for (const { slots, amounts } of entriesOf(
          values[0],
          classes,
          hasWeights ? values[1] : undefined,
        ))
          for (const [at, column] of columns.entries())
            addAtPlaces(
              tables[at],
              placesIn(values[column], width, slots, takePlaces(slots.length)),
              amounts,
            )
        yield PAUSE
      }
    }
    return tables
  },
}

/** For each division after the whole: for each problem, a table with the profile of each cell. */
export function* listedProfiles(
  run: Runner,
  { table, stored }: Study,
  strata: Strata[],
): Steps<Float64Array[][]> {
  const design = designOf(table.setup)
  const sizes = design.divisions.slice(1)
  const inputs = strata.map((own, problem) => {
    const { fields } = stored[problem]
    const columns = ridersOf(design)
      .cells.slice(1)
      .map((rider) => fields.length + rider)
    const spans = evenSpans(stored[problem], MAX_SPANS)
    return { stored: stored[problem], plan: { strata: own, columns, sizes }, spans }
  })
  const { summaries } = yield* run(profiling, { inputs, effort: 0.25 })
  return sizes.map((cells, division) =>
    summaries.map((spans, problem) =>
      new Float64Array(cells * widthOfProfile(strata[problem])).map((_, at) =>
        spans.reduce((sum, tables) => sum + tables[division][at], 0),
      ),
    ),
  )
}

/** One cell's, from a table for each problem. */
export function profilesAt(tables: Float64Array[], strata: Strata[], cell: number): Profile[] {
  return tables.map((table, problem) => {
    const width = widthOfProfile(strata[problem])
    return table.slice(cell * width, (cell + 1) * width)
  })
}

/** Adds up the profiles of the large ones among some stored groups, a frame at a time. */
export function profilerOf(count: number, rowsOf: (group: number) => number, plan: SlicingPlan) {
  const { strata, leastProfiled } = plan
  const large = indicesWhere(count, (group) => rowsOf(group) >= leastProfiled)
  if (large.length === 0) return undefined
  const cellOf = new Int32Array(count).fill(large.length)
  for (const [cell, group] of large.entries()) cellOf[group] = cell
  const tables = strata.map((own) => new Float64Array((large.length + 1) * widthOfProfile(own)))
  const entriesOf = strata.map((own) => entriesBy(own))
  return {
    add(frame: Frame): void {
      const { length } = frame.classes
      const cells = takeCells(length).fill(0)
      if (frame.cells?.[0]) cells.set(frame.cells[0])
      gather(cellOf, cells, cells)
      for (const [problem, table] of tables.entries()) {
        const classes = classesFor(frame, problem, takeClasses)
        for (const { slots, amounts } of entriesOf[problem](
          frame.scores[problem],
          classes,
          frame.weights,
        ))
          addAtPlaces(
            table,
            placesIn(cells, widthOfProfile(strata[problem]), slots, takePlaces(length)),
            amounts,
          )
      }
    },
    finish: (): GroupProfiles =>
      new Map(Array.from(large, (group, cell) => [group, profilesAt(tables, strata, cell)])),
  }
}
