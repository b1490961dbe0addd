// One option's field, from its declaration. Each control writes the state and follows it.

import type { SecondFile } from '../../../hosts/browser/options.js'
import { OPTIONS } from '../../../options/list.js'
import { listed } from '../../../text.js'
import { make, setOptions } from '../dom.js'
import { pathsOf } from '../paths.js'
import { type Entries, listen, type Name, textsOf } from '../state.js'
import { usualColumn } from './columns.js'
import { edit, setSecondFile } from './edit.js'
import { pickerOf } from './picker.js'
import { onPreviews, previewTable } from './previews.js'
import { suggesterOf } from './suggestions.js'
import { type FieldName, helpOf, isSecondFile, labelOf } from './wording.js'

const SECOND_FILE_ROWS = 3

const idOf = (name: FieldName) => `setup-${name}`
const describedBy = (name: FieldName) => ({
  'aria-describedby': `${idOf(name)}-problem ${idOf(name)}-help`,
})
const attributesOf = (name: FieldName) => ({ id: idOf(name), ...describedBy(name) })

function quietButton(text: string, name: FieldName, onclick: () => void): HTMLButtonElement {
  const attributes = { type: 'button', class: 'quiet', 'aria-label': `${text}: ${labelOf(name)}` }
  return Object.assign(make('button', attributes, text), { onclick })
}

function checkbox(name: Name): HTMLElement {
  const box = make('input', { type: 'checkbox', ...attributesOf(name) })
  box.onchange = () => edit({ [name]: box.checked || undefined })
  listen(({ entries }) => {
    box.checked = entries[name] === true
  })
  return make('label', { class: 'check' }, box, ` ${labelOf(name)}`)
}

function selectOf(
  name: Name,
  choices: [value: string, text: string, entry: Entries[Name]][],
): HTMLElement {
  const list = make('select', attributesOf(name))
  setOptions(
    list,
    choices.map(([value, text]) => [value, text]),
  )
  list.onchange = () => edit({ [name]: choices[list.selectedIndex][2] })
  listen(({ entries }) => {
    list.selectedIndex = choices.findIndex(([, , entry]) => String(entry) === String(entries[name]))
  })
  return list
}

/** A row for each use of the flag. An empty row is no entry. */
function textRows(name: Name): HTMLElement[] {
  const { repeat, parse, value = '' } = OPTIONS[name]
  const isRepeatable = repeat === 'adds' || parse === 'perModel'
  const suggest = suggesterOf(name)
  const rows = make('div')
  const fields = () => [...rows.querySelectorAll('input')]
  const typed = () =>
    fields()
      .map(({ value }) => value)
      .filter((text) => text !== '')
  const write = () => edit({ [name]: typed().length > 0 ? typed() : undefined })

  function rowOf(text: string, index: number): HTMLElement {
    const naming =
      index === 0 ? { id: idOf(name) } : { 'aria-label': `${labelOf(name)} ${index + 1}` }
    const field = make('input', {
      autocomplete: 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
      ...describedBy(name),
    })
    for (const [key, value] of Object.entries(naming)) field.setAttribute(key, value)
    // Only a value of several parts needs its form shown.
    const placeholder = /[=,]/.test(value) ? value : ''
    Object.assign(field, { value: text, placeholder, oninput: write })
    const remove = () => {
      draw(
        fields()
          .map(({ value }) => value)
          .toSpliced(index, 1),
      )
      write()
      fields()[0].focus()
    }
    return make(
      'div',
      { class: 'entry' },
      suggest ? pickerOf(field, suggest) : make('div', { class: 'picker' }, field),
      isRepeatable && quietButton('Remove', name, remove),
    )
  }
  function draw(texts: readonly string[]): void {
    rows.replaceChildren(...(texts.length > 0 ? texts : ['']).map(rowOf))
  }
  function add(): void {
    rows.append(rowOf('', fields().length))
    fields().at(-1)?.focus()
  }

  draw([])
  listen(({ entries }) => {
    const texts = textsOf(entries[name])
    if (JSON.stringify(texts) !== JSON.stringify(typed())) draw(texts)
  })
  if (name === 'label') {
    const showUsual = () =>
      fields()[0].setAttribute('placeholder', usualColumn('label')?.name ?? '')
    onPreviews(showUsual)
    listen(showUsual)
  }
  return isRepeatable ? [rows, quietButton('Add another', name, add)] : [rows]
}

function secondFile(role: SecondFile): HTMLElement[] {
  const chooser = make('input', { type: 'file', ...attributesOf(role) })
  const [names, preview] = [make('span'), make('div')]
  const remove = quietButton('Remove', role, () => {
    setSecondFile(role, [])
    chooser.focus()
    chooser.dispatchEvent(new Event('change', { bubbles: true }))
  })
  const chosen = make('div', { class: 'entry' }, names, remove)
  chooser.onchange = () => {
    if (chooser.files?.length) setSecondFile(role, [...chooser.files])
    chooser.value = ''
  }
  listen((state) => {
    chooser.hidden = !!state.files[role]
    chosen.hidden = !chooser.hidden
    names.textContent = listed(pathsOf(state, role))
  })
  onPreviews(() => preview.replaceChildren(...previewTable(role, SECOND_FILE_ROWS)))
  return [chooser, chosen, preview]
}

function controlsOf(name: FieldName): HTMLElement[] {
  const label = make('label', { for: idOf(name) }, labelOf(name))
  if (isSecondFile(name)) return [label, ...secondFile(name)]
  const { value, choices, negation } = OPTIONS[name]
  if (negation)
    return [
      label,
      selectOf(name, [
        ['', 'Find out', undefined],
        ['yes', 'Names', true],
        ['no', 'Data', false],
      ]),
    ]
  if (value === undefined) return [checkbox(name)]
  if (!choices) return [label, ...textRows(name)]
  const unset = name === 'ci' ? 'None' : 'Default'
  return [
    label,
    selectOf(
      name,
      ['', ...choices].map((text) => [text, text || unset, text ? [text] : undefined]),
    ),
  ]
}

export function fieldOf(name: FieldName): HTMLElement {
  return make(
    'div',
    { class: 'field', 'data-option': name },
    controlsOf(name),
    make('p', { class: 'problem', id: `${idOf(name)}-problem` }),
    make('p', { class: 'question' }),
    make('small', { id: `${idOf(name)}-help` }, helpOf(name)),
  )
}
