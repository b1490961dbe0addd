// The conditions of --where. The user's text is parsed into values, and never run.

import { indicesWhere } from '../engine/rows.js'
import { parseDecimal } from '../input/decimal.js'
import { labelName } from '../input/labels.js'
import { invalidOption } from '../input/options.js'
import { isDateAlone, MS_PER_DAY, parseTime, timeProblem } from '../input/time.js'
import type { Batch } from '../read/table.js'
import { quoted } from '../text.js'
import type { Column, ColumnFinder } from './column-finder.js'
import { numbersIn, timesIn } from './measures.js'

const OPERATOR = /!=|<=|>=|==?|<|>/g
const IS_WITHIN = {
  '<': (value: number, bound: number) => value < bound,
  '<=': (value: number, bound: number) => value <= bound,
  '>': (value: number, bound: number) => value > bound,
  '>=': (value: number, bound: number) => value >= bound,
}

interface Listed {
  values: string[]
  isNegated: boolean
}

interface Bounded {
  operator: keyof typeof IS_WITHIN
  bound: number
  isTime: boolean
}

/** Plain data. */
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

export function parseCondition(text: string, finder: ColumnFinder): Condition {
  const refuse = (problem: string) => invalidOption(`--where ${quoted(text)}: ${problem}`, 'where')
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
    return { text, column, values: value.split(','), isNegated: operator === '!=' }
  }
  const time = parseTime(value)
  const bound = time ?? parseDecimal(value) ?? NaN
  // A date alone is its whole day, so these two reach to the next midnight.
  if (time !== undefined && isDateAlone(value) && (operator === '<=' || operator === '>'))
    return {
      text,
      column,
      operator: operator === '>' ? '>=' : '<',
      bound: time + MS_PER_DAY,
      isTime: true,
    }
  if (Number.isNaN(bound))
    throw refuse(`${operator} needs a number or a time, and ${quoted(value)} ${timeProblem(value)}`)
  return {
    text,
    column,
    operator: operator as Bounded['operator'],
    bound,
    isTime: time !== undefined,
  }
}

/** The same for equal values: 1 and 1.0, true and TRUE, or one time in two zones. 007 is not 7. */
function meaningOf(value: string | null, point = '.'): string {
  const text = value?.trim().normalize() ?? ''
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase()
  const time = parseTime(text)
  if (time !== undefined) return `\0${time}`
  const isNumber = !/^0\d/.test(text) && parseDecimal(text, point) !== undefined
  return isNumber ? labelName(text.replace(point, '.')) : text
}

function dayOf(value: string | null): number | undefined {
  const time = parseTime(value ?? '')
  return time === undefined ? undefined : Math.floor(time / MS_PER_DAY)
}

/** `found` gets each listed value that some row has. */
function listedRows(batch: Batch, column: Column, listed: Listed, found: Set<string>): Uint32Array {
  const wanted = new Map(listed.values.map((value) => [meaningOf(value), value]))
  // A column of float32 spells 0.1 as the double nearest to it.
  for (const value of listed.values) {
    if (Number(value) % 1) wanted.set(String(Math.fround(Number(value))), value)
  }
  const { codes, values, point } = batch.texts(column)
  const days = new Map(listed.values.filter(isDateAlone).map((value) => [dayOf(value), value]))
  const matches = values.map(
    (value) =>
      wanted.get(meaningOf(value, point)) ?? (days.size > 0 ? days.get(dayOf(value)) : undefined),
  )
  const isUsed = new Uint8Array(values.length)
  const kept = indicesWhere(batch.rows, (row) => {
    isUsed[codes[row]] = 1
    return (matches[codes[row]] === undefined) === listed.isNegated
  })
  for (const [code, value] of matches.entries())
    if (value !== undefined && isUsed[code]) found.add(value)
  return kept
}

/** A missing value is within no bound. May throw a RowFault. */
export function rowsMeeting(batch: Batch, condition: Condition, found: Set<string>): Uint32Array {
  const { column } = condition
  if ('values' in condition) return listedRows(batch, column, condition, found)
  const [values, asStored] = condition.isTime
    ? [timesIn(batch, column), Number]
    : numbersIn(batch, column)
  const [isWithin, bound] = [IS_WITHIN[condition.operator], asStored(condition.bound)]
  return indicesWhere(batch.rows, (row) => isWithin(values[row], bound))
}

/** A value that no row has is likely a slip. `found` has a set for each condition. */
export function unmatchedWarnings(conditions: Condition[], found: Set<string>[]): string[] {
  return conditions.flatMap((condition, index) => {
    const unmatched =
      'values' in condition ? condition.values.filter((value) => !found[index].has(value)) : []
    if (unmatched.length === 0) return []
    const rows = index > 0 ? 'row that the earlier conditions keep' : 'row'
    return `--where ${quoted(condition.text)}: no ${rows} has ${unmatched.map(quoted).join(' or ')}. Check the spelling and its case.`
  })
}
