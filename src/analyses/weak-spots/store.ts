// The rows that are searched, with every column that the search or a weak spot's figures need.

import { MAX_ROWS } from '../../backend/backend.js'
import type { Floats } from '../../backend/points.js'
import { reusable } from '../../engine/rows.js'
import type { Part } from '../../engine/slices.js'
import type { StoreShape } from '../../engine/store.js'
import type { Workspace } from '../../engine/workspace.js'
import { classKeys, classPlacer, markClass } from '../../estimate/class-codes.js'
import { isResampled } from '../../estimate/design.js'
import { type Frame, rowMarker, unitMarker } from '../../estimate/frame.js'
import type { SearchedValues } from '../../input/searched.js'
import type { Collector, Setup } from '../analysis.js'

export const SEARCHED = 'searched'
/**
 * Rows need no order. They are dealt out to ranges in blocks, only so that tasks can share them.
 */
const rangesOf = ({ rows }: Setup) => Math.min(256, Math.ceil(rows / MAX_ROWS) + 7)
const BLOCK_ROWS = 1 << 16
/** A column with more common values than this is free text. */
const MAX_NAMES = 20_000

/** Each column's index in the store. Column 0 is the key. */
export function layoutOf(setup: Setup) {
  const { settings, scores, searched = [] } = setup
  let next = 1
  const take = (count: number | boolean = false) => Array.from({ length: +count }, () => next++)
  return {
    weights: take(settings.weight),
    scores: take(scores),
    labels: take(settings.multilabel ? scores : settings.multiclass),
    costFp: take(settings.costFp === true),
    costFn: take(settings.costFn === true),
    units: take(isResampled(setup)),
    marks: take(1),
    values: take(searched.length),
  }
}

export function searchedShape(setup: Setup): StoreShape {
  const { weights, ...riders } = layoutOf(setup)
  return {
    fields: weights.length > 0 ? ['keys', 'weights'] : ['keys'],
    riders: Object.values(riders).flat().length,
    cuts: Float64Array.from({ length: rangesOf(setup) - 1 }, (_, range) => range + 1),
  }
}

/** What one thread has seen of a column. */
export interface Seen {
  kinds: Set<SearchedValues['kind']>
  isFloat32: boolean
  blanks: Set<string>
  /** Each level's text, by its key. */
  levels: Map<number, string>
}

function note({ kind, isFloat32, blanks, levels = [] }: SearchedValues, seen: Seen): void {
  if (kind) seen.kinds.add(kind)
  if (isFloat32) seen.isFloat32 = true
  for (const blank of blanks) seen.blanks.add(blank)
  for (const [key, name] of levels) if (seen.levels.size < MAX_NAMES) seen.levels.set(key, name)
}

export function searchedCollector(setup: Setup, workspace: Workspace): Collector<Seen[]> {
  const layout = layoutOf(setup)
  const seen = layout.values.map(
    (): Seen => ({ kinds: new Set(), isFloat32: false, blanks: new Set(), levels: new Map() }),
  )
  const [marksOf, unitsOf] = [rowMarker(), unitMarker(setup.settings)]
  const takeKeys = reusable(Float64Array)
  const takeLabels = layout.labels.map(() => reusable(Float64Array))

  function add(frame: Frame): void {
    const {
      number,
      firstPlace = 0,
      classes,
      weights,
      searched = [],
      labelClasses,
      classNames = [],
    } = frame
    const keys = takeKeys(classes.length)
    for (let row = 0; row < keys.length; row += BLOCK_ROWS)
      keys.fill(
        (257 * number + Math.floor((firstPlace + row) / BLOCK_ROWS)) % rangesOf(setup),
        row,
        row + BLOCK_ROWS,
      )
    const labels = takeLabels.map((take, at) => {
      const into = take(classes.length)
      if (frame.labels) return classKeys(frame.labels, classNames, into)
      into.set(labelClasses?.[at] ?? [])
      return into
    })
    const riders = [
      ...frame.scores,
      ...labels,
      ...layout.costFp.map(() => frame.costFp as Floats),
      ...layout.costFn.map(() => frame.costFn as Floats),
      ...layout.units.map(() => unitsOf(frame)),
      marksOf(frame),
      ...searched.map(({ numbers }) => numbers),
    ]
    workspace.add(SEARCHED, { classes, keys, weights, riders })
    for (const [column, values] of searched.entries()) note(values, seen[column])
  }
  return { add, finish: () => seen }
}

/** Where one problem's rows are in the store. Plain data. */
export interface ProblemColumns {
  problem: number
  score: number
  weight?: number
  label?: number
  /** Set where `label` holds the names of classes. */
  classNames?: readonly string[]
}

export function problemColumnsOf(
  setup: Setup,
  problem: number,
  classNames: readonly string[],
): ProblemColumns {
  const { scores, weights, labels } = layoutOf(setup)
  const own = { problem, score: scores[problem], weight: weights[0] }
  return setup.settings.multiclass
    ? { ...own, label: labels[0], classNames }
    : { ...own, label: labels[problem] }
}

const takeClasses = reusable(Uint8Array)

/** Each row's class in this problem, or the class that all the rows share. */
export function classesIn(
  { problem, label, classNames }: ProblemColumns,
  { side, rows, read }: Part,
): Uint8Array | number {
  if (label === undefined) return side
  const into = takeClasses(rows)
  if (classNames) return markClass(classPlacer(classNames)(read(label)), problem, into)
  into.set(read(label))
  return into
}
