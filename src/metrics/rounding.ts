// Comparisons with a limit. Weights such as 0.1 are not exact in binary, so a figure that is at a
// limit on paper can come out a few units in the last place to either side of it.

export const ROUNDING = 16 * Number.EPSILON

export function isBelow(value: number, limit: number): boolean {
  return value < limit * (limit > 0 ? 1 - ROUNDING : 1 + ROUNDING)
}

export function isAbove(value: number, limit: number): boolean {
  return value > limit * (limit > 0 ? 1 + ROUNDING : 1 - ROUNDING)
}
