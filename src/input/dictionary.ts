// Group names and ids, which are text: `NA` is a name, and `007` is not `7`.

import { RocsweepError } from '../errors.js'
import { grouped } from '../text.js'

/** A Map in V8 holds little more than this. */
const MAX_NAMES = 16_000_000

/** As pandas, R and Java write a whole number that they hold as a float. */
const WHOLE_AS_FLOAT =
  /^-?(?:(?:0|[1-9]\d*)\.0|[1-9](?:\.\d+)?e\+\d\d|[1-9]\.\d+E\d\d?|[1-9](?:\.\d+)?E\+0\d)$/

/**
 * `7.0` is `7`, and `1e+05` is `100000`. Codes and versions stay apart: `7.10`, `7.00` and `12e3`.
 */
export function plainName(name: string): string {
  if (!WHOLE_AS_FLOAT.test(name)) return name
  if (name.endsWith('.0')) return name.slice(0, -2)
  return Number.isSafeInteger(+name) ? String(+name) : name
}

/** `plainName` for each name, where `point` is the decimal mark. */
export function plainNames(names: readonly (string | null)[], point = '.'): (string | null)[] {
  return names.map((name) => {
    const dotted = point === '.' ? name : name?.replace(point, '.')
    return dotted && plainName(dotted) !== dotted ? plainName(dotted) : name
  })
}

/** Numbers names in the order of their first appearance. */
export class Dictionary {
  readonly names: (string | null)[] = []
  private readonly codes = new Map<string | null, number>()

  codeOf(name: string | null): number {
    let code = this.codes.get(name)
    if (code !== undefined) return code
    if (this.names.length === MAX_NAMES) {
      throw new RocsweepError(
        'LIMIT_EXCEEDED',
        `A column of groups or ids may have at most ${grouped(MAX_NAMES)} different values.`,
      )
    }
    code = this.names.push(name) - 1
    this.codes.set(name, code)
    return code
  }

  /**
   * The same rows, under this dictionary's codes. `onNew` is called at each new name's first row.
   */
  recode(
    codes: ArrayLike<number>,
    names: readonly (string | null)[],
    onNew?: (name: string | null, row: number) => void,
  ): Int32Array {
    const known = new Int32Array(names.length).fill(-1)
    const recoded = new Int32Array(codes.length)
    for (let row = 0; row < recoded.length; row++) {
      const own = codes[row]
      if (known[own] < 0) {
        if (onNew && !this.codes.has(names[own])) onNew(names[own], row)
        known[own] = this.codeOf(names[own])
      }
      recoded[row] = known[own]
    }
    return recoded
  }
}
