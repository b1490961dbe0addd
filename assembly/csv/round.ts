// Rounds digits × 10^power to the nearest float64, after Eisel and Lemire ("Number Parsing at a
// Gigabyte per Second", 2021). One multiplication gives the leading 64 bits, a little too low. That
// decides the rounding unless they fall just short of halfway between two floats.

import { get } from '../memory'
import { multiplyHigh } from '../multiply'
import { MAX_POWER, MIN_POWER, POWERS } from './layout'

/** A NaN's bits. The caller hands these fields to `Number`. */
export const UNDECIDED: u64 = 0x7ff8 << 48

/** How far the product may fall short: with all the digits, and with only the first 19. */
export const WHOLE_MARGIN: u64 = 2
export const CUT_MARGIN: u64 = 20

/** The bits of the nearest float64, or UNDECIDED. */
export function round(digits: u64, power: i32, margin: u64): u64 {
  if (digits === 0) return 0
  if (<u32>(power - MIN_POWER) > <u32>(MAX_POWER - MIN_POWER)) return UNDECIDED
  const zeros = clz(digits)
  const product = inline.always(multiplyHigh(digits << zeros, get<u64>(POWERS, power - MIN_POWER)))

  const spareBits = 10 + (product >> 63)
  const half = (<u64>1) << (spareBits - 1)
  const spare = product & (2 * half - 1)
  if (half - spare < margin) return UNDECIDED

  // 217706 / 2^16 is log2(10), near enough for every power in the table.
  const exponent = 1075 + ((217706 * power) >> 16) + <i32>spareBits - <i32>zeros
  const isNormal = <u32>exponent < 2045
  if (!isNormal) return UNDECIDED
  // The mantissa's leading bit adds the last 1 to the exponent, and so does a carry out of it.
  return ((<u64>exponent) << 52) + ((product >> spareBits) + <u64>(spare > half))
}
