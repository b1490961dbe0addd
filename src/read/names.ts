// How a name that the user gives is matched with one in a file.

import { loosely } from '../text.js'

/** The names that must stand in the file: `probability` for `probability[1]`, and none for `@2`. */
export function writtenNames(named: readonly string[]): string[] {
  return named.filter((name) => !/^@\d/.test(name)).map((name) => name.replace(/\[\d+\]$/, ''))
}

/** Tells whether a name in a file is one that the user gave, whole or as a vector. */
export function matcherOf(named: readonly string[]): (name: string) => boolean {
  const names = new Set([...named, ...writtenNames(named)].map(loosely))
  return (name) => names.has(loosely(name))
}

/** Each element on the way to a field: `a` and 0, then `a[0].b` and 2, for `a[0].b[2].c`. */
export function elementsIn(name: string): [list: string, element: number][] {
  return Array.from(name.matchAll(/\[(\d+)\]/g), (found) => [name.slice(0, found.index), +found[1]])
}

/**
 * The named fields that lie inside lists, which are too many to offer unasked. `inside` gives a
 * list's element and that element's own fields, under their full names.
 */
export function fieldsInLists<Field extends { name: string }>(
  named: readonly string[],
  outer: readonly Field[],
  inside: (list: Field, element: number) => Field[],
): Field[] {
  const among = (fields: readonly Field[], wanted: string) =>
    fields.find(({ name }) => name === wanted) ??
    fields.find(({ name }) => loosely(name) === loosely(wanted))
  const found = new Map<string, Field>()
  for (const name of writtenNames(named).filter((each) => elementsIn(each).length > 0)) {
    let offered = outer
    for (const [listName, element] of elementsIn(name)) {
      const list = among(offered, listName)
      offered = list ? inside(list, element) : []
    }
    const field = among(offered, name)
    if (field) found.set(field.name, field)
  }
  return [...found.values()]
}
