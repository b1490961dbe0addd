// The form that asks which columns to use.

import type { TableOptions } from '../../options/types.js'
import { tableOf } from '../../report/html/elements.js'
import { shortened } from '../../text.js'
import type { Job, Preview } from '../protocol.js'
import { byId, input, make, select, setOptions } from './dom.js'

const OPTIONAL = ['weight', 'by', 'costFp', 'costFn'] as const

/** Columns are given by number, since a name may be empty or repeated. */
const referenceTo = (index: number) => `@${index + 1}`

function optionsOfForm({ columns }: Preview, hasLabelFile: boolean): TableOptions {
  const ticked = [...byId('setup-scores').querySelectorAll<HTMLInputElement>('input:checked')].map(
    ({ value }) => Number(value),
  )
  const element = input('setup-element').value
  const score = ticked.map((index) => referenceTo(index) + (element && `[${element}]`))
  const [weight, by, costFp, costFn] = OPTIONAL.map(
    (name) => select(`setup-${name}`).value || undefined,
  )
  const label = hasLabelFile ? undefined : select('setup-label').value
  const reading = { label, weight, dropMissing: input('setup-drop').checked }
  if (input('setup-multiclass').checked) {
    return {
      ...reading,
      ...(score.length === 1
        ? { predicted: score[0] }
        : { score, classes: ticked.map((index) => columns[index]) }),
    }
  }
  const costs = (costFp ?? costFn) && { costFp: costFp ?? 1, costFn: costFn ?? 1 }
  return { ...reading, score, by, positive: input('setup-positive').value || undefined, ...costs }
}

/** Fills the form in from `job`, and calls `submit` with the job that the visitor makes of it. */
export function askForColumns(job: Job, preview: Preview, submit: (job: Job) => void): void {
  const { columns, rows, values, usual } = preview
  const { options } = job
  const names = columns.map((name, index) => shortened(name || referenceTo(index), 40))
  const choices = names.map((name, index): [string, string] => [referenceTo(index), name])
  const indexOf = (wanted: unknown) =>
    columns.findIndex(
      (name, index) => wanted === name || String(wanted).split('[')[0] === referenceTo(index),
    )
  byId('setup-preview').replaceChildren(
    tableOf(make, {
      head: names.slice(0, rows[0]?.length),
      rows: rows.map((row) => row.map((cell) => shortened(cell, 14))),
    }),
  )

  const label = select('setup-label')
  setOptions(label, choices)
  const likelyLabel = [
    indexOf(options.label),
    ...usual.label,
    values.findIndex(({ length }) => length === 2),
    0,
  ]
  label.selectedIndex = likelyLabel.find((index) => index >= 0) ?? 0
  label.onchange = () =>
    setOptions(
      byId('setup-values'),
      (values[label.selectedIndex] ?? []).map((value) => [value, value]),
    )
  label.dispatchEvent(new Event('change'))

  const given = [options.score ?? options.predicted ?? []].flat().map(indexOf)
  const boxes = names.map((_, index) => make('input', { type: 'checkbox', value: String(index) }))
  for (const index of given.length > 0 ? given : usual.score.slice(0, 1))
    boxes[index]?.toggleAttribute('checked')
  byId('setup-scores').replaceChildren(
    ...boxes.map((box, index) => make('label', { class: 'chip' }, box, names[index])),
  )
  for (const name of OPTIONAL) {
    setOptions(select(`setup-${name}`), [['', 'None'], ...choices])
    select(`setup-${name}`).selectedIndex =
      1 + (typeof options[name] === 'string' ? indexOf(options[name]) : -1)
  }

  const form = byId<HTMLFormElement>('setup')
  form.onchange = () => {
    boxes[0].setCustomValidity('')
    label.disabled = !!input('setup-labels').files?.length
  }
  form.dispatchEvent(new Event('change'))
  form.onsubmit = (event) => {
    event.preventDefault()
    if (!boxes.some(({ checked }) => checked))
      boxes[0].setCustomValidity('Tick at least one column of scores.')
    const labels = input('setup-labels').files?.[0]
    if (form.reportValidity())
      submit({
        ...job,
        labels,
        options: { ...preview.format, ...optionsOfForm(preview, !!labels) },
      })
  }
}
