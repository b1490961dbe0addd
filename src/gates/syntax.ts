// Reads the text of a gate, such as `fpr<=0.02` or `rocAuc>=baseline-0.005`.

import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { TableOptions } from '../options/types.js'
import { quoted } from '../text.js'

export interface GateRule {
  metric: string
  bound: 'min' | 'max'
  /** The limit or, with `isRelative`, what is added to the baseline's figure to give it. */
  amount: number
  isRelative: boolean
  /** Whether a relative amount is a share of the baseline's figure. */
  isShare?: boolean
  /** The option that it was given in. */
  option: 'gate' | 'min'
}

/** The last operator counts, since a group's name may hold one. */
const GATE = /^(.*)([<>])=(.*)$/s
const AMOUNT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(%?)$/i
const RELATIVE = /^baseline\s*(?:([+-])\s*([\d.].*))?$/s

function amountOf(text: string): number {
  const [, digits, percent] = AMOUNT.exec(text) ?? []
  return Number(digits) / (percent ? 100 : 1)
}

function parseGate(text: string): GateRule {
  const refuse = (remedy: string) =>
    invalidOption(`${spell('gate', quoted(text))}: ${remedy}`, 'gate')
  if (!/[<>=]/.test(text)) {
    throw refuse(
      `there is no >= or <=. A shell takes an unquoted > or < for a redirection, so quote the gate, as in ${spell('gate')} 'rocAuc>=0.8'.`,
    )
  }
  const [, metric, operator, value] = GATE.exec(text)?.map((part) => part.trim()) ?? []
  if (!metric) throw refuse("write PATH>=VALUE or PATH<=VALUE, as in 'rocAuc>=0.8'.")
  const relative = RELATIVE.exec(value)
  const amount = amountOf(relative ? (relative[1] ?? '') + (relative[2] ?? '0') : value)
  if (!Number.isFinite(amount))
    throw refuse('the value must be a number, baseline, or such as baseline-0.005.')
  const bound = operator === '>' ? 'min' : 'max'
  const isShare = value.endsWith('%')
  return { metric, bound, amount, isRelative: !!relative, isShare, option: 'gate' }
}

/** Parses every gate, those of `min` first. */
export function parseGates(
  { min = {}, gate = [] }: TableOptions,
  hasBaseline: boolean,
): GateRule[] {
  const texts = [gate].flat()
  const rules = texts.map(parseGate)
  const relative = rules.findIndex(({ isRelative }) => isRelative)
  if (relative >= 0 && !hasBaseline) {
    throw invalidOption(
      `${spell('gate', quoted(texts[relative]))} needs ${spell('baseline')}, a report stored as JSON.`,
      'gate',
      'baseline',
      'json',
    )
  }
  if (relative < 0 && hasBaseline) {
    throw invalidOption(
      `No gate uses ${spell('baseline')}. Give one such as "rocAuc>=baseline-0.005".`,
      'baseline',
      'gate',
    )
  }
  const floors = Object.entries(min).map(
    ([metric, amount]): GateRule => ({
      metric,
      bound: 'min',
      amount,
      isRelative: false,
      option: 'min',
    }),
  )
  return [...floors, ...rules]
}
