import { type Columns, FIELDS, type Field } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Texts } from './keys.js'

export interface Rows extends Columns {
  /** Further columns, which ride along with the keys. */
  riders?: Floats[]
  /** The names whose keys are hashes. */
  texts?: Texts
}

/** Which columns some rows have. */
export interface Layout {
  fields: readonly Field[]
  riders?: number
  /**
   * The column whose keys `texts` belong to, where that is not the first. Riders follow the fields.
   */
  namedBy?: number
  /**
   * Set for a store of figures that the report lists. Spark's driver may read these, but no rows.
   */
  isResult?: boolean
}

export function fieldsOf(rows: Columns): Field[] {
  return FIELDS.filter((field) => rows[field])
}

export function widthOf({ fields, riders = 0 }: Layout): number {
  return fields.length + riders
}

/** The fields, and then the riders. */
export function columnsOf(rows: Rows): Floats[] {
  return [...fieldsOf(rows).map((field) => rows[field] as Floats), ...(rows.riders ?? [])]
}

export function rowsFrom({ fields }: Layout, classes: Uint8Array, columns: Floats[]): Rows {
  const rows: Rows = { classes, keys: columns[0], riders: columns.slice(fields.length) }
  for (const [index, field] of fields.entries()) rows[field] = columns[index]
  return rows
}

function mapRows(
  rows: Rows,
  classes: Uint8Array,
  map: (values: Floats) => Floats,
  starts?: Int32Array,
): Rows {
  const { keys, weights, costs, riders, texts } = rows
  return {
    classes,
    keys: map(keys),
    weights: weights && map(weights),
    costs: costs && map(costs),
    riders: riders?.map(map),
    texts: texts && starts && { words: texts.words, starts },
  }
}

export function sliceRows(rows: Rows, start: number, end: number): Rows {
  const starts = rows.texts?.starts.subarray(start, end)
  return mapRows(
    rows,
    rows.classes.subarray(start, end),
    (values) => values.subarray(start, end),
    starts,
  )
}

export function allocateRows(layout: Layout, count: number): Rows {
  const columns = Array.from({ length: widthOf(layout) }, () => new Float64Array(count))
  return rowsFrom(layout, new Uint8Array(count), columns)
}

/** Copies all but the texts. */
export function copyRows(source: Rows, target: Rows, at: number): void {
  target.classes.set(source.classes, at)
  const targets = columnsOf(target)
  for (const [index, values] of columnsOf(source).entries()) targets[index].set(values, at)
}

/** Returns a function that gives arrays of any length from one buffer. Fresh memory is slow. */
export function reusable<Kind extends Floats | Uint8Array | Int32Array>(
  create: new (length: number) => Kind,
): (length: number) => Kind {
  let buffer = new create(0)
  return (length) => {
    if (buffer.length < length)
      buffer = new create(buffer.length > 0 ? Math.ceil(1.25 * length) : length)
    return buffer.subarray(0, length) as Kind
  }
}

/** Fills `target` with the values at `indices`. */
export function gather<Values extends Floats | Uint8Array | Int32Array>(
  values: ArrayLike<number>,
  indices: Uint32Array | Int32Array,
  target: Values,
): Values {
  for (let index = 0; index < indices.length; index++) target[index] = values[indices[index]]
  return target
}

export function pickRows(rows: Rows, indices: Uint32Array): Rows {
  const classes = gather(rows.classes, indices, new Uint8Array(indices.length))
  const starts = rows.texts && gather(rows.texts.starts, indices, new Int32Array(indices.length))
  return mapRows(
    rows,
    classes,
    (values) => gather(values, indices, new Float64Array(indices.length)),
    starts,
  )
}

export function areAll(keys: ArrayLike<number>, key: number): boolean {
  for (let row = 0; row < keys.length; row++) if (keys[row] !== key) return false
  return true
}

export function indicesWhere(count: number, keep: (index: number) => boolean): Uint32Array {
  const indices = new Uint32Array(count)
  let kept = 0
  for (let index = 0; index < count; index++) if (keep(index)) indices[kept++] = index
  return indices.subarray(0, kept)
}

/** A row of weight zero must not make a threshold, so none may reach the engine. */
export function withoutWeightless(rows: Rows): Rows {
  const { weights } = rows
  return weights?.includes(0)
    ? pickRows(
        rows,
        indicesWhere(weights.length, (row) => weights[row] > 0),
      )
    : rows
}

/** Long loops go a stretch at a time, so that V8 has optimised the function before it does much. */
const STRETCH_WORDS = 1 << 13

/** Counts the bytes that are 1, four at a time. NaN if a byte is above 1. */
function onesInWords(words: Int32Array, start: number, end: number): number {
  let ones = 0
  let seen = 0
  for (let index = start; index < end; index++) {
    seen |= words[index]
    // The product's top byte is the sum of the word's four.
    ones += Math.imul(words[index], 0x01010101) >>> 24
  }
  return seen & ~0x01010101 ? NaN : ones
}

function onesInBytes(bytes: Uint8Array, start: number, end: number): number {
  let ones = 0
  for (let index = start; index < end; index++) ones += bytes[index] > 1 ? NaN : bytes[index]
  return ones
}

/** The number of ones among zeros and ones, or NaN if there is any other byte. */
export function countOnes(bytes: Uint8Array): number {
  if (bytes.length < 1024) return onesInBytes(bytes, 0, bytes.length)
  const head = -bytes.byteOffset & 3
  const words = new Int32Array(
    bytes.buffer,
    bytes.byteOffset + head,
    Math.floor((bytes.length - head) / 4),
  )
  let ones = onesInBytes(bytes, 0, head) + onesInBytes(bytes, head + words.byteLength, bytes.length)
  for (let start = 0; start < words.length; start += STRETCH_WORDS) {
    ones += onesInWords(words, start, Math.min(words.length, start + STRETCH_WORDS))
  }
  return ones
}

/** The index of the first NaN, or else the length. */
export function nextNaN(values: Floats): number {
  const { length } = values
  let index = 0
  // A sum with a NaN in it is NaN, so one test clears four values.
  while (
    index + 4 <= length &&
    !Number.isNaN(values[index] + values[index + 1] + (values[index + 2] + values[index + 3]))
  )
    index += 4
  while (index < length && !Number.isNaN(values[index])) index++
  return index
}
