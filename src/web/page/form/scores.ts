// The boxes that choose the scores, with a search where there are many columns.

import { splitModel } from '../../../options/parse.js'
import { byId, input, make } from '../dom.js'
import type { ColumnChoice } from '../proposals/columns.js'
import { listen } from '../state.js'
import { typedFor } from '../tuning.js'
import { enterScores } from './classes.js'
import { choicesOf } from './columns.js'
import { edit } from './edit.js'
import { matches } from './picker.js'
import { onPreviews } from './previews.js'
import { tickedScores } from './ticked.js'

const MOST_WITHOUT_SEARCH = 12

let chips: { choice: ColumnChoice; box: HTMLInputElement; chip: HTMLElement }[] = []

/** A threshold for a model that is not evaluated would be refused. */
function removeThreshold({ name, text }: ColumnChoice): void {
  const others = typedFor('threshold').filter(
    (entry) => ![name, text].includes(splitModel(entry)[0]),
  )
  edit({ threshold: others.length > 0 ? others : undefined })
}

function chipOf(choice: ColumnChoice, index: number) {
  const box = make('input', { type: 'checkbox', value: String(index) })
  box.onchange = () => {
    const others = tickedScores().filter(({ text }) => text !== choice.text)
    const scores = box.checked ? [...others, choice] : others
    if (!box.checked) removeThreshold(choice)
    enterScores(scores)
  }
  return { choice, box, chip: make('label', { class: 'chip' }, box, choice.name) }
}

/** A ticked column stays in view whatever the search. A vector is offered by its elements. */
function showTicks(): void {
  const ticked = tickedScores().map(({ text }) => text)
  for (const { choice, box, chip } of chips) {
    box.checked = ticked.includes(choice.text)
    chip.hidden =
      !box.checked && (choice.length > 0 || !matches(choice.name, input('setup-search').value))
  }
}

/** A score that the file no longer has keeps its box, so that it can be unticked. */
function drawChips(): void {
  const choices = choicesOf('main')
  const absent = tickedScores().filter(({ text }) => !choices.some((each) => each.text === text))
  chips = [...choices, ...absent].map(chipOf)
  byId('setup-scores').replaceChildren(...chips.map(({ chip }) => chip))
  Object.assign(input('setup-search'), { value: '', hidden: chips.length <= MOST_WITHOUT_SEARCH })
  showTicks()
}

export function setUpScores(): void {
  onPreviews(drawChips)
  listen(() => {
    const hasChip = ({ text }: ColumnChoice) => chips.some(({ choice }) => choice.text === text)
    if (tickedScores().every(hasChip)) showTicks()
    else drawChips()
  })
  input('setup-search').oninput = showTicks
  input('setup-search').onkeydown = (event) => {
    if (event.key === 'Enter') event.preventDefault()
  }
}
