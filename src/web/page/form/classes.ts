// Matches columns of scores to classes.

import { classNamedBy } from '../../../table/class-columns.js'
import { byId, input, make } from '../dom.js'
import { currentState, listen, type State, textsOf } from '../state.js'
import { type ColumnChoice, choicesOf, elementsOf, labelValues } from './columns.js'
import { edit } from './edit.js'
import { pickerOf } from './picker.js'
import { onPreviews } from './previews.js'
import { classes as suggestClasses } from './suggestions.js'
import { tickedScores } from './ticked.js'

const enteredClasses = () => textsOf(currentState().entries.classes)[0]?.split(',') ?? []
const isPositional = ({ name }: ColumnChoice) => /^@\d+$|\[\d+\]$/.test(name)

/** In the order of scikit-learn's `classes_`. */
function sortedClasses(): string[] {
  return labelValues().sort(
    (left, right) => Number(left) - Number(right) || (left < right ? -1 : 1),
  )
}

/** By each column's name or, for columns without names, by position. An unclear one is left empty. */
function likelyClasses(scores: ColumnChoice[]): string[] {
  const classes = sortedClasses()
  if (scores.every(isPositional))
    return scores.map((_, index) => (classes.length === scores.length ? classes[index] : ''))
  // A class may be absent from the first rows.
  return scores.map(({ name }) => classNamedBy(name, classes) ?? /_([^_,]+)$/.exec(name)?.[1] ?? '')
}

function likelyScores(): ColumnChoice[] {
  const [choices, classes, ticked] = [choicesOf('main'), sortedClasses(), tickedScores()]
  if (ticked.length > 1) return ticked
  const vectors = choices.filter(({ length }) => length > 1)
  const vector = vectors.find(({ text }) => ticked[0]?.text.startsWith(text)) ?? vectors[0]
  if (vector) return elementsOf(vector)
  if (choices.every(isPositional)) return currentState().files.labels ? choices : ticked
  const named = choices.filter(({ name }) => classNamedBy(name, classes) !== undefined)
  return named.length > 1 ? named : ticked
}

/** With more than two classes, each score gets a class. One that the visitor has corrected is kept. */
export function enterScores(scores: ColumnChoice[]): void {
  const score = scores.map(({ text }) => text)
  if (!input('setup-multiclass').checked) {
    edit({ score })
    return
  }
  const [before, entered] = [tickedScores(), enteredClasses()]
  const guessed = likelyClasses(before)
  const classes = likelyClasses(scores).map((guess, index) => {
    const at = before.findIndex(({ text }) => text === score[index])
    return entered[at] && entered[at] !== guessed[at] ? entered[at] : guess
  })
  edit({ score, classes: score.length > 0 ? [classes.join(',')] : undefined })
}

let drawn = ''

function drawMatches(): void {
  const scores = input('setup-multiclass').checked ? tickedScores() : []
  const classes = enteredClasses()
  const keyOf = () => JSON.stringify([scores.map(({ name }) => name), enteredClasses()])
  if (drawn === keyOf()) return
  drawn = keyOf()
  const fields = scores.map((_, index) => {
    const field = make('input', { id: `setup-class-${index}`, autocomplete: 'off' })
    field.value = classes[index] ?? ''
    field.oninput = () => {
      const text = fields.map(({ value }) => value).join(',')
      // The fields already show this, and drawing them again would take the focus away.
      drawn = JSON.stringify([scores.map(({ name }) => name), text.split(',')])
      edit({ classes: [text] })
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

function showClasses({ entries }: State): void {
  const box = input('setup-multiclass')
  const isEntered = !!(entries.classes || entries.predicted || entries.topK)
  // While the visitor is in the form, the box stays ticked before anything is entered under it.
  box.checked = isEntered || (box.checked && byId('setup-columns').contains(document.activeElement))
  byId('setup-many').hidden = !box.checked
  drawMatches()
}

export function setUpClasses(): void {
  listen(showClasses)
  onPreviews(drawMatches)
  const box = input('setup-multiclass')
  box.onchange = () => {
    box.focus()
    if (box.checked) enterScores(likelyScores())
    else edit({ classes: undefined, predicted: undefined, topK: undefined })
  }
}
