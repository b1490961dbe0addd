// Matches columns of scores to classes.

import { joinList, splitList } from '../../../options/parse.js'
import { classNamedBy } from '../../../table/class-columns.js'
import { byId, input, make } from '../dom.js'
import { type ColumnChoice, isPositional, likelyClasses, mayBeScore } from '../proposals/columns.js'
import { currentState, listen, type State, textsOf } from '../state.js'
import { choicesOf, elementsOf, labelValues, usualColumn } from './columns.js'
import { edit, propose } from './edit.js'
import { pickerOf } from './picker.js'
import { onPreviews } from './previews.js'
import { classes as suggestClasses } from './suggestions.js'
import { tickedScores } from './ticked.js'

const enteredClasses = () => textsOf(currentState().entries.classes).flatMap(splitList)
const entryOf = (scores: ColumnChoice[]) => scores.map(({ text }) => text)

/** Empty where nothing shows which columns hold the classes' scores. */
function likelyScores(): ColumnChoice[] {
  const choices = choicesOf('main')
  const vectors = choices.filter(({ length }) => length > 1)
  const meant = tickedScores()[0] ?? usualColumn('score')
  const vector = vectors.find(({ text }) => vectors.length === 1 || meant?.text.startsWith(text))
  if (vector) return elementsOf(vector)
  if (choices.every(isPositional)) return currentState().files.labels ? choices : []
  const classes = labelValues()
  const named = choices.filter((each) => mayBeScore(each) && classNamedBy(each.name, classes))
  const distinct = new Set(named.map(({ name }) => classNamedBy(name, classes)))
  return named.length > 1 && distinct.size === named.length ? named : []
}

/** Each score keeps the class that the visitor gave it, and the others get a proposal. */
function enterWithClasses(scores: ColumnChoice[], enter: typeof propose): void {
  const [before, entered] = [entryOf(tickedScores()), enteredClasses()]
  const areOwn = entered.length > 0 && !currentState().proposed?.includes('classes')
  const own = areOwn ? entered : []
  const known = [...new Set([...labelValues(), ...own.filter(Boolean)])]
  const classes = likelyClasses(scores, known).map(
    (likely, index) => own[before.indexOf(scores[index].text)] || likely,
  )
  enter({ score: entryOf(scores) })
  if (scores.length === 0) edit({ classes: undefined })
  else (areOwn ? edit : propose)({ classes: [joinList(classes)] })
}

export function enterScores(scores: ColumnChoice[]): void {
  if (currentState().hasManyClasses) enterWithClasses(scores, edit)
  else edit({ score: entryOf(scores) })
}

/** Fills in what is still open, so that the label, the scores and the box can be set in any order. */
export function proposeClasses(): void {
  const { hasManyClasses, entries, proposed } = currentState()
  const ticked = tickedScores()
  if (!hasManyClasses || (ticked.length === 0 && (entries.predicted || entries.classes))) return
  const likely = ticked.length > 1 ? [] : likelyScores()
  if (likely.length > 0) enterWithClasses(likely, propose)
  else enterWithClasses(ticked, proposed?.includes('score') ? propose : edit)
}

let drawn = ''

function drawMatches(): void {
  const scores = currentState().hasManyClasses ? tickedScores() : []
  const classes = enteredClasses()
  const keyOf = (texts: string[]) => JSON.stringify([entryOf(scores), texts])
  if (drawn === keyOf(classes)) return
  drawn = keyOf(classes)
  const fields = scores.map((_, index) => {
    const field = make('input', { id: `setup-class-${index}`, autocomplete: 'off' })
    field.value = classes[index] ?? ''
    field.oninput = () => {
      const texts = fields.map(({ value }) => value)
      // The fields already show this, and drawing them again would take the focus away.
      drawn = keyOf(texts)
      edit({ classes: [joinList(texts)] })
    }
    return field
  })
  byId('setup-matches').replaceChildren(
    ...fields.map((field, index) =>
      make(
        'div',
        { class: 'field' },
        make('label', { for: field.id }, `Class of ${scores[index].name}`),
        pickerOf(field, suggestClasses),
      ),
    ),
  )
}

function showClasses({ hasManyClasses = false }: State): void {
  input('setup-multiclass').checked = hasManyClasses
  byId('setup-many').hidden = !hasManyClasses
  drawMatches()
}

export function setUpClasses(): void {
  listen(showClasses)
  onPreviews(drawMatches)
  byId('setup-first').addEventListener('input', proposeClasses)
  // The fields beside the columns stand in for the list of classes, and share its messages.
  byId('setup-many').querySelector('[data-option=classes]')?.prepend(byId('setup-matches'))
  const box = input('setup-multiclass')
  box.onchange = () => {
    const hasManyClasses = box.checked
    const score = currentState().proposed?.includes('score') ? { score: undefined } : {}
    const without = { classes: undefined, predicted: undefined, topK: undefined, ...score }
    edit(hasManyClasses ? {} : without, { hasManyClasses })
    proposeClasses()
  }
}
