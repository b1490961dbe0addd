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
