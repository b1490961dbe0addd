// All that the visitor has chosen, as one value. The screen, every download and the equivalent
// command are drawn from it, and only `update` changes it.

import type { ModelReport } from '../../analyses/report.js'
import { RocsweepError } from '../../errors.js'
import type { SecondFile } from '../../hosts/browser/options.js'
import { checkValue } from '../../input/options.js'
import type { ChoiceOptions } from '../../metrics/choice.js'
import { OPTIONS } from '../../options/list.js'
import { parserOf } from '../../options/parse.js'
import type { TableOptions } from '../../options/types.js'

export type Name = Exclude<keyof TableOptions, 'onProgress' | 'signal'> | 'memory' | 'threads'
export type Role = 'main' | SecondFile

/** Each option as it was typed, valid or not: a text for each use of its flag, or a switch's position. */
export type Entries = Readonly<Partial<Record<Name, readonly string[] | boolean>>>

/** A rule that chose every model's threshold, until one was moved by hand. */
export interface EndedRule {
  rule: ChoiceOptions
  /** Stands for the entries that said which rows it chose on. */
  rowsKey: string
  /** Each other model's threshold, as the page entered it. */
  kept: { model: string; text: string; choice: ModelReport['choice'] }[]
}

export interface State {
  readonly files: Readonly<Partial<Record<Role, readonly File[]>>>
  readonly entries: Entries
  /** Files that came with the others, and are not read. */
  readonly leftOut?: readonly File[]
  /** Files whose role the visitor has still to give. */
  readonly undecided?: readonly File[]
  /** The entries that the page has proposed, and the visitor has not touched. */
  readonly proposed?: readonly Name[]
  readonly hasManyClasses?: boolean
  readonly endedRule?: EndedRule
  /** Until the visitor has chosen the intervals, the page enters DeLong's wherever they are valid. */
  readonly hasOwnCi?: boolean
}

let state: State = { files: {}, entries: {} }
const listeners = new Set<(state: State) => void>()

export const currentState = (): State => state

export function update(next: State): void {
  state = next
  for (const listener of listeners) listener(state)
}

export function defined<Values extends object>(values: Values): Values {
  const all = Object.entries(values)
  return Object.fromEntries(all.filter(([, value]) => value !== undefined)) as Values
}

/** An undefined entry is removed. */
export function enter(entries: Entries, others?: Partial<State>): void {
  update({ ...state, ...others, entries: defined({ ...state.entries, ...entries }) })
}

/** The texts of an entry. A switch has none. */
export function textsOf(entry: Entries[Name]): readonly string[] {
  return typeof entry === 'object' ? entry : []
}

function sameItems(left: readonly unknown[] = [], right: readonly unknown[] = []): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index])
}

/** Whether two states give the same report. */
export function isSame(left: State, right: State): boolean {
  const roles = Object.keys({ ...left.files, ...right.files }) as Role[]
  const names = Object.keys({ ...left.entries, ...right.entries }) as Name[]
  return (
    roles.every((role) => sameItems(left.files[role], right.files[role])) &&
    names.every((name) => sameItems([left.entries[name]].flat(), [right.entries[name]].flat()))
  )
}

/** Returns what ends the listening. */
export function listen(listener: (state: State) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** The entries as the command line would read them. An invalid one gives a problem, and no option. */
export function readEntries(entries: Entries) {
  const options: Record<string, unknown> = {}
  const problems: Partial<Record<Name, string>> = {}
  for (const [name, entry] of Object.entries(entries) as [Name, readonly string[] | boolean][]) {
    const parser = parserOf(OPTIONS[name]) ?? ((text: string) => text)
    try {
      const value =
        typeof entry === 'boolean'
          ? entry
          : entry.reduce((earlier: unknown, text) => parser(text, earlier as never), undefined)
      if (value === undefined) continue
      checkValue(name, value, OPTIONS[name].rule, 'It')
      options[name] = value
    } catch (error) {
      if (!(error instanceof RocsweepError)) throw error
      problems[name] = error.message
    }
  }
  return { options: options as TableOptions, problems }
}
