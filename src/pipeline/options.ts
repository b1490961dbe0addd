import { COST, checkStudy, STUDY_RULES, type StudyOptions } from '../analysis/options.js'
import type { BackendName } from '../backend/backend.js'
import { CLASSES } from '../input/classes.js'
import type { Label } from '../input/labels.js'
import {
  BOOLEAN,
  choiceRule,
  invalidOption,
  LABEL,
  RATIO_RULES,
  type Rule,
  wholeRule,
} from '../input/options.js'
import type { FormatOptions } from '../read/table.js'

export interface Progress {
  stage: 'reading' | 'sweeping'
  /** The rows read so far. */
  rows: number
  /** The share of the stage that is done. Undefined while reading a pipe. */
  fraction?: number
}

/** A column is a name, `@N` for the Nth from 1, or `name[i]` for a vector's element from 0. */
export interface ReadingOptions extends FormatOptions {
  label?: string
  /** One column for each model. */
  score?: string | readonly string[]
  /** The positive class. Needed unless the labels are 0/1, -1/1, false/true or no/yes. */
  positive?: Label
  weight?: string
  /** Leaves out, and counts, each row that lacks a value in any column used. */
  dropMissing?: boolean
  /** The words that mean "missing" in labels and numbers, in place of the usual ones. */
  missing?: readonly string[]
  backend?: BackendName
  onProgress?(progress: Progress): void
  signal?: AbortSignal
}

export interface TableOptions extends ReadingOptions, StudyOptions {
  /** What a false alarm costs, and what a miss does: a number, or a column. */
  costFp?: number | string
  costFn?: number | string
  /** Adds the figures of each group in this column. */
  by?: string
  /** Makes the bootstrap draw whole clusters of rows that share a value in this column. */
  cluster?: string
  /** Adds a count of the rows whose value in this column repeats, or is also among the training rows. */
  id?: string
  /** Multiclass: the classes, whose names the score columns have unless `score` says otherwise. */
  classes?: readonly Label[]
  /** Multiclass: the column of predicted classes. */
  predicted?: string
  topK?: number
  /** Adds `gates`: for each metric, the least value that passes. */
  min?: Readonly<Record<string, number>>
}

/** An unset shell variable gives an empty name, which would choose pandas' unnamed index. */
const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== ''

export const TEXT: Rule = ['a name', isText]
export const TEXTS: Rule = [
  'a name or an array of names',
  (value) => isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText)),
]

const READING_RULES = {
  label: TEXT,
  score: TEXTS,
  positive: LABEL,
  weight: TEXT,
  dropMissing: BOOLEAN,
  missing: [
    'an array of words',
    (value) => Array.isArray(value) && value.every((word) => typeof word === 'string'),
  ],
  delimiter: [
    'one character, tab or space',
    (value) => typeof value === 'string' && /^(?:tab|space|\\t|[\t -!#-~])$/.test(value),
  ],
  decimal: ['. or ,', (value) => value === '.' || value === ','],
  header: BOOLEAN,
  skip: wholeRule(0),
  sheet: TEXT,
  backend: choiceRule(['wasm', 'js']),
  onProgress: ['a function', (value) => typeof value === 'function'],
  signal: ['an AbortSignal', (value) => typeof (value as AbortSignal)?.aborted === 'boolean'],
} satisfies Record<keyof ReadingOptions, Rule>

const COST_OR_COLUMN: Rule = [`${COST[0]}, or a column`, (value) => isText(value) || COST[1](value)]
const BINARY_RULES = {
  ...STUDY_RULES,
  costFp: COST_OR_COLUMN,
  costFn: COST_OR_COLUMN,
  by: TEXT,
  cluster: TEXT,
  id: TEXT,
}

export const TABLE_RULES = {
  ...READING_RULES,
  ...BINARY_RULES,
  classes: CLASSES,
  predicted: TEXT,
  topK: wholeRule(1),
  min: [
    'an object of numbers, such as { rocAuc: 0.85 }',
    (value) =>
      typeof value === 'object' &&
      Object.values(value ?? [null]).every((least) => typeof least === 'number'),
  ],
} satisfies Record<keyof TableOptions, Rule>

/** Those of the options that say how to read the rows, and not what to compute. */
export function readingOptions(options: TableOptions): ReadingOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => name in READING_RULES))
}

export function asksForMulticlass({ classes, predicted }: TableOptions): boolean {
  return (classes ?? predicted) !== undefined
}

/** Refuses options that contradict each other. `others` are the caller's own that need two classes. */
export function checkTogether(options: TableOptions, others: readonly string[] = []): void {
  const given = Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name]) => name)
  if (!asksForMulticlass(options)) {
    if (given.includes('topK'))
      throw invalidOption('--top-k needs --classes. For an alert budget, use --top.')
    checkStudy(options, flagOf)
    return
  }
  const binary = given.find(
    (name) =>
      (name in BINARY_RULES && !(name in RATIO_RULES)) || ['positive', ...others].includes(name),
  )
  if (binary)
    throw invalidOption(
      `${flagOf(binary)} is for two classes, so it cannot go with --classes or --predicted.`,
    )
}

/** Messages name options by their flags, as the docs do. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`
}
