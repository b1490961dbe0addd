// Group names and ids, which are text: `NA` is a name, and `007` is not `7`.

import { RocsweepError } from '../errors.js'
import { grouped } from '../text.js'

/** A Map holds little more. */
const MAX_NAMES = 16_000_000

/** pandas turns whole numbers into floats when one is missing, so the id `7.0` is the id `7`. */
export function idKey(id: string): string {
  return id.endsWith('.0') && /^-?(?:0|[1-9]\d*)\.0$/.test(id) ? id.slice(0, -2) : id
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

  /** The same rows, under this dictionary's codes. `onNew` hears of each name's first row here. */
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
