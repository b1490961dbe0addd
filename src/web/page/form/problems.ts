// Messages beside the fields that they are about.

import type { RocsweepError } from '../../../errors.js'
import { OPTIONS } from '../../../options/list.js'
import { splitList } from '../../../options/parse.js'
import { byId, setText } from '../dom.js'
import { currentState, type Name, readEntries, type State, textsOf } from '../state.js'
import { classesQuestion, PROPOSALS, questionsOf } from './questions.js'

export function problemsOf({ entries }: State): Partial<Record<Name, string>> {
  const { problems } = readEntries(entries)
  const { score, classes, predicted, features } = entries
  if (score && textsOf(score).length === 0 && !(classes || predicted || features))
    problems.score = 'Tick at least one column of scores.'
  if (textsOf(classes).flatMap(splitList).includes(''))
    problems.classes = 'Give each column of scores a class.'
  return problems
}

function showProblem(field: HTMLElement, message: string): void {
  const place = field.querySelector(':scope > .problem') as HTMLElement
  place.textContent = message
  for (const control of field.querySelectorAll('select, input:not([type=checkbox], [type=search])'))
    control.setAttribute('aria-invalid', String(message !== ''))
}

/** Each field says what is wrong with it, or else what it asks, or that it holds a proposal. */
export function showProblems(): void {
  const state = currentState()
  const [problems, questions] = [problemsOf(state), questionsOf(state)]
  for (const field of byId('setup').querySelectorAll<HTMLElement>('[data-option]')) {
    const name = field.dataset.option as Name
    const isProposed = !!state.proposed?.includes(name)
    showProblem(field, problems[name] ?? '')
    field.toggleAttribute('data-proposed', isProposed)
    const note = field.querySelector('.question') as HTMLElement
    note.textContent = (isProposed ? PROPOSALS[name] : questions[name]) ?? ''
  }
  setText('setup-multiclass-question', classesQuestion(state))
}

/** The fields that could mend an error, the likeliest first: the one with its column, or one left empty. */
export function fieldsToMend({ code, column, options = [] }: RocsweepError): string[] {
  const { files, entries } = currentState()
  const given: Record<string, unknown> = { ...files, ...entries }
  const holders = (Object.keys(entries) as Name[]).filter(
    (name) => OPTIONS[name].value?.includes('COL') && textsOf(entries[name]).includes(column ?? ''),
  )
  const named = options.toSorted((left, right) => +(left in given) - +(right in given))
  return code === 'INVALID_NUMBER' || named.length === 0 ? [...holders, ...named] : named
}

/** Unfolds these options' fields, and focuses the first, with `message` beside it. */
export function pointTo(options: readonly string[], message?: string): void {
  const fields = options.flatMap(
    (name) => byId('setup').querySelector<HTMLElement>(`[data-option="${name}"]`) ?? [],
  )
  for (const field of fields) field.closest('details')?.toggleAttribute('open', true)
  const first = fields.find((field) => field.offsetParent)
  if (!first) return
  if (message) showProblem(first, message)
  const controls = [...first.querySelectorAll<HTMLElement>('input, select')]
  controls.find((control) => control.offsetParent)?.focus()
}
