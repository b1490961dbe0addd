// The form of columns and options, generated from their declarations.

import type { ErrorCode, RocsweepError } from '../../errors.js'
import { OPTION_GROUPS } from '../../options/list.js'
import { counted, listed } from '../../text.js'
import { byId, make, setText } from './dom.js'
import { setUpClasses } from './form/classes.js'
import { choicesOf, likelyColumns } from './form/columns.js'
import { edit } from './form/edit.js'
import { fieldOf } from './form/fields.js'
import {
  onPreviews,
  previewFailure,
  previewOf,
  previewTable,
  readPreviews,
} from './form/previews.js'
import { pointTo, problemsOf, showProblems } from './form/problems.js'
import { setUpScores } from './form/scores.js'
import { type FieldName, hasField, headingOf, labelOf } from './form/wording.js'
import { pathsOf } from './paths.js'
import { currentState, listen, type State } from './state.js'
import { show, showError } from './views.js'

/** The fields that are not folded away under their group's heading, by the element that holds them. */
const UNFOLDED: Record<string, FieldName[]> = {
  'setup-first': ['label', 'positive'],
  'setup-many': Object.keys(OPTION_GROUPS.Multiclass) as FieldName[],
}

/** On a first try, these errors are only questions. */
const QUESTIONS: Partial<Record<ErrorCode, string>> = {
  UNKNOWN_COLUMN: 'The names do not say which columns to use.',
  POSITIVE_REQUIRED: 'Say which class is the positive one.',
}

/** Its heading names the fields that are set, so that nothing folded away acts unseen. */
function foldedGroup(group: string, names: FieldName[]): HTMLElement {
  const setFields = make('small')
  listen(({ files, entries }) => {
    const given: Partial<Record<FieldName, unknown>> = { ...files, ...entries }
    const set = names.filter((name) => given[name] !== undefined)
    setFields.textContent = set.map(labelOf).join(', ')
  })
  return make(
    'details',
    {},
    make('summary', {}, headingOf(group), setFields),
    make('div', { class: 'fields' }, names.map(fieldOf)),
  )
}

function addFields(): void {
  for (const [id, names] of Object.entries(UNFOLDED))
    byId(id).append(make('div', { class: 'fields' }, names.map(fieldOf)))
  const placed = ['score', ...Object.values(UNFOLDED).flat()]
  for (const [group, options] of Object.entries(OPTION_GROUPS)) {
    const names = Object.keys(options)
      .filter(hasField)
      .filter((name) => !placed.includes(name))
    if (names.length > 0) byId('setup-groups').append(foldedGroup(group, names))
  }
}

function filesText(state: State): string {
  const leftOut = state.leftOut?.map(({ name }) => name) ?? []
  const rows = `These are the first rows of ${listed(pathsOf(state, 'main'))}.`
  if (leftOut.length === 0) return rows
  return `${rows} Left out: ${leftOut.length > 2 ? counted(leftOut.length, 'file') : listed(leftOut)}.`
}

function showFailure(error: RocsweepError): void {
  showError(error)
  pointTo(error.options ?? [], error.message)
}

export const hasInvalidEntry = () => Object.keys(problemsOf(currentState())).length > 0

function questionOf({ code, column }: RocsweepError): string | undefined {
  const isVector = choicesOf('main').some(({ name, length }) => name === column && length > 0)
  return isVector ? 'The scores are vectors. Check which element to use.' : QUESTIONS[code]
}

/** The previews must have been read. */
export function showForm(error: RocsweepError | undefined, isFirstTry: boolean): void {
  const question = error && isFirstTry ? questionOf(error) : undefined
  if (error && isFirstTry) edit(likelyColumns())
  const files = previewOf('main') ? filesText(currentState()) : ''
  setText('setup-note', `${question ?? ''} ${files}`.trim())
  show('setup')
  const failure = question ? previewFailure() : (error ?? previewFailure())
  if (failure) showFailure(failure)
  else if (error?.code === 'POSITIVE_REQUIRED') pointTo(['positive'])
  else pointTo(Object.keys(problemsOf(currentState())))
}

export function setUpForm(submit: () => void): void {
  addFields()
  setUpScores()
  setUpClasses()
  listen(showProblems)
  onPreviews(() => byId('setup-preview').replaceChildren(...previewTable('main')))
  byId('setup').onchange = async () => {
    if (!(await readPreviews()) || byId('setup').hidden) return
    const failure = previewFailure()
    byId('error').hidden = true
    if (failure) showFailure(failure)
    else setText('setup-note', filesText(currentState()))
  }
  byId('setup').onsubmit = (event) => {
    event.preventDefault()
    submit()
  }
}
