// Reads and writes the entries that the results follow: thresholds, the rule that chooses them, and costs.

import type { ModelReport } from '../../analyses/report.js'
import type { RocsweepError } from '../../errors.js'
import { splitModel } from '../../options/parse.js'
import { REST } from '../../options/per-model.js'
import { loosely } from '../../text.js'
import { CHOOSING, TUNED, type Tuning } from '../protocol.js'
import { currentState, type EndedRule, type Entries, enter, readEntries, textsOf } from './state.js'

export type Tuned = (typeof TUNED)[number]
/** `other` is one that no single entry is to blame for. */
export type Problems = Partial<Record<Tuned | 'other', string>>

export const COSTS = ['costFp', 'costFn'] as const
const DECIMAL_COMMA = /(?:^|=)\s*[+-]?\d*,\d+\s*$/

export const typedFor = (name: Tuned) => textsOf(currentState().entries[name])

export const LACKS_COST = 'Enter a cost, since an alarm and a miss each need one.'

export function readTyped(entries: Entries): { tuning: Tuning; problems: Problems } {
  const { options: tuning, problems } = readEntries(entries)
  // A cost that is no number would be taken for the name of a column.
  for (const name of TUNED) {
    if (textsOf(entries[name]).some((text) => DECIMAL_COMMA.test(text)))
      problems[name] = 'Write it with no comma, such as 0.3 or 1500.'
  }
  return { tuning, problems }
}

export function readTuning(): { tuning: Tuning; problems: Problems } {
  const { tuning, problems } = readTyped(
    Object.fromEntries(TUNED.map((name) => [name, typedFor(name)])),
  )
  const lacking = COSTS.filter((name) => typedFor(name).length === 0)
  if (lacking.length === 1 || tuning.best === 'cost')
    for (const name of lacking) problems[name] = LACKS_COST
  return { tuning, problems }
}

/** The cost whose column an error is in, or else the first of its options that is entered. */
export function entryAtFault({ column, options = [] }: RocsweepError, tuning: Tuning) {
  const cost = COSTS.find((name) => column && loosely(`${tuning[name]}`) === loosely(column))
  return cost ?? options.find((name) => name in tuning)
}

/** Unlike plain JSON, it tells the infinities apart. */
export const keyOf = (value: unknown): string =>
  JSON.stringify(value, (_, each) => (typeof each === 'number' ? `#${each}` : each))

/** Whose threshold an entry is. What follows the name may be anything, since it stays as typed. */
function ownerOf(entry: string, models: string[]): string {
  const [named] = splitModel(entry)
  if (models.includes(named)) return named
  return models.find((model) => entry.startsWith(`${model}=`)) ?? (models.length > 1 ? named : REST)
}

/** A model's threshold as it was typed, under its name or for the rest. */
export function thresholdText(model: string, models: string[]): string | undefined {
  for (const owner of [model, REST]) {
    const entry = typedFor('threshold').findLast((each) => ownerOf(each, models) === owner)
    if (entry !== undefined)
      return entry.startsWith(`${owner}=`) ? entry.slice(owner.length + 1) : entry
  }
}

function rowsKey(): string {
  const { label, positive, weight, where } = currentState().entries
  return keyOf([label, positive, weight, where])
}

/** How a model's threshold was chosen, while it is the one that an ended rule gave it on these rows. */
export function keptChoice(model: string, models: string[]): ModelReport['choice'] {
  const { endedRule } = currentState()
  const kept = endedRule?.kept.find((each) => each.model === model)
  const isKept = endedRule?.rowsKey === rowsKey() && kept?.text === thresholdText(model, models)
  return isKept ? kept?.choice : undefined
}

/** Sets the thresholds that have a text, and ends any rule that chose them. */
export function enterThresholds(
  models: string[],
  texts: (string | undefined)[],
  ended?: Omit<EndedRule, 'rowsKey'>,
): void {
  const entries = new Map(typedFor('threshold').map((entry) => [ownerOf(entry, models), entry]))
  for (const [index, model] of models.entries())
    if (texts[index] !== undefined)
      entries.set(model, models.length > 1 ? `${model}=${texts[index]}` : texts[index])
  if (models.every((model) => entries.has(model))) entries.delete(REST)
  const noRule: Entries = Object.fromEntries(CHOOSING.map((name) => [name, undefined]))
  enter(
    { ...noRule, threshold: [...entries.values()] },
    ended && { endedRule: { ...ended, rowsKey: rowsKey() } },
  )
}

/** The aim of the best F-beta, for a beta as typed. Undefined if that is invalid. */
export function fAimOf(beta: readonly string[]): string | undefined {
  const { options, problems } = readEntries({ beta })
  return problems.beta ? undefined : `f${options.beta ?? 1}`
}

/** An empty field gives no option. A choice of the best F-beta follows beta. */
export function enterText(name: 'beta' | 'costFp' | 'costFn', text: string): void {
  const texts = text.trim() ? [text] : undefined
  const aim = name === 'beta' && typedFor('best').at(-1)?.startsWith('f') && fAimOf(texts ?? [])
  enter({ [name]: texts, ...(aim && { best: [aim] }) })
}
