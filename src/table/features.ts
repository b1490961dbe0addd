// The columns of --features: which they are, and their values in a batch.

import { ID_NAME } from '../analyses/features/column-findings.js'
import type { Floats } from '../backend/points.js'
import { indicesWhere } from '../engine/rows.js'
import { RocsweepError } from '../errors.js'
import {
  areOrdinary,
  type FeatureValues,
  featureValuesOfTexts,
  MAX_FEATURES,
} from '../input/features.js'
import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { TableOptions } from '../options/types.js'
import { type Batch, RowFault } from '../read/table.js'
import { grouped, printable, quoted } from '../text.js'
import type { Column, ColumnFinder, Header } from './column-finder.js'
import { numbersIn } from './measures.js'
import { pickedBatch } from './picked-batch.js'

/** What pandas and R call the row numbers that they write. */
const ROW_INDEX = /^(?:|Unnamed: 0|__index_level_\d+__)$/

export interface FeatureColumn extends Column {
  /** Set if the user did not name it, so that a fault in it must not stop the run. */
  isOptional?: boolean
}

/** The options that list columns, and that take `all`. */
type Listing = 'features' | 'find'

const MOST_COLUMNS = { features: MAX_FEATURES, find: 100 }

export const featureNamesIn = (options: TableOptions, option: Listing = 'features') =>
  [options[option] ?? []].flat()

export const mayMeanAll = (options: TableOptions, option?: Listing) =>
  featureNamesIn(options, option).join() === 'all'

function everyOther(dataset: Header, finder: ColumnFinder, taken: Column[]) {
  const { columns, fields, compound } = dataset
  const records = new Set(
    fields.flatMap((field) =>
      Array.from(field.matchAll(/\./g), ({ index }) => field.slice(0, index)),
    ),
  )
  const isCompound = new Set(compound)
  const free = [...columns, ...fields].flatMap((name, index) => {
    // A field with no dot in its name is a level of pandas' index.
    if (index >= columns.length && !name.includes('.')) return []
    const isTaken = taken.some((column) => column.index === index)
    return records.has(name) || isTaken || ROW_INDEX.test(name) ? [] : finder.columnAt(index)
  })
  return {
    features: free
      .filter(({ name }) => !isCompound.has(name))
      .map((column) => ({ ...column, isOptional: true })),
    compound: free.map(({ name }) => name).filter((name) => isCompound.has(name)),
  }
}

/** `taken` are the columns with other roles. With `mayLack`, names that are absent are skipped. */
export function featureColumns(
  dataset: Header,
  finder: ColumnFinder,
  options: TableOptions,
  taken: Column[],
  mayLack = false,
  option: Listing = 'features',
): { features: FeatureColumn[]; compound?: string[] } {
  const given = featureNamesIn(options, option)
  const names = finder.has(given.join()) ? [given.join()] : given
  const chosen =
    mayMeanAll(options, option) && !finder.has('all')
      ? everyOther(dataset, finder, taken)
      : {
          features: names
            .filter((name) => !mayLack || finder.has(name))
            .map((name) => ({ ...finder.find(name, option), isOptional: mayLack })),
        }
  const { length } = chosen.features
  const file = printable(dataset.name)
  if (length > MOST_COLUMNS[option]) {
    const message = `${file}: ${spell(option)} takes at most ${grouped(MOST_COLUMNS[option])} columns, and these are ${grouped(length)}. Name some of them at a time.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, {
      file: dataset.name,
      options: [option],
    })
  }
  if (length === 0) {
    const cause = mayLack ? "none of the main table's features" : 'no column without another role'
    throw invalidOption(`${file} has ${cause}. Name the columns with ${spell(option)}.`, option)
  }
  const seen = new Set<string>()
  const repeated = chosen.features.find(({ name }) => seen.size === seen.add(name).size)
  if (repeated)
    throw invalidOption(
      `${spell(option)} names ${quoted(repeated.name)} twice. Remove one.`,
      option,
    )
  return chosen
}

const ID_SAMPLE_ROWS = { least: 20, most: 1000 }

/** Whether a column's first rows are all different, and either count up or are named as ids. */
function numbersRows(batch: Batch, column: FeatureColumn): boolean {
  const { numbers, words } = featureValuesIn(batch, column, new Float64Array(batch.rows))
  const values = Array.from(numbers, (number, row) => words?.values[words.codes[row]] ?? number)
  if (new Set(values).size < batch.rows) return false
  if (ID_NAME.test(column.name)) return true
  const isDense = Math.max(...numbers) - Math.min(...numbers) < 2 * batch.rows
  return batch.rows >= ID_SAMPLE_ROWS.least && isDense && numbers.every(Number.isInteger)
}

/** The features that only number the rows, judged from the first batch. */
export function rowIdsIn(first: Batch, features: FeatureColumn[]): string[] {
  const batch = pickedBatch(
    first,
    indicesWhere(Math.min(first.rows, ID_SAMPLE_ROWS.most), () => true),
  )
  return features
    .filter((column) => unlessFaulty(() => numbersRows(batch, column)))
    .map(({ name }) => name)
}

export function areFlags(numbers: Floats): boolean {
  for (let row = 0; row < numbers.length; row++)
    if (numbers[row] * (1 - numbers[row]) !== 0 && !Number.isNaN(numbers[row])) return false
  return true
}

export function unlessFaulty<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof RowFault) return undefined
    throw error
  }
}

/** Reads into `numbers`. A list or a record throws a RowFault if the user named the column. */
export function featureValuesIn(
  batch: Batch,
  column: FeatureColumn,
  numbers: Float64Array,
): FeatureValues {
  const read = batch.times?.(column) ? undefined : unlessFaulty(() => numbersIn(batch, column)[0])
  const isFloat32 = read instanceof Float32Array
  if (read) numbers.set(read)
  // Booleans read as 0 and 1, but are levels, as they are in text.
  if (read && areOrdinary(numbers) && (isFloat32 || !areFlags(numbers)))
    return { numbers, isFloat32 }
  const texts = () => batch.texts(column)
  const coded = column.isOptional ? unlessFaulty(texts) : texts()
  if (!coded) return { numbers: numbers.fill(NaN), isCompound: true }
  const { codes, values, ...spelling } = coded
  const areFloats = !!read && spelling.hasNulls
  const { missing } = column
  return {
    ...featureValuesOfTexts(codes, values, numbers, { ...spelling, missing, areFloats }),
    isFloat32,
  }
}
