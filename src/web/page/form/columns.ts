// The columns that the form can offer, each spelt as the command line takes it.

import { parseDecimal } from '../../../input/decimal.js'
import { type ColumnChoice, likelyLabel, possibleLabels } from '../proposals/columns.js'
import { currentState, defined, type Entries, type Role, textsOf } from '../state.js'
import { previewOf } from './previews.js'

/** A field cannot hold a line break, a list is split at commas, and a cost may be a number. */
function isPlain(name: string, columns: readonly string[]): boolean {
  return (
    name.trim() !== '' &&
    !/[\p{Cc},]/u.test(name) &&
    parseDecimal(name) === undefined &&
    columns.indexOf(name) === columns.lastIndexOf(name)
  )
}

export function elementsOf({ name, text, length }: ColumnChoice): ColumnChoice[] {
  return Array.from({ length }, (_, at) => ({
    name: `${name}[${at}]`,
    text: `${text}[${at}]`,
    length: 0,
    values: [],
  }))
}

/** The columns, then the fields of records, then the elements of vectors. */
export function choicesOf(role: Role): ColumnChoice[] {
  const preview = previewOf(role)
  if (!preview) return []
  const { columns, fields, lengths, values } = preview
  const whole = [...columns, ...fields].map((name, index) => ({
    name: name || `@${index + 1}`,
    text: index >= columns.length || isPlain(name, columns) ? name : `@${index + 1}`,
    length: lengths[index] ?? 0,
    values: values[index] ?? [],
    isRecord: fields.some((field) => field.startsWith(`${name}.`)),
  }))
  return [...whole, ...whole.flatMap(elementsOf)]
}

export const labelsRole = (): Role => (currentState().files.labels ? 'labels' : 'main')

/** The column that is taken when none is named. */
export function usualColumn(kind: 'label' | 'score'): ColumnChoice | undefined {
  const role = kind === 'label' ? labelsRole() : 'main'
  const preview = previewOf(role)
  const isOnly = labelsRole() === 'labels' && preview?.columns.length === 1
  const [index, rival] = isOnly ? [0] : (preview?.usual[kind] ?? [])
  return rival === undefined ? choicesOf(role)[index] : undefined
}

/** The classes in the label's first rows. */
export function labelValues(): string[] {
  const [label] = textsOf(currentState().entries.label)
  const isLabel = ({ name, text }: ColumnChoice) => label === text || label === name
  const column = label === undefined ? usualColumn('label') : choicesOf(labelsRole()).find(isLabel)
  return column?.values.filter((value) => value !== '') ?? []
}

/** The columns that could be the label: those with a usual name, or else those with two values. */
export function labelRivals(): ColumnChoice[] {
  const choices = choicesOf(labelsRole())
  const usual = previewOf(labelsRole())?.usual.label ?? []
  return usual.length > 0 ? usual.map((index) => choices[index]) : possibleLabels(choices)
}

/** What to propose where the names do not settle the columns, and nothing has been entered. */
export function likelyColumns(): Entries {
  const { entries } = currentState()
  const isNamed = usualColumn('label') || previewOf(labelsRole())?.usual.label.length
  const label = isNamed || entries.label ? undefined : likelyLabel(choicesOf(labelsRole()))
  const vector = entries.score ? undefined : usualColumn('score')
  const score = vector?.length === 2 ? elementsOf(vector)[1] : undefined
  return defined({ label: label && [label.text], score: score && [score.text] })
}
