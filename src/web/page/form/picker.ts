// A text field with a list of suggestions, which narrows as the visitor types. Unlike a datalist,
// it wraps long names, which may differ only at their ends.

import { loosely } from '../../../text.js'
import { make } from '../dom.js'

export interface Suggestion {
  name: string
  /** What the field holds once it is picked. */
  text: string
}

const MAX_LISTED = 500
/** A longer text may not fit in the field, so it is repeated below. */
const FITTING_LENGTH = 34

let pickers = 0

/** Whether the name holds every word of the query. */
export function matches(name: string, query: string): boolean {
  return loosely(query)
    .split(/\s+/)
    .every((word) => loosely(name).includes(word))
}

/** Picking fires the field's `input` and `change` events, as typing does. */
export function pickerOf(
  field: HTMLInputElement,
  suggest: (typed: string) => Suggestion[],
): HTMLElement {
  const id = `picker-${++pickers}`
  const list = make('ul', { id, role: 'listbox', tabindex: '-1', hidden: '' })
  const whole = make('small', { 'aria-hidden': 'true' })
  let shown: Suggestion[] = []
  let active = -1

  function draw(suggestions: Suggestion[], at = -1): void {
    shown = suggestions.slice(0, MAX_LISTED)
    active = at
    const items = shown.map((suggestion, index) => {
      const attributes = {
        id: `${id}-${index}`,
        role: 'option',
        'aria-selected': String(index === at),
      }
      return Object.assign(make('li', attributes, suggestion.name), {
        onclick: () => pick(suggestion),
      })
    })
    list.replaceChildren(...items)
    list.hidden = items.length === 0
    field.setAttribute('aria-expanded', String(!list.hidden))
    field.setAttribute('aria-activedescendant', items[at]?.id ?? '')
    items[at]?.scrollIntoView({ block: 'nearest' })
    whole.textContent = field.value.length > FITTING_LENGTH ? field.value : ''
  }
  function pick({ text }: Suggestion): void {
    field.value = text
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }))
    draw([])
  }

  field.setAttribute('role', 'combobox')
  field.setAttribute('aria-controls', id)
  field.addEventListener('input', () =>
    draw(suggest(field.value).filter(({ text }) => text !== field.value)),
  )
  field.onclick = () => draw(suggest(''))
  field.onblur = () => draw([])
  field.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step && list.hidden) draw(suggest(''), 0)
    else if (step) draw(shown, Math.max(0, Math.min(shown.length - 1, active + step)))
    else if (event.key === 'Enter' && active >= 0 && shown[active]) pick(shown[active])
    else if (event.key === 'Escape') draw([])
    else return
    event.preventDefault()
  }
  // Keeps the focus in the field, so that the list is still there for the click.
  list.onmousedown = (event) => event.preventDefault()
  draw([])
  return make('div', { class: 'picker' }, field, list, whole)
}
