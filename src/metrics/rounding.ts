// Comparisons with a limit. Weights such as 0.1 are not exact in binary, so a figure that is at a
// limit on paper can come out a few units in the last place to either side of it.

export const ROUNDING = 16 * Number.EPSILON

export function isBelow(value: number, limit: number): boolean {
  return value < limit * (limit > 0 ? 1 - ROUNDING : 1 + ROUNDING)
}

export function isAbove(value: number, limit: number): boolean {
  return value > limit * (limit > 0 ? 1 + ROUNDING : 1 - ROUNDING)
}

/** `whole` minus `part`, or 0 if they differ only as two sums of the same weights may. */
export function remainder(whole: number, part: number, drift = 0): number {
  return whole - part > (drift || 2 * Number.EPSILON) * whole ? whole - part : 0
}
