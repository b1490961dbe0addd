// Options as Python's keyword arguments: their names and their values.

import { checkOptions } from '../../input/options.js'
import { keywordOf } from '../../option-names.js'
import type { Option } from '../../options/declare.js'
import { FILE_RULES, OPTIONS } from '../../options/list.js'
import type { FileOptions } from '../../options/types.js'

const DECLARED = Object.entries(OPTIONS).map(([name, option]) => ({
  ...option,
  name,
  keyword: keywordOf(name),
}))
export const ARGUMENTS = DECLARED.filter(
  ({ name, scope }) => scope !== 'command' && name !== 'onProgress' && name !== 'signal',
)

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

/** Accepts a number as a name, as pandas does, and a single value as a list of one. */
function fitted(given: unknown, { rule: [, takes], parse, value }: Option): unknown {
  const isName = parse === 'list' || /^(?:COL|GROUP|MODEL)$/.test(value ?? '')
  const isList = parse === 'list' || parse === 'numbers'
  const readings = [given, ...(isName ? [spelt(given)] : []), ...(isList ? [[given]] : [])]
  return readings.find(takes) ?? given
}

/** Python has refused any keyword that is not one of ours. */
export function optionsOf(given: Record<string, unknown>): FileOptions {
  const options = Object.fromEntries(
    ARGUMENTS.filter(({ keyword }) => keyword in given).map((option) => [
      option.name,
      fitted(revived(given[option.keyword]), option),
    ]),
  )
  checkOptions(options, FILE_RULES, keywordOf)
  return options
}
