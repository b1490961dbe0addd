import { FIELDS, type Field, type Floats, type Rows } from '../backend/backend.js'

export function fieldsOf(rows: Rows): Field[] {
  return FIELDS.filter((field) => rows[field])
}

function mapRows(rows: Rows, classes: Uint8Array, map: (values: Floats) => Floats): Rows {
  const { scores, weights, costs, ids } = rows
  return {
    classes,
    scores: map(scores),
    weights: weights && map(weights),
    costs: costs && map(costs),
    ids: ids && map(ids),
  }
}

export function sliceRows(rows: Rows, start: number, end: number): Rows {
  return mapRows(rows, rows.classes.subarray(start, end), (values) => values.subarray(start, end))
}

export function allocateRows(fields: readonly Field[], count: number): Rows {
  const rows: Rows = { classes: new Uint8Array(count), scores: new Float64Array(0) }
  for (const field of fields) rows[field] = new Float64Array(count)
  return rows
}

export function copyRows(source: Rows, target: Rows, at: number): void {
  target.classes.set(source.classes, at)
  for (const field of fieldsOf(source)) target[field]?.set(source[field] as Floats, at)
}

/** Fills `target` with the values at `indices`. */
export function gather<Values extends Floats | Uint8Array | Int32Array>(
  values: ArrayLike<number>,
  indices: Uint32Array,
  target: Values,
): Values {
  for (let index = 0; index < indices.length; index++) target[index] = values[indices[index]]
  return target
}

export function pickRows(rows: Rows, indices: Uint32Array): Rows {
  const classes = gather(rows.classes, indices, new Uint8Array(indices.length))
  return mapRows(rows, classes, (values) =>
    gather(values, indices, new Float64Array(indices.length)),
  )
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
  return weights
    ? pickRows(
        rows,
        indicesWhere(weights.length, (row) => weights[row] > 0),
      )
    : rows
}

/** Long loops go a stretch at a time, so that V8 has optimised the function before it does much. */
const STRETCH_WORDS = 1 << 13

/** NaN if there is a byte above 1. */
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

/** The index of the first NaN from `start` on, or else the length. */
export function nextNaN(values: Floats, start = 0): number {
  const { length } = values
  let index = start
  // A sum with a NaN in it is NaN, so one test clears four values.
  while (
    index + 4 <= length &&
    !Number.isNaN(values[index] + values[index + 1] + (values[index + 2] + values[index + 3]))
  )
    index += 4
  while (index < length && !Number.isNaN(values[index])) index++
  return index
}
