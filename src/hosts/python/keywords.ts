// Options as Python's keyword arguments: their names, their values, and their place in messages.

import { checkOptions } from '../../input/options.js'
import type { Option } from '../../options/declare.js'
import { FILE_RULES, flagOf, OPTIONS } from '../../options/list.js'
import { reworded } from '../../options/reword.js'
import type { FileOptions } from '../../options/types.js'

export const keywordOf = (name: string) => flagOf(name).slice(2).replaceAll('-', '_')

const DECLARED = Object.entries(OPTIONS).map(([name, option]) => ({
  ...option,
  name,
  keyword: keywordOf(name),
}))
export const KEYWORDS = DECLARED.filter(
  ({ name, scope }) => scope !== 'command' && name !== 'onProgress' && name !== 'signal',
)
const BY_FLAG = new Map(KEYWORDS.map((each) => [flagOf(each.name), each]))
const OTHER_FLAGS = new Map([
  ['--no-header', 'header=False'],
  ['--json', 'to_json()'],
])

function nameOf(flag: string): string | undefined {
  const option = BY_FLAG.get(flag)
  if (!option) return OTHER_FLAGS.get(flag)
  return option.help !== undefined && !option.value
    ? `${option.keyword}=True`
    : `${option.keyword}=`
}

function withValue(flag: string, next: string): string | undefined {
  const option = BY_FLAG.get(flag)
  if (!option?.value) return undefined
  if (/^["\d]/.test(next)) return `${option.keyword}=${next}`
  // A word is a value if the option takes it, and not just any word.
  const [, takes] = option.rule
  const isValue = (takes(next) && !takes('any word')) || (flag === '--features' && next === 'all')
  return isValue ? `${option.keyword}="${next}"` : undefined
}

export const inKeywords = (text: string, file?: string) => reworded(text, nameOf, file, withValue)

/** JSON has no infinity or NaN, so _arguments.py sends each as an object with this one key. */
const NUMBER_KEY = '\0'

function revived(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(revived)
  if (NUMBER_KEY in value) return Number(value[NUMBER_KEY])
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, revived(each)]))
}

const spelt = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(spelt) : typeof value === 'object' ? value : String(value)

/** pandas may name a column or a group by a number, and a list of one needs no brackets. */
function fitted(given: unknown, { rule: [, takes], parse, value }: Option): unknown {
  const isName = parse === 'list' || /^(?:COL|GROUP|MODEL)$/.test(value ?? '')
  const isList = parse === 'list' || parse === 'numbers'
  const readings = [given, ...(isName ? [spelt(given)] : []), ...(isList ? [[given]] : [])]
  return readings.find(takes) ?? given
}

/** Python has refused any keyword that is not one of ours. */
export function optionsOf(given: Record<string, unknown>): FileOptions {
  const options = Object.fromEntries(
    KEYWORDS.filter(({ keyword }) => keyword in given).map((option) => [
      option.name,
      fitted(revived(given[option.keyword]), option),
    ]),
  )
  checkOptions(options, FILE_RULES, keywordOf)
  return options
}
