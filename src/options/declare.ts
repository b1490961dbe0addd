// What an option's declaration says, and the kinds of value that several share.

import { BOOLEAN, choiceRule, isList, LIST, numberRule, type Rule } from '../input/options.js'
import { perModelRule } from './per-model.js'

export type Need =
  'scores' | 'threshold' | 'twoClasses' | 'onePrevalence' | 'rivals' | 'ownScale' | 'classes'

export interface Option {
  /** What `evaluateFile` and the command line take. */
  rule: Rule
  /**
   * The rule of the array API, where that takes an array or rows in place of a column or a file.
   */
  arrays?: Rule
  /** The flag's placeholder and its line of help. An option without help has no flag. */
  value?: string
  help?: string
  /**
   * How the flag's text becomes the value. A repeated flag keeps the last, unless `repeat` is set.
   */
  parse?: 'number' | 'perModel' | 'numbers' | 'numberOrColumn' | 'list' | 'path' | 'gate'
  repeat?: 'adds' | 'fails'
  /** Every value that it can have, where those are few. */
  choices?: readonly string[]
  /** The help of the flag that sets it to false. */
  negation?: string
  /**
   * Which entry points take it. A `study` option is also one of the array API, a `reading` one is
   * also used for `chooseOn` and `train`, a `table` one needs a file, and the rest need Node.
   */
  scope: 'study' | 'reading' | 'table' | 'node' | 'command'
  /** Set for a `table` option that the study itself reads, and that needs labels and scores. */
  isSetting?: true
  /**
   * What a run must have for the option to apply. src/options/tasks.ts says which runs have each.
   */
  needs?: Need
}

type Kind = Omit<Option, 'scope'>

/** An unset shell variable gives an empty name, which would choose pandas' unnamed index. */
const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== ''

const TEXT: Rule = ['a name', isText]
export const TEXTS: Rule = [
  'a name or an array of names',
  (value) => isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText)),
  isText,
]

const COST = numberRule('a number from 0 to 1e100', (value) => value >= 0 && value <= 1e100)
export const COSTS: Rule = [
  `${COST[0]}, or an array of them`,
  (value) => isList(value) || COST[1](value),
]
const OTHER_ROWS: Rule = [
  'an object with labels and scores',
  (value) => typeof value === 'object' && !!value && 'labels' in value,
]

const UNITS = ['', 'k', 'm', 'g', 't']

/**
 * Bytes from `268435456`, `256M` or `1.5GiB`, where a unit is a power of 1024. NaN if it is no
 * size.
 */
export function parseSize(size: unknown): number {
  if (typeof size === 'number') return size
  const [, digits, unit] = /^(\d+(?:\.\d+)?) ?([kmgt]?)(?:i?b)?$/i.exec(String(size).trim()) ?? []
  return Number(digits) * 1024 ** UNITS.indexOf(unit?.toLowerCase())
}

export const SIZE: Rule = [
  'a size of at least 64K, such as 512M or 4G',
  (value) => parseSize(value) >= 1 << 16,
]

export const toggle = (help?: string): Kind => ({ rule: BOOLEAN, help })
export const text = (value: string, help: string, rule = TEXT): Kind => ({ value, help, rule })
export const choice = (value: string, help: string, choices: readonly string[]): Kind => ({
  ...text(value, help, choiceRule(choices)),
  choices,
})
export const number = (value: string, help: string, rule: Rule): Kind => ({
  value,
  help,
  rule,
  parse: 'number',
})
export const perModel = (value: string, help: string, rule: Rule): Kind => ({
  value,
  help: `${help}; MODEL=${value} for one model`,
  rule: perModelRule(rule),
  parse: 'perModel',
})
export const column = (help: string): Kind => ({
  ...text('COL', help),
  arrays: LIST,
  repeat: 'fails',
})
export const otherRows = (help: string): Kind => ({
  ...text('FILE', help),
  arrays: OTHER_ROWS,
  repeat: 'fails',
})
export const cost = (help: string): Kind => ({
  ...text('N|COL', help, [`${COST[0]}, or a column`, (value) => isText(value) || COST[1](value)]),
  arrays: COSTS,
  parse: 'numberOrColumn',
})
