// From an option's text, as typed after a flag or in the page's form, to its value.

import { parseDecimal } from '../input/decimal.js'
import { invalidOption } from '../input/options.js'
import type { Option } from './declare.js'
import { byModel, REST } from './per-model.js'
import type { PerModel } from './types.js'

/** Its error's message is only the remedy, since each shell names the place in its own way. */
export type Parser = (text: string, earlier?: never) => unknown

function number(text: string): number {
  const value = parseDecimal(text)
  if (value === undefined || Number.isNaN(value)) throw invalidOption('It must be a number.')
  return value
}

/** A model's name may hold `=`, and a number cannot. */
export function splitModel(text: string): [model: string, value: string] {
  const at = text.lastIndexOf('=')
  return [at < 0 ? REST : text.slice(0, at), text.slice(at + 1)]
}

function perModel(text: string, earlier?: PerModel): PerModel {
  const [model, value] = splitModel(text)
  if (model === '') throw invalidOption('Write it as a number, or as MODEL=NUMBER.')
  if (model === REST && typeof earlier !== 'object') return number(value)
  return Object.fromEntries(byModel(earlier).set(model, number(value)))
}

function numberOrColumn(text: string): number | string {
  const value = parseDecimal(text)
  return value === undefined || Number.isNaN(value) ? text : value
}

/**
 * Without its path, an output flag would take the next flag for one, and write a file of that name.
 */
function outputPath(text: string): string {
  if (text.startsWith('-')) throw invalidOption('It must be a path to write to.')
  return text
}

/** Refuses a repeat. As `--score` adds a model, a second `--label` would seem to add one too. */
function once(text: string, earlier?: string): string {
  if (earlier !== undefined) throw invalidOption('The flag can be given only once.')
  return text
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

function gate(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, metric, least] = /^([^<>]+)=(.+)$/.exec(text) ?? []
  if (!metric) throw invalidOption('Write it as METRIC=VALUE, such as rocAuc=0.85.')
  return {
    ...earlier,
    [metric]: Math.max(number(least), Object.hasOwn(earlier, metric) ? earlier[metric] : -Infinity),
  }
}

/** A comma within an item is written `\,`. */
export const splitList = (text: string): string[] =>
  text.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ','))

export const joinList = (items: readonly string[]): string =>
  items.map((item) => item.replaceAll(',', '\\,')).join(',')

const PARSERS = {
  number,
  perModel,
  numbers: (text: string) => text.split(',').map(number),
  numberOrColumn,
  list: splitList,
  path: outputPath,
  gate,
}

/** Undefined where the text is the value. */
export function parserOf({ parse, repeat }: Option): Parser | undefined {
  return parse ? PARSERS[parse] : repeat && { adds: repeated, fails: once }[repeat]
}
