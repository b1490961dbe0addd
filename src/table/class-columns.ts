// Finds the column that holds each class's scores.

import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { TableOptions } from '../options/types.js'
import { listed, loosely, quoted } from '../text.js'
import type { Header } from './column-finder.js'
import { type Column, ColumnFinder } from './column-finder.js'

const NAME_OF_SCORES = /prob|pred|score|logit|class|conf|^p[\W_]?$/

/** The prefixes and suffixes that turn every class into a column's name, as in `prob_cat`. */
function affixesOf(columns: readonly string[], classes: readonly string[]): [string, string][] {
  const names = new Set(columns.map(loosely))
  const [first, ...others] = classes.map(loosely)
  return [...names]
    .filter((name) => !name.startsWith('@'))
    .flatMap((name) =>
      Array.from(name, (_, at) => at)
        .filter((at) => name.startsWith(first, at))
        .map((at): [string, string] => [name.slice(0, at), name.slice(at + first.length)]),
    )
    .filter(([prefix, suffix]) => others.every((other) => names.has(prefix + other + suffix)))
}

function namedAfterClasses(dataset: Header, classes: string[], warn: (warning: string) => void) {
  const affixes = affixesOf(dataset.columns, classes)
  if (affixes.length === 0 || affixes.some((each) => each.join('') === '')) return classes
  if (affixes.length > 1) {
    throw invalidOption(
      `Several sets of columns are named after the classes, such as ${listed(affixes.map((each) => each.join(classes[0])))}. Give ${spell('score')} once for each class, in the order of ${spell('classes')}.`,
      'score',
      'classes',
    )
  }
  const names = classes.map((name) => affixes[0].join(name))
  if (!NAME_OF_SCORES.test(affixes[0].join('').replace('()', '')))
    warn(
      `The classes' scores were taken from ${listed(names)}. Give ${spell('score')} to choose others.`,
    )
  return names
}

/**
 * The longest class that is the last word of a column's name, ignoring a suffix such as `score`.
 */
export function classNamedBy(column: string, classes: readonly string[]): string | undefined {
  const name = loosely(column).replace(
    /[\])]$|(?<=.)[\W_](?:prob(?:a|ability)?|pred|score|logit)$/,
    '',
  )
  return classes
    .filter((each) => name.endsWith(loosely(each)))
    .filter((each) => !/[\p{L}\p{N}]$/u.test(name.slice(0, -loosely(each).length)))
    .sort((left, right) => right.length - left.length)[0]
}

/** Drops the prefix that a label column's name often has, so that `is_spam` gives `spam`. */
const subjectOf = (label: string) =>
  label.replace(/^(?:is|has|label|y|true|target)[\W_]+(?=.)/i, '')

/** Puts score columns in the order of their classes or labels, if they are named after them. */
export function inNamedOrder(
  columns: Column[],
  owners: readonly string[],
  option: 'classes' | 'multilabel',
  warn: (warning: string) => void,
): Column[] {
  const subjects = option === 'multilabel' ? owners.map(subjectOf) : owners
  if (new Set(subjects.map(loosely)).size < subjects.length) return columns
  // A position, as in `@2` or `probability[1]`, says nothing of a class.
  const named = columns.map(({ name, element }) =>
    element === undefined && !name.startsWith('@') ? classNamedBy(name, subjects) : undefined,
  )
  const wrong = named.findIndex((name, index) => name !== undefined && name !== subjects[index])
  if (wrong < 0) return columns
  const problem = `The column ${quoted(columns[wrong].name)} is named after ${quoted(String(named[wrong]))}, but is given in the place of ${quoted(owners[wrong])}.`
  // Numbers at the ends of names may count columns, and not classes.
  if (
    subjects.every((name) => /^\d+$/.test(name)) &&
    !subjects.every((name) => named.includes(name))
  ) {
    warn(`${problem} Check that ${spell('score')} is in the order of ${spell(option)}.`)
    return columns
  }
  if (!subjects.every((name) => named.includes(name)))
    throw invalidOption(
      `${problem} Give ${spell('score')} in the order of ${spell(option)}, or by position, as @3.`,
      'score',
      option,
    )
  warn(`${problem} The columns were paired by their names.`)
  return subjects.map((name) => columns[named.indexOf(name)])
}

/** The classes' score columns: those named after them, or `score` for each, or one of vectors. */
export function classColumns(
  dataset: Header,
  options: TableOptions,
  hasOwnLabels: boolean,
  warn: (warning: string) => void,
): Column[] {
  const finder = new ColumnFinder(dataset, options)
  const classes = (options.classes ?? []).map(String)
  const named = [options.score ?? []].flat()
  if (named.length === 0) {
    if (options.predicted !== undefined) return []
    const isBareMatrix =
      !hasOwnLabels && dataset.ownColumns.length === classes.length && dataset.columns[0] === '@1'
    const names = isBareMatrix ? dataset.ownColumns : namedAfterClasses(dataset, classes, warn)
    return names.map((name) => finder.find(name, 'classes'))
  }
  if (named.length === classes.length) {
    const columns = named.map((name) => finder.find(name, 'score'))
    return inNamedOrder(columns, classes, 'classes', warn)
  }
  if (named.length === 1 && classes.length > 0)
    return classes.map((_, index) => finder.find(`${named[0]}[${index}]`, 'score'))
  throw invalidOption(
    `Give ${spell('score')} once for each of ${spell('classes')}, in that order, or once for a column of vectors.`,
    'score',
    'classes',
  )
}
