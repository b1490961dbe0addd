// Turns the arrays that callers pass into rows, without changing them.

import type { Backend } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import { countOnes, nextNaN, type Rows, withoutWeightless } from '../engine/rows.js'
import { type Sweep, withSweep } from '../engine/sweep.js'
import { RocsweepError } from '../errors.js'
import { described, grouped } from '../text.js'
import { isMissing } from './decimal.js'
import { BinaryLabels, type Label } from './labels.js'
import { isLabel, isList, LABEL, LIST } from './options.js'
import type { ArrowVector } from './vector-types.js'
import { valuesOf } from './vectors.js'

export type Labels = ArrayLike<Label> | ArrowVector
export type Numbers = ArrayLike<number> | ArrayLike<bigint> | ArrowVector

export interface RowOptions {
  /** One for each row: finite, and not negative. */
  weights?: Numbers
  /** The positive class. Needed unless the labels are 0/1, -1/1, false/true or no/yes. */
  positive?: Label
}

export const ROW_RULES = { weights: LIST, positive: LABEL }
export const POSITIVE_OPTION = 'the `positive` option'

export function checkList(name: string, values: unknown, length?: number): void {
  if (!isList(values)) {
    const message = `${name} must be an array or a typed array, but is ${described(values)}.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  if (length !== undefined && values.length !== length) {
    const message = `There are ${grouped(length)} labels but ${grouped(values.length)} ${name}. Each row needs one of each.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
}

export function checkNotEmpty(rows: number): void {
  if (rows === 0)
    throw new RocsweepError('EMPTY_INPUT', 'The input is empty: there are no rows to evaluate.')
}

export function missingValue(name: string, index: number, value: unknown): RocsweepError {
  const message = `${name} at index ${index} is missing (${described(value)}). Remove that row, or give it a value.`
  return new RocsweepError('MISSING_VALUE', message)
}

/** Float arrays are used without a copy. NaN is left for the kernels, which detect it for free. */
export function floatsOf(name: string, column: Numbers, length: number): Floats {
  checkList(name, column, length)
  const values = valuesOf<unknown>(column)
  if (values instanceof Float64Array || values instanceof Float32Array) return values
  const floats = new Float64Array(length)
  for (let index = 0; index < length; index++) {
    const value: unknown = values[index]
    floats[index] = typeof value === 'number' ? value : exactNumber(name, index, value)
  }
  return floats
}

function exactNumber(name: string, index: number, value: unknown): number {
  if (value === null || value === undefined) throw missingValue(name, index, value)
  const isWhole = typeof value === 'bigint' && Number.isFinite(Number(value))
  if (isWhole && BigInt(Number(value)) === value) return Number(value)
  const problem = isWhole ? 'which a float64 cannot hold exactly' : 'not a number'
  const message = `${name} at index ${index} is ${described(value)}, ${problem}. Convert the values to numbers first.`
  throw new RocsweepError('INVALID_NUMBER', message)
}

export function checkNoNaN(name: string, values: Floats): void {
  const index = nextNaN(values)
  if (index < values.length) throw missingValue(name, index, NaN)
}

/** Whether every value is finite and above zero, as weights nearly always are. */
export function allPositive(values: Floats): boolean {
  const { length } = values
  let index = 0
  for (; index + 4 <= length; index += 4) {
    const first = values[index]
    const second = values[index + 1]
    const third = values[index + 2]
    const fourth = values[index + 3]
    if (
      !(
        first > 0 &&
        second > 0 &&
        third > 0 &&
        fourth > 0 &&
        first + second + (third + fourth) < Infinity
      )
    )
      break
  }
  while (index < length && values[index] > 0 && values[index] < Infinity) index++
  return index === length
}

/** Weights, or anything else that must be finite and not negative. */
export function amountsOf(name: string, values: Numbers, length: number): Floats {
  const amounts = floatsOf(name, values, length)
  const index = amounts.findIndex((amount) => !(amount >= 0 && amount < Infinity))
  if (index < 0) return amounts
  const message = `${name} at index ${index} is ${amounts[index]}. Each must be finite and not negative.`
  throw new RocsweepError('INVALID_WEIGHT', message)
}

/** `isClass` tells whether a word such as `None` may be a class. */
export function checkLabel(
  name: string,
  index: number,
  label: unknown,
  isClass: (word: string) => boolean,
): asserts label is Label {
  if (label === null || label === undefined) throw missingValue(name, index, label)
  if (!isLabel(label)) {
    const message = `${name} at index ${index} is ${described(label)}. A label is a number, boolean, string or bigint.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  if (typeof label === 'string' ? label.trim() === '' : Number.isNaN(label))
    throw missingValue(name, index, label)
  if (typeof label === 'string' && isMissing(label) && !isClass(label)) {
    const message = `${name} at index ${index} is missing (${described(label)}). Remove that row or, if this is a class, name the classes with the \`positive\` or \`classes\` option.`
    throw new RocsweepError('MISSING_VALUE', message)
  }
}

interface Classes {
  classes: Uint8Array
  positives: number
}

/** Each label's class, noting in `known` which labels there are. */
export function classesOf(name: string, column: Labels, known: BinaryLabels): Classes {
  const labels = valuesOf(column)
  const byLabel = new Map<unknown, number>()
  const classOf = (index: number): number => {
    const label = labels[index]
    let side = byLabel.get(label)
    if (side === undefined) {
      checkLabel(name, index, label, () => known.hasPositive)
      known.see(label, () => `${name} at index ${index}`, true)
      side = known.classOf(label)
      byLabel.set(label, side)
    }
    return side
  }

  const ones = labels instanceof Uint8Array ? countOnes(labels) : NaN
  if (ones >= 0 && known.classOf(1) === 1) {
    if (ones < labels.length) classOf((labels as Uint8Array).indexOf(0))
    if (ones > 0) classOf((labels as Uint8Array).indexOf(1))
    return { classes: labels as Uint8Array, positives: ones }
  }
  const classes = new Uint8Array(labels.length)
  const usual: unknown[] = [NaN, NaN]
  for (let index = 0; index < labels.length; index++) {
    index = classUsual(labels, index, usual, classes)
    if (index === labels.length) break
    classes[index] = classOf(index)
    usual[classes[index]] = labels[index]
  }
  return { classes, positives: countOnes(classes) }
}

/** Classes labels while they are one of the two `usual` ones, and returns where it stopped. */
function classUsual(
  labels: ArrayLike<Label>,
  start: number,
  usual: unknown[],
  classes: Uint8Array,
): number {
  const [negative, positive] = usual
  let index = start
  for (; index < labels.length; index++) {
    const isPositive = +(labels[index] === positive)
    // No branch depends on the class, since it would often be mispredicted.
    if ((isPositive | +(labels[index] === negative)) === 0) break
    classes[index] = isPositive
  }
  return index
}

export interface ArrayInput {
  rows: Rows
  positives: number
  positiveLabel: string
}

export function inputOf(labels: Labels, scores: Numbers, options: RowOptions): ArrayInput {
  checkList('labels', labels)
  const { length } = labels
  const floats = floatsOf('scores', scores, length)
  checkNotEmpty(length)
  const weights = options.weights && floatsOf('weights', options.weights, length)
  const known = new BinaryLabels(options.positive, POSITIVE_OPTION)
  const { classes, positives } = classesOf('labels', labels, known)
  const rows = { classes, keys: floats, weights }
  return { rows, positives, positiveLabel: known.positiveLabel() }
}

/** Checks the weights, and drops the rows of weight 0, which must not make thresholds. */
export function weightyRows(rows: Rows): Rows {
  const { weights, keys } = rows
  if (!weights || allPositive(weights)) return rows
  amountsOf('weights', weights, weights.length)
  checkNoNaN('scores', keys)
  return withoutWeightless(rows)
}

/** Calls `use` with the sweep of a caller's rows. */
export function sweepRows<Result>(
  backend: Backend,
  rows: Rows,
  use: (sweep: Sweep) => Result,
): Result {
  try {
    return withSweep(backend, weightyRows(rows), use)
  } catch (error) {
    // The kernels notice a NaN for free, but not where it is.
    if (error instanceof RocsweepError && error.code === 'MISSING_VALUE')
      checkNoNaN('scores', rows.keys)
    throw error
  }
}
