// Messages beside the fields that they are about.

import { byId } from '../dom.js'
import { type Name, readEntries, type State, textsOf } from '../state.js'

export function problemsOf({ entries }: State): Partial<Record<Name, string>> {
  const { problems } = readEntries(entries)
  const { score, classes, predicted, features } = entries
  if (score && textsOf(score).length === 0 && !(classes || predicted || features))
    problems.score = 'Tick at least one column of scores.'
  if (textsOf(classes)[0]?.split(',').includes(''))
    problems.classes = 'Give each column of scores a class.'
  return problems
}

function showProblem(field: HTMLElement, message: string): void {
  const place = field.querySelector('.problem') as HTMLElement
  place.textContent = message
  for (const control of field.querySelectorAll('select, input:not([type=checkbox], [type=search])'))
    control.setAttribute('aria-invalid', String(message !== ''))
}

export function showProblems(state: State): void {
  const problems = problemsOf(state)
  for (const field of byId('setup').querySelectorAll<HTMLElement>('[data-option]'))
    showProblem(field, problems[field.dataset.option as Name] ?? '')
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
  const controls = [...first.querySelectorAll<HTMLElement>('input, select, button')]
  controls.find((control) => control.offsetParent)?.focus()
}
