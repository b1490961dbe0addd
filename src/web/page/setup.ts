// The form of columns and options, generated from their declarations.

import type { RocsweepError } from '../../errors.js'
import { OPTION_GROUPS } from '../../options/list.js'
import { counted, listed } from '../../text.js'
import { byId, make, setText } from './dom.js'
import { proposeClasses, setUpClasses } from './form/classes.js'
import { likelyColumns, usualColumn } from './form/columns.js'
import { propose, setSecondFile } from './form/edit.js'
import { fieldOf } from './form/fields.js'
import {
  onPreviews,
  previewFailure,
  previewOf,
  previewTable,
  readPreviews,
} from './form/previews.js'
import { fieldsToMend, pointTo, problemsOf, showProblems } from './form/problems.js'
import { MANY_CLASSES, questionsOf } from './form/questions.js'
import { setUpScores } from './form/scores.js'
import { type FieldName, hasField, headingOf, isSecondFile, labelOf } from './form/wording.js'
import { pathsOf } from './paths.js'
import { currentState, listen, type Name, type State } from './state.js'
import { show, showError } from './views.js'

/** The fields that are not folded away under their group's heading, by the element that holds them. */
const UNFOLDED: Record<string, FieldName[]> = {
  'setup-first': ['label', 'positive'],
  'setup-many': Object.keys(OPTION_GROUPS.Multiclass) as FieldName[],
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

function showNote(): void {
  setText('setup-note', previewOf('main') ? filesText(currentState()) : '')
}

function showFailure(error: RocsweepError, otherFields: string[] = []): void {
  const message =
    error.code === 'TOO_MANY_CLASSES' ? `${error.message} ${MANY_CLASSES}` : error.message
  showError(error, message)
  pointTo([...fieldsToMend(error), ...otherFields], message)
}

export const hasInvalidEntry = () => Object.keys(problemsOf(currentState())).length > 0

/** The open question that an error comes down to, if any. */
function questionBehind({ options = [], column }: RocsweepError): [Name, string] | undefined {
  const isOfScores = column !== undefined && column === usualColumn('score')?.name
  const questions = Object.entries(questionsOf(currentState())) as [Name, string][]
  return questions.find(([name]) => options.includes(name) || (name === 'score' && isOfScores))
}

/** The previews must have been read. On a first try, an open question is no error. */
export function showForm(error: RocsweepError | undefined, isFirstTry: boolean): void {
  const [asked, question] = (error && questionBehind(error)) ?? []
  if (error && isFirstTry) propose(likelyColumns())
  showProblems()
  show('setup')
  const failure = previewFailure()
  if (failure) showFailure(failure.error, [failure.role])
  else if (!error) pointTo(Object.keys(problemsOf(currentState())))
  else if (!asked) showFailure(error)
  else if (isFirstTry) pointTo(Object.keys(questionsOf(currentState())))
  else {
    showError(error, question)
    pointTo([asked])
  }
}

async function followFiles(): Promise<void> {
  if (!(await readPreviews()) || byId('setup').hidden) return
  proposeClasses()
  const failure = previewFailure()
  if (failure) showFailure(failure.error, [failure.role])
}

/** False if the drop was on no field that takes a file. */
export function dropOnField(files: File[], target: Element): boolean {
  const role = target.closest<HTMLElement>('[data-option]')?.dataset.option ?? ''
  if (!isSecondFile(role)) return false
  setSecondFile(role, files)
  followFiles()
  return true
}

export function setUpForm(submit: () => void): void {
  addFields()
  setUpScores()
  setUpClasses()
  for (const draw of [showProblems, showNote]) {
    listen(draw)
    onPreviews(draw)
  }
  onPreviews(() => {
    byId('setup-preview').replaceChildren(...previewTable('main'))
    byId('setup').toggleAttribute('data-unread', !previewOf('main'))
  })
  byId('setup').onchange = followFiles
  byId('setup').onsubmit = (event) => {
    event.preventDefault()
    submit()
  }
}
