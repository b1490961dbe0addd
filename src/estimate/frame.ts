// A frame is a batch of checked rows, with every column that a study uses.

import type { Field } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Keys } from '../engine/keys.js'
import { gather, reusable } from '../engine/rows.js'
import type { FeatureValues } from '../input/features.js'
import type { SearchedValues } from '../input/searched.js'
import type { Settings } from '../options/settings.js'
import { hasClusters } from './design.js'

export type { FeatureValues }

export const AMOUNT_COLUMNS = ['weights', 'costFp', 'costFn'] as const
export const NAME_COLUMNS = ['cluster', 'id', 'query'] as const
const CLASS_COLUMNS = ['labels', 'predictions'] as const

/** With more frames, a row's mark (see `rowMarker`) would not fit in 53 bits. */
export const MAX_FRAMES = 2 ** 21

export const NO_LABEL = 2

/**
 * A column from the file of labels, as numbers. A text becomes its key, and long ones are listed.
 */
export interface CarriedValues {
  numbers: Float64Array
  longTexts: [key: number, text: string][]
}

export interface Frame
  extends Partial<Record<(typeof AMOUNT_COLUMNS)[number], Floats>>,
    Partial<Record<(typeof NAME_COLUMNS)[number], Keys>>,
    Partial<Record<(typeof CLASS_COLUMNS)[number], Int32Array>> {
  /** The frame's index in the table. */
  number: number
  /** If these rows are only a later part of the frame: how many of its rows come before them. */
  firstPlace?: number
  /** For each slicing, the coded name of each row's group. */
  by?: Keys[]
  /** For each division that has more than one cell, the cell of each row. */
  cells?: (Float64Array | undefined)[]
  /**
   * Each row's unit for the bootstrap, if it cannot be derived from the row's place in this frame.
   */
  units?: Floats
  features?: FeatureValues[]
  searched?: SearchedValues[]
  carried?: CarriedValues[]
  /** With `mistakes`: where these rows were before any were left out, and their values to show. */
  originsOf?(rows: Uint32Array): { place: number; values: (string | null)[] }[]
  /** Whether it holds the whole table. */
  isAll?: boolean
  /** 1 for a positive row. All 0 where there are more than two classes. */
  classes: Uint8Array
  /** With several labels a row: each label's classes (0, 1 or NO_LABEL), in place of `classes`. */
  labelClasses?: Uint8Array[]
  /** One column for each model, or each class. */
  scores: Floats[]
  /** The scores as they were read, where some of `scores` have been negated. */
  ownScores?: Floats[]
  /**
   * With more than two classes: the class that each code of `labels` and `predictions` stands for.
   */
  classNames?: readonly string[]
}

/** The columns that the kernels read, in a store of this study's rows. */
export function fieldsFor({ weight, costFp, costFn }: Settings): Field[] {
  const fields: Field[] = ['keys']
  if (weight) fields.push('weights')
  if (costFp === true || costFn === true) fields.push('costs')
  return fields
}

/**
 * Each row's cost if misclassified, times its weight. It is 0 if its class's cost is a constant.
 */
export function costsOf(
  { classes, weights, costFp, costFn }: Frame,
  take: (rows: number) => Float64Array,
): Float64Array | undefined {
  if (!costFp && !costFn) return undefined
  const costs = take(classes.length)
  for (let row = 0; row < costs.length; row++) {
    costs[row] = ((classes[row] ? costFn : costFp)?.[row] ?? 0) * (weights?.[row] ?? 1)
  }
  return costs
}

const LOW_PLACES = 2 ** 20
const LOW_FRAMES = 2 ** 12

/** Packs a frame's number and a row's place, low bits of both first, so most marks fit 32 bits. */
function markOf(frame: number, place: number): number {
  const high = Math.floor(frame / LOW_FRAMES) * 2 ** 12 + Math.floor(place / LOW_PLACES)
  return high * 2 ** 32 + (frame % LOW_FRAMES) * LOW_PLACES + (place % LOW_PLACES)
}

/**
 * Gives a function that marks a frame's rows. A thread cannot tell how many rows come before its
 * frame, so a mark stands in for the row's number until the whole table has been read.
 */
export function rowMarker(): (frame: Frame) => Float64Array {
  const take = reusable(Float64Array)
  return ({ number, firstPlace = 0, classes }) => {
    const marks = take(classes.length)
    for (let row = 0; row < marks.length; ) {
      const end = Math.min(marks.length, row + LOW_PLACES - ((firstPlace + row) % LOW_PLACES))
      countUp(marks.subarray(row, end), markOf(number, firstPlace + row))
      row = end
    }
    return marks
  }
}

/** Returns a function that gives each row's unit of resampling: its mark, or its cluster's key. */
export function unitMarker(settings: Settings): (frame: Frame) => Floats {
  const mark = rowMarker()
  const isByCluster = settings.ci === 'bootstrap' && hasClusters(settings)
  return (frame) => frame.units ?? (isByCluster ? (frame.cluster as Keys).keys : mark(frame))
}

function countUp(values: Float64Array, first: number): Float64Array {
  for (let row = 0; row < values.length; row++) values[row] = first + row
  return values
}

/** Turns marks into row numbers. `firstRows` has the number of each frame's first row. */
export function writeRowNumbers(
  marks: Floats,
  firstRows: Float64Array,
  into: Float64Array,
): Float64Array {
  for (let row = 0; row < into.length; row++) {
    const low = marks[row] | 0
    const high = (marks[row] * 2 ** -32) | 0
    into[row] =
      firstRows[((high >> 12) << 12) | (low >>> 20)] +
      (high & 0xfff) * LOW_PLACES +
      (low & (LOW_PLACES - 1))
  }
  return into
}

export function pickFrame(frame: Frame, indices: Uint32Array): Frame {
  const floats = (values: Floats) => gather(values, indices, new Float64Array(indices.length))
  const integers = (values: Int32Array) => gather(values, indices, new Int32Array(indices.length))
  const bytes = (values: Uint8Array) => gather(values, indices, new Uint8Array(indices.length))
  const picked: Frame = {
    ...frame,
    classes: bytes(frame.classes),
    labelClasses: frame.labelClasses?.map(bytes),
    scores: frame.scores.map(floats),
  }
  for (const name of AMOUNT_COLUMNS) picked[name] = frame[name] && floats(frame[name])
  for (const name of CLASS_COLUMNS) picked[name] = frame[name] && integers(frame[name])
  const names = ({ keys, texts }: Keys): Keys => ({
    keys: floats(keys),
    texts: texts && { ...texts, starts: integers(texts.starts) },
  })
  for (const name of NAME_COLUMNS) picked[name] = frame[name] && names(frame[name])
  picked.by = frame.by?.map(names)
  picked.cells = frame.cells?.map((cells) => cells && floats(cells))
  picked.units = frame.units && floats(frame.units)
  picked.searched = frame.searched?.map((each) => ({ ...each, numbers: floats(each.numbers) }))
  picked.features = frame.features?.map(({ numbers, words, ...rest }) => ({
    ...rest,
    numbers: floats(numbers),
    words: words && { ...words, codes: integers(words.codes) },
  }))
  return picked
}
