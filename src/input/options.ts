// Checks options. A misspelt name is an error, as ignoring it would give a wrong number silently.

import { RocsweepError } from '../errors.js'
import { counted, described, listed, quoted } from '../text.js'
import { type ArrowVector, isVector } from './vector-types.js'

type Test = (value: unknown) => boolean
/** What a value must be, in words, and the test for it and for each of its entries. */
export type Rule = readonly [expected: string, test: Test, testEntry?: Test]
export type Rules = Readonly<Record<string, Rule>>

export function numberRule(expected: string, test: (value: number) => boolean): Rule {
  return [expected, (value) => typeof value === 'number' && test(value)]
}

export function wholeRule(least: number, most = Number.MAX_SAFE_INTEGER): Rule {
  const bounds =
    most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`
  return numberRule(
    `a whole number ${bounds}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  )
}

export function choiceRule(choices: readonly string[]): Rule {
  return [`one of ${choices.join(', ')}`, (value) => choices.includes(value as string)]
}

export function listRule(expected: string, testEntry: Test, least = 0, most = Infinity): Rule {
  const test = (value: unknown) =>
    Array.isArray(value) && value.length >= least && value.length <= most && value.every(testEntry)
  return [expected, test, testEntry]
}

export function isList(value: unknown): value is ArrayLike<unknown> | ArrowVector {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value) || isVector(value)
}

export function isLabel(value: unknown): boolean {
  return ['string', 'number', 'boolean', 'bigint'].includes(typeof value)
}

export const BOOLEAN: Rule = ['true or false', (value) => typeof value === 'boolean']
export const LIST: Rule = ['an array or a typed array', isList]
export const LABEL: Rule = ['a string, number, boolean or bigint', isLabel]
export const NUMBER = numberRule('a number', (value) => !Number.isNaN(value))
export const SHARE = numberRule('above 0 and at most 1', (value) => value > 0 && value <= 1)

export const RATIO_RULES = {
  beta: numberRule('a number from 1e-6 to 1e6', (value) => value >= 1e-6 && value <= 1e6),
  zeroDivision: numberRule('0, 1 or NaN', (value) => [0, 1, NaN].includes(value)),
}

export function invalidOption(message: string, ...options: string[]): RocsweepError {
  return new RocsweepError('INVALID_OPTION', message, { options })
}

function faultOf(value: unknown, testEntry?: Test): string {
  if (!testEntry || typeof value !== 'object' || !value) return `is ${described(value)}`
  const [key, entry] = Object.entries(value).find(([, each]) => !testEntry(each)) ?? []
  if (!Array.isArray(value))
    return key === undefined ? 'is an object' : `has ${described(entry)} for ${quoted(key)}`
  if (key === undefined) return `has ${counted(value.length, 'value')}`
  return `has ${described(entry)} as value ${+key + 1}`
}

export function checkValue(
  name: string,
  value: unknown,
  [expected, test, testEntry]: Rule,
  spelling = name,
): void {
  if (!test(value))
    throw invalidOption(`${spelling} must be ${expected}, but ${faultOf(value, testEntry)}.`, name)
}

/** `nameOf` gives an option's name as the user knows it. */
export function checkOptions(
  options: unknown,
  rules: Rules,
  nameOf = (name: string) => name,
): void {
  if (typeof options !== 'object' || options === null || isList(options)) {
    throw invalidOption(
      `Options must be an object, such as { weights }, but are ${described(options)}.`,
    )
  }
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue
    if (!Object.hasOwn(rules, name)) {
      throw invalidOption(
        `There is no option ${quoted(name)} here. The options are ${listed(Object.keys(rules))}.`,
      )
    }
    checkValue(name, value, rules[name], nameOf(name))
  }
}
