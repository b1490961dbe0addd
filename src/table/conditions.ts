// The conditions of --where. The user's text is parsed into values, and never run.

import { indicesWhere } from '../engine/rows.js'
import { parseDecimal } from '../input/decimal.js'
import { labelName } from '../input/labels.js'
import { invalidOption } from '../input/options.js'
import type { Time } from '../input/time.js'
import { readTime, timeProblem } from '../input/time.js'
import { spell } from '../option-names.js'
import type { Batch } from '../read/table.js'
import { quoted } from '../text.js'
import type { Column, ColumnFinder } from './column-finder.js'
import { holdsTimes, numbersIn, timesIn } from './measures.js'

const OPERATOR = /!=|<=|>=|==?|<|>/g
/**
 * Compares a value with a bound that covers [start, end), as a day does. For a number, the two are
 * equal.
 */
const IS_WITHIN = {
  '<': (value: number, start: number) => value < start,
  '<=': (value: number, start: number, end: number) => value <= start || value < end,
  '>': (value: number, start: number, end: number) => value > start && value >= end,
  '>=': (value: number, start: number) => value >= start,
}

interface Listed {
  values: string[]
  /** Those of `values` that match only as they are spelt. */
  exact: string[]
  isNegated: boolean
}

/** A value such as 20260131 is both a number and a time, and then the column decides. */
interface Bounded {
  operator: keyof typeof IS_WITHIN
  bound: number
  time?: Time
}

/** Plain data, so that it can be sent to other threads. */
export type Condition = { text: string; column: Column } & (Listed | Bounded)

/** Each way to read `text`, with the longest name of a column first. */
function readingsOf(text: string): [name: string, operator: string, value: string][] {
  return Array.from(text.matchAll(OPERATOR), ({ 0: operator, index }): [string, string, string] => [
    text.slice(0, index),
    operator,
    text.slice(index + operator.length),
  ]).reverse()
}

/** The column's name, as far as the text alone can tell. */
export const nameInCondition = (text: string) => readingsOf(text).at(-1)?.[0].trim() ?? ''

const QUOTED_VALUE = /"((?:[^"]|"")*)"(?=,|$)|[^,]*/gy

/** As a number 1.10 equals 1.1, but as a version or a code it does not. */
const VERSION_LIKE = /^\d+\.0*[1-9]\d*$/

/** As in CSV, a value in double quotes may hold a comma. */
function valuesIn(list: string): Pick<Listed, 'values' | 'exact'> {
  const [values, exact]: string[][] = [[], []]
  for (
    QUOTED_VALUE.lastIndex = 0;
    QUOTED_VALUE.lastIndex <= list.length;
    QUOTED_VALUE.lastIndex++
  ) {
    const [whole, inner] = QUOTED_VALUE.exec(list) as RegExpExecArray
    values.push(inner?.replaceAll('""', '"') ?? whole)
    if (VERSION_LIKE.test(inner)) exact.push(inner)
  }
  return { values, exact }
}

export function parseCondition(text: string, finder: ColumnFinder): Condition {
  const refuse = (problem: string) =>
    invalidOption(`${spell('where', quoted(text))}: ${problem}`, 'where')
  const readings = readingsOf(text)
  const reading = readings.find(([name]) => finder.has(name)) ?? readings.at(-1)
  if (!reading)
    throw refuse(
      "write a column, a comparison and a value, in quotes: 'country=US,CA' or 'amount>=50'.",
    )
  const [name, operator, value] = reading
  const column = finder.find(name, 'where')
  if (!(operator in IS_WITHIN)) {
    if (/^[<>]\s*[-\d.]/.test(value)) throw refuse(`write ${value[0]}= for "or equal".`)
    return { text, column, ...valuesIn(value), isNegated: operator === '!=' }
  }
  const [bound, time] = [parseDecimal(value) ?? NaN, readTime(value, column)]
  if (Number.isNaN(bound) && !time)
    throw refuse(
      `${operator} needs a number or a time, and ${quoted(value)} ${timeProblem(value, column)}`,
    )
  return { text, column, operator: operator as Bounded['operator'], bound, time }
}

/** A canonical spelling, in which 1 equals 1.0 and true equals TRUE. 007 is not 7. */
export function meaningOf(value: string | null, point = '.'): string {
  const text = value?.trim().normalize() ?? ''
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase()
  const isNumber = !/^0\d/.test(text) && parseDecimal(text, point) !== undefined
  return isNumber ? labelName(text.replace(point, '.')) : text
}

/** Returns a function from a row to the listed time, day or month that contains its time. */
function timeMatcher(batch: Batch, column: Column, values: string[]) {
  const listed = values.flatMap((value) => {
    const time = readTime(value, column)
    return time ? { value, ...time } : []
  })
  const areNumbers = listed.every(({ value }) => parseDecimal(value) !== undefined)
  if (listed.length === 0 || (areNumbers && !holdsTimes(batch, column))) return undefined
  const times = timesIn(batch, column, { allowsWords: true })
  return (row: number) =>
    listed.find(
      ({ start, end }) => times[row] === start || (times[row] > start && times[row] < end),
    )?.value
}

/** `found` gets each listed value that some row has or, if it may be a version, the rows' spellings. */
function listedRows(batch: Batch, column: Column, listed: Listed, found: Set<string>): Uint32Array {
  const loose = listed.values.filter((value) => !listed.exact.includes(value))
  const wanted = new Map(loose.map((value) => [meaningOf(value), value]))
  // A float32 column spells 0.1 as the double nearest to its own value.
  for (const value of loose) {
    if (Number(value) % 1) wanted.set(String(Math.fround(Number(value))), value)
  }
  const byTime = timeMatcher(batch, column, listed.values)
  const { codes, values, point } = batch.texts(column)
  const matches = values.map(
    (value) =>
      wanted.get(meaningOf(value, point)) ?? listed.exact.find((each) => each === value?.trim()),
  )
  const isUsed = new Uint8Array(values.length)
  const kept = indicesWhere(batch.rows, (row) => {
    const code = codes[row]
    if (byTime && !isUsed[code]) matches[code] ??= byTime(row)
    isUsed[code] = 1
    return (matches[code] === undefined) === listed.isNegated
  })
  for (const [code, value] of matches.entries()) {
    if (value === undefined || !isUsed[code]) continue
    const spelt = values[code]?.trim() ?? ''
    found.add(VERSION_LIKE.test(spelt) && Number(spelt) === Number(value) ? spelt : value)
  }
  return kept
}

/** The rows that meet the condition. A missing value meets no bound. May throw a RowFault. */
export function rowsMeeting(batch: Batch, condition: Condition, found: Set<string>): Uint32Array {
  const { column } = condition
  if ('values' in condition) return listedRows(batch, column, condition, found)
  const { time } = condition
  const isWithin = IS_WITHIN[condition.operator]
  if (time && (Number.isNaN(condition.bound) || holdsTimes(batch, column))) {
    const times = timesIn(batch, column)
    return indicesWhere(batch.rows, (row) => isWithin(times[row], time.start, time.end))
  }
  const [values, asStored] = numbersIn(batch, column)
  const bound = asStored(condition.bound)
  return indicesWhere(batch.rows, (row) => isWithin(values[row], bound, bound))
}

/** Whether some row has the listed value. Throws if rows spell it in two ways, as 1.1 and 1.10. */
function isMatched(value: string, condition: Condition & Listed, found: Set<string>): boolean {
  if (condition.exact.includes(value)) return found.has(value)
  const spellings = [...found]
    .filter((each) => VERSION_LIKE.test(each) && Number(each) === Number(value))
    .sort()
  if (spellings.length > 1 && !spellings.every((each) => condition.values.includes(each)))
    throw invalidOption(
      `${spell('where', quoted(condition.text))}: the rows have ${spellings.map(quoted).join(' and ')}, which may be one number or different versions. Put the one that you mean in double quotes, or list them all.`,
      'where',
    )
  return found.has(value) || spellings.length > 0
}

/**
 * Warns of listed values that no row has, which are likely typos, and throws for ambiguous ones.
 * `found` is by condition.
 */
export function unmatchedWarnings(conditions: Condition[], found: Set<string>[]): string[] {
  return conditions.flatMap((condition, index) => {
    const unmatched =
      'values' in condition
        ? condition.values.filter((value) => !isMatched(value, condition, found[index]))
        : []
    if (unmatched.length === 0) return []
    const rows = index > 0 ? 'row that the earlier conditions keep' : 'row'
    return `${spell('where', quoted(condition.text))}: no ${rows} has ${unmatched.map(quoted).join(' or ')}. Check the spelling and its case.`
  })
}
