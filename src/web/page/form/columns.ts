// The columns that the form can offer, each spelt as the command line takes it.

import { parseDecimal } from '../../../input/decimal.js'
import { binaryKey } from '../../../input/labels.js'
import { currentState, type Entries, type Role, textsOf } from '../state.js'
import { previewOf } from './previews.js'

export interface ColumnChoice {
  name: string
  /** Its name or, where that would be misread, its position. */
  text: string
  /** Above 0 for a column of vectors. */
  length: number
  values: string[]
}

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

/** Two other words, such as app and web, are as likely to be groups. */
const readAsLabels = (values: string[]) =>
  values.length === 2 &&
  values.every((value) => ['-1', '0', '1', 'no', 'yes'].includes(binaryKey(value)))

/** The classes in the label's first rows. */
export function labelValues(): string[] {
  const [label] = textsOf(currentState().entries.label)
  const isLabel = ({ name, text }: ColumnChoice) => label === text || label === name
  const column = label === undefined ? usualColumn('label') : choicesOf(labelsRole()).find(isLabel)
  return column?.values.filter((value) => value !== '') ?? []
}

/** What to propose where the names do not settle the columns. */
export function likelyColumns(): Entries {
  const labels = choicesOf(labelsRole())
  const label = usualColumn('label')
    ? undefined
    : (labels[previewOf(labelsRole())?.usual.label[0] ?? -1] ??
      labels.find(({ values }) => readAsLabels(values)))
  const usual = choicesOf('main')[previewOf('main')?.usual.score[0] ?? -1]
  const score = usual?.length ? elementsOf(usual).at(-1) : usualColumn('score') ? undefined : usual
  const { entries } = currentState()
  return {
    label: entries.label ?? (label && [label.text]),
    score: entries.score ?? (score && [score.text]),
  }
}
