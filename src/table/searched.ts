// Reads the columns of --find as --where does, so a condition keeps just the rows that were
// counted.

import type { Floats } from '../backend/points.js'
import { keysOfNames } from '../engine/keys.js'
import { gather, indicesWhere, nextNaN } from '../engine/rows.js'
import { isMissingNumber } from '../input/decimal.js'
import { LEAST_LEVEL_SHARE, type SearchedValues, WORD_SCALE } from '../input/searched.js'
import type { Batch } from '../read/table.js'
import { meaningOf } from './conditions.js'
import { areFlags, type FeatureColumn, unlessFaulty } from './features.js'
import { holdsTimes, numbersIn, timesIn } from './measures.js'

function measured(
  batch: Batch,
  column: FeatureColumn,
  kind: 'numbers' | 'times',
  read: Floats,
  numbers: Float64Array,
): SearchedValues {
  numbers.set(read)
  const isFloat32 = read instanceof Float32Array
  if (nextNaN(numbers) === numbers.length) return { numbers, kind, isFloat32, blanks: [] }
  const missing = indicesWhere(numbers.length, (row) => Number.isNaN(numbers[row]))
  const { codes, values } = batch.texts(column, missing)
  const blanks = new Set(Array.from(missing, (row) => values[codes[row]]?.trim() ?? ''))
  return {
    numbers,
    kind: missing.length < numbers.length ? kind : undefined,
    isFloat32,
    blanks: [...blanks],
  }
}

function countCodes(codes: Int32Array, counts: Int32Array): Int32Array {
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++
  return counts
}

function levelsIn(batch: Batch, column: FeatureColumn, numbers: Float64Array): SearchedValues {
  const { codes: given, values, point } = batch.texts(column)
  const codes = new Int32Array(given).subarray(0, numbers.length)
  const counts = countCodes(codes, new Int32Array(values.length))
  const isBlank = values.map((value) => isMissingNumber(value ?? '', column.missing))
  const used = [...values.keys()].filter((code) => counts[code] > 0)
  const blanks = used.filter((code) => isBlank[code]).map((code) => values[code]?.trim() ?? '')
  const present = used.filter((code) => !isBlank[code])

  const names = values.map((value) => meaningOf(value, point))
  const isFlags = present.every((code) => /^[01]$/.test(names[code]))
  // A number stands for itself, as it does in the batches that hold only numbers.
  const isNumber = names.map((name) => Number.isFinite(+name) && String(+name) === name)
  const keys = keysOfNames([...names.keys()], names, new Float64Array(names.length)).keys.map(
    (key, code) => (isNumber[code] ? Number(names[code]) : key * WORD_SCALE),
  )
  gather(
    keys.map((key, code) => (isBlank[code] ? NaN : key)),
    codes,
    numbers,
  )
  const common = present.filter((code) => counts[code] >= (LEAST_LEVEL_SHARE / 2) * numbers.length)
  const isMixed = present.filter((code) => isNumber[code]).length > present.length / 2
  const kind = isFlags ? 'flags' : isMixed ? 'mixed' : 'levels'
  return {
    numbers,
    kind: present.length > 0 ? kind : undefined,
    blanks,
    levels: common.map((code) => [keys[code], names[code]]),
  }
}

/** Reads into `numbers`. Only a column that the user named may throw a RowFault. */
export function searchedValuesIn(
  batch: Batch,
  column: FeatureColumn,
  numbers: Float64Array,
): SearchedValues {
  const attempt = <Result>(read: () => Result) => (column.isOptional ? unlessFaulty(read) : read())
  const stored = batch.times?.(column)
  if (stored) return measured(batch, column, 'times', stored, numbers)
  const read = unlessFaulty(() => numbersIn(batch, column)[0])
  // Booleans read as 0 and 1, but a condition names them as they are written.
  if (read && !areFlags(read)) return measured(batch, column, 'numbers', read, numbers)
  const times = !read && attempt(() => holdsTimes(batch, column) && timesIn(batch, column))
  if (times) return measured(batch, column, 'times', times, numbers)
  return (
    attempt(() => levelsIn(batch, column, numbers)) ?? {
      numbers: numbers.fill(NaN),
      kind: 'levels',
      blanks: [],
    }
  )
}
