// The fields of nested objects, which are named by their keys with full stops between.

import { MAX_COLUMNS } from '../limits.js'
import { matcherOf } from '../names.js'
import { cellOf } from './parse.js'

/** The keys that lead to a value. */
export type Path = string[]

/** A needed column, with its keys. */
export interface Field {
  index: number
  path: Path
}

/** Collects each name with its path. A path of one key is a column, and a longer one a field. */
export class Paths extends Map<string, Path> {
  private readonly isNamed: (name: string) => boolean

  constructor(named: readonly string[]) {
    super()
    this.isNamed = matcherOf(named)
  }

  /** Notes the keys in `value`, at any depth. Of two paths with one name, the shorter wins. */
  add(value: unknown, parent: Path = []): this {
    if (!(value instanceof Map)) return this
    const prefix = parent.map((key) => `${key}.`).join('')
    for (const [key, inner] of value) {
      const name = prefix + key
      const isShorter = parent.length + 1 < (this.get(name)?.length ?? Infinity)
      // An object that is keyed by ids has fields without end, and must not stop a run.
      const hasRoom = this.size < MAX_COLUMNS || parent.length === 0
      if (isShorter && (hasRoom || this.isNamed(name))) this.set(name, [...parent, key])
      if (inner instanceof Map) this.add(inner, [...parent, key])
    }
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
    if (value instanceof Map) value = value.get(key)
    else if (Array.isArray(value) && value !== record) return null
    else value = Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : null
  }
  return cellOf(value)
}
