// The key of --on: one column or several, each of which may have another name in the labels.

import { KEY_SEPARATOR } from '../analyses/id-twins.js'
import type { Coded } from '../read/table.js'
import type { Column, ColumnFinder } from './column-finder.js'

type Side = 'scores' | 'labels'

/** The key's column names on one side, as far as the text alone can tell. */
export function keyNamesIn(on: string | undefined, side: Side): string[] {
  return (
    on?.split('+').map((part) => part.split('=').at(side === 'scores' ? 0 : -1) as string) ?? []
  )
}

/** A column's own name may hold `+` or `=`. */
export function keyColumn(finder: ColumnFinder, on: string, side: Side): Column {
  const parts = (finder.has(on) ? [on] : keyNamesIn(on, side)).map((name) =>
    finder.find(name, 'on'),
  )
  return parts.length === 1
    ? parts[0]
    : { ...parts[0], name: parts.map(({ name }) => name).join('+'), parts }
}

const asPart = (value: string) => (/[+"]/.test(value) ? JSON.stringify(value) : value)

/** Each row's values as one id, which is missing if any of them is. */
export function joinedIds(parts: Coded[], rows: number): Coded {
  const codes = new Int32Array(rows).map((_, row) => row)
  const values = Array.from(codes, (row) => {
    const own = parts.map(({ codes, values }) => values[codes[row]])
    return own.includes(null) ? null : (own as string[]).map(asPart).join(KEY_SEPARATOR)
  })
  return { codes, values }
}
