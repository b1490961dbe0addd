// Each group's profile: its classes' weights in each stratum of scores. Comparing profiles shows
// whether a score means the same risk in a group as elsewhere.

import type { Backend } from '../../backend/backend.js'
import { addToCells } from '../../engine/bins.js'
import { countCells } from '../../engine/cells.js'
import type { Pass, Runner } from '../../engine/pass.js'
import { evenSpans } from '../../engine/ranges.js'
import { gather, indicesWhere, reusable } from '../../engine/rows.js'
import { partsOf } from '../../engine/slices.js'
import { PAUSE, type Steps } from '../../engine/work.js'
import { ridersOf } from '../../estimate/design.js'
import type { Frame } from '../../estimate/frame.js'
import { classesFor } from '../../estimate/sample.js'
import { type Profile, type Strata, widthOfProfile } from '../../metrics/strata.js'
import type { Study } from '../analysis.js'
import { entriesBy } from '../profiles.js'
import { designOf } from '../sample.js'
import type { GroupProfiles, SlicingPlan } from './table.js'

/** Every span's tables are held until all are done. */
const MAX_SPANS = 32

const takeCells = reusable(Int32Array)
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
    const { backend, space } = workspace.engine
    const [entriesOf, hasWeights] = [entriesBy(backend, strata), stored.fields.includes('weights')]
    for (let range = span.start; range < span.end; range++) {
      const stratum = strata.cuts.filter((cut) => cut <= stored.cuts[range - 1]).length
      // Most ranges lie within one stratum, so that only their cells need be read.
      const isPlain =
        !hasWeights &&
        (stratum === strata.cuts.length || strata.cuts[stratum] >= stored.cuts[range])
      for (const { side, rows, read } of partsOf(space.disk, stored, range)) {
        const weights = hasWeights ? read(1).slice() : undefined
        const entries = isPlain ? [] : entriesOf(read(0), side, weights)
        for (const [at, table] of tables.entries()) {
          const cells = read(columns[at])
          for (const { slots, amounts } of entries) addToCells(table, cells, width, slots, amounts)
          if (!isPlain) continue
          const counts = countCells(backend, cells, rows, new Float64Array(2 * sizes[at]))
          for (let cell = 0; cell < sizes[at]; cell++)
            table[cell * width + 2 * stratum + side] += counts[2 * cell]
        }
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

/** One cell's profile for each problem. */
export function profilesAt(tables: Float64Array[], strata: Strata[], cell: number): Profile[] {
  return tables.map((table, problem) => {
    const width = widthOfProfile(strata[problem])
    return table.slice(cell * width, (cell + 1) * width)
  })
}

/** Builds the profiles of those stored groups that are large enough, a frame at a time. */
export function profilerOf(
  backend: Backend,
  count: number,
  rowsOf: (group: number) => number,
  plan: SlicingPlan,
) {
  const { strata, leastProfiled } = plan
  const large = indicesWhere(count, (group) => rowsOf(group) >= leastProfiled)
  if (large.length === 0) return undefined
  const cellOf = new Int32Array(count).fill(large.length)
  for (const [cell, group] of large.entries()) cellOf[group] = cell
  const tables = strata.map((own) => new Float64Array((large.length + 1) * widthOfProfile(own)))
  const entriesOf = strata.map((own) => entriesBy(backend, own))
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
          addToCells(table, cells, widthOfProfile(strata[problem]), slots, amounts)
      }
    },
    finish: (): GroupProfiles =>
      new Map(Array.from(large, (group, cell) => [group, profilesAt(tables, strata, cell)])),
  }
}
