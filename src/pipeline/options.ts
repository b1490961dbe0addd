import type { BackendName } from '../backend/backend.js'
import type { Label } from '../input/labels.js'
import { BOOLEAN, choiceRule, LABEL, MODEL_RULES, type Rule, wholeRule } from '../input/options.js'
import type { ModelOptions } from '../metrics/model.js'
import type { FormatOptions } from '../read/table.js'

export interface Progress {
  stage: 'reading' | 'sweeping'
  /** The rows read so far. */
  rows: number
  /** The share of the stage that is done. Undefined while reading a pipe. */
  fraction?: number
}

/** A column is a name, `@N` for the Nth from 1, or `name[i]` for a vector's element from 0. */
export interface TableOptions extends ModelOptions, FormatOptions {
  label?: string
  /** One column for each model. */
  score?: string | readonly string[]
  /** The positive class. Needed unless the labels are 0/1, -1/1, false/true or no/yes. */
  positive?: Label
  weight?: string
  /** Leaves out, and counts, each row that lacks a value in any column used. */
  dropMissing?: boolean
  backend?: BackendName
  onProgress?(progress: Progress): void
  signal?: AbortSignal
}

const isText = (value: unknown) => typeof value === 'string'

export const TEXT: Rule = ['a string', isText]
export const TEXTS: Rule = [
  'a string or an array of strings',
  (value) => isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText)),
]

export const TABLE_RULES = {
  ...MODEL_RULES,
  label: TEXT,
  score: TEXTS,
  positive: LABEL,
  weight: TEXT,
  dropMissing: BOOLEAN,
  delimiter: [
    'one character, tab or space',
    (value) => isText(value) && /^(?:tab|space|\\t|[\t -!#-~])$/.test(value),
  ],
  decimal: ['. or ,', (value) => value === '.' || value === ','],
  header: BOOLEAN,
  skip: wholeRule(0),
  sheet: TEXT,
  backend: choiceRule(['wasm', 'js']),
  onProgress: ['a function', (value) => typeof value === 'function'],
  signal: ['an AbortSignal', (value) => typeof (value as AbortSignal)?.aborted === 'boolean'],
} satisfies Record<keyof TableOptions, Rule>

/** Messages name options by their flags, as the docs do. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`
}
