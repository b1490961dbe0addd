// The fields of nested objects, which are named by their keys with full stops between.

import { loosely } from '../../text.js'
import { MAX_COLUMNS } from '../limits.js'
import { elementsIn, matcherOf, writtenNames } from '../names.js'
import { cellOf } from './parse.js'

/** The keys, and the places in arrays, that lead to a value. */
type Path = (string | number)[]

/** A needed column, with its keys. */
export interface Field {
  index: number
  path: Path
}

/** Collects each name with its path. A path of one key is a column, and a longer one a field. */
export class Paths extends Map<string, Path> {
  private readonly isNamed: (name: string) => boolean

  /** An array is entered only at the elements that the user named. */
  private readonly elements: [list: string, element: number][]

  constructor(named: readonly string[]) {
    super()
    this.isNamed = matcherOf(named)
    this.elements = writtenNames(named).map(loosely).flatMap(elementsIn)
  }

  /** Notes the keys in `value`, at any depth. Of two paths with one name, the shorter wins. */
  add(value: unknown, parent: Path = [], outer = parent.join('.')): this {
    const note = (name: string, step: string | number, inner: unknown) => {
      const isShorter = parent.length + 1 < (this.get(name)?.length ?? Infinity)
      // An object keyed by ids has any number of fields, so drop the excess rather than fail.
      const hasRoom = this.size < MAX_COLUMNS || parent.length === 0
      if (isShorter && (hasRoom || this.isNamed(name))) this.set(name, [...parent, step])
      if (typeof inner === 'object') this.add(inner, [...parent, step], name)
    }
    if (value instanceof Map)
      for (const [key, inner] of value)
        note(parent.length > 0 ? `${outer}.${key}` : key, key, inner)
    else if (Array.isArray(value) && parent.length > 0)
      for (const [list, element] of this.elements)
        if (element < value.length && list === loosely(outer))
          note(`${outer}[${element}]`, element, value[element])
    return this
  }

  names(kind: 'columns' | 'fields'): string[] {
    return [...this]
      .filter(([, path]) => path.length > 1 === (kind === 'fields'))
      .map(([name]) => name)
  }
}

/** Null where any key on the way is absent. Objects may come from either parser. */
export function cellAt(record: unknown, path: Path): unknown {
  let value = record
  for (const key of path) {
    if (typeof value !== 'object' || value === null) return null
    if (Array.isArray(value) !== (typeof key === 'number')) return null
    if (value instanceof Map) value = value.get(key)
    else value = Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : null
  }
  return cellOf(value)
}
