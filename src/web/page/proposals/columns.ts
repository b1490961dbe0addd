// What a table's first rows say about its columns. Where two columns compete, neither is proposed.

import { isMissing, parseDecimal } from '../../../input/decimal.js'
import { BinaryLabels, binaryKey } from '../../../input/labels.js'
import { classNamedBy } from '../../../table/class-columns.js'

export interface ColumnChoice {
  name: string
  /** Its name or, where that would be misread, its position. */
  text: string
  /** Above 0 for a column of vectors. */
  length: number
  /** Its first distinct values. */
  values: string[]
  isRecord?: boolean
}

/** One spelling of each class, without the missing values. */
export function classesIn(values: readonly string[]): string[] {
  const present = values.filter((value) => !isMissing(value))
  return [...new Map(present.map((value) => [binaryKey(value), value])).values()]
}

/** Such as 0 and 1, or no and yes, or just one of those. */
export function hasKnownPositive(classes: readonly string[]): boolean {
  const labels = new BinaryLabels(undefined, '')
  try {
    for (const each of classes) labels.see(each, () => '')
    return !!labels.positiveLabel()
  } catch {
    return false
  }
}

/** A rare label may show only its 0 in the first rows. */
export function possibleLabels(choices: readonly ColumnChoice[]): ColumnChoice[] {
  return choices.filter(({ values }) => {
    const classes = classesIn(values)
    return classes.length === 2 || hasKnownPositive(classes)
  })
}

/** Two other words, such as app and web, are as likely to be groups. */
export function likelyLabel(choices: readonly ColumnChoice[]): ColumnChoice | undefined {
  const [only, rival] = possibleLabels(choices)
  const classes = classesIn(only?.values ?? [])
  return !rival && classes.length === 2 && hasKnownPositive(classes) ? only : undefined
}

/** False for text, a record or a whole vector. A column whose values are not known gets the benefit. */
export function mayBeScore({ length, values, isRecord }: ColumnChoice): boolean {
  const present = classesIn(values).map(binaryKey)
  const isNumber = (value: string) => parseDecimal(value.replace(',', '.')) !== undefined
  return length === 0 && !isRecord && (present.length === 0 || present.some(isNumber))
}

export const isPositional = ({ name }: ColumnChoice) => /^@\d+$|\[\d+\]$/.test(name)

/** By each column's name or, for columns without names, by position. An unclear one is left empty. */
export function likelyClasses(
  scores: readonly ColumnChoice[],
  classes: readonly string[],
): string[] {
  if (scores.every(isPositional)) {
    // The order of scikit-learn's `classes_`.
    const sorted = classes.toSorted(
      (left, right) => Number(left) - Number(right) || (left < right ? -1 : 1),
    )
    return scores.map((_, index) => (classes.length === scores.length ? sorted[index] : ''))
  }
  const named = scores.map(({ name }) => classNamedBy(name, classes))
  // A class may be absent from the first rows. Its column then has the prefix of the others.
  const known = named.findIndex((each) => each !== undefined)
  const prefix = known < 0 ? '' : scores[known].name.slice(0, -String(named[known]).length)
  return scores.map(
    ({ name }, index) =>
      named[index] ?? (prefix && name.startsWith(prefix) ? name.slice(prefix.length) : ''),
  )
}
