// The shortest decimal that reads back as a given float64, and of those the closest, after Giulietti
// ("The Schubfach way to render doubles", 2020). The float is scaled by a power of ten so that the
// numbers which round to it span at least 1 and less than 10. That interval then holds at most one
// multiple of ten, and otherwise one of the two integers next to the float.

import { get } from '../memory'
import { multiplyHigh } from '../multiply'
import { MIN_POWER, POWERS } from './layout'

/** The power of ten by which the last result of `shortestDigits` is to be multiplied. */
export let decimalExponent: i32 = 0

/** An inexact number is made odd, so that it compares with even numbers as its true value does. */
function roundToOdd(whole: u64, fraction: u64): u64 {
  return whole | u64(fraction > 1)
}

/** At most 17 digits, which may end in zeros. `bits` are those of a positive, finite float. */
export function shortestDigits(bits: u64): u64 {
  const field = <i32>(bits >> 52)
  const stored = bits & (((<u64>1) << 52) - 1)
  const significand = stored | (u64(field > 0) << 52)
  const exponent = max(field, 1) - 1075
  // Below a power of two, floats lie half as far apart.
  const isUneven = stored === 0 && field > 1

  // In fixed point, these are log10(2), log10(4/3) and log2(10).
  const power = (exponent * 1262611 - (isUneven ? 524031 : 0)) >> 22
  const shift = <u64>(exponent + ((-power * 1741647) >> 19) + 1)
  const high = get<u64>(POWERS, 2 * (-power - MIN_POWER))
  const low = get<u64>(POWERS, 2 * (-power - MIN_POWER) + 1)
  decimalExponent = power

  // The scaled float, in quarters: a whole word, and two words of fraction.
  const factor = significand << (shift + 2)
  const tail = low * factor
  const carried = inline.always(multiplyHigh(low, factor))
  const fraction = high * factor + carried
  const whole = inline.always(multiplyHigh(high, factor)) + u64(fraction < carried)
  const scaled = inline.always(roundToOdd(whole, fraction))

  // The interval's ends lie half a float away, which is the power of ten, shifted.
  const up = shift + 1
  const upFraction = ((high << up) | (low >> (64 - up))) + u64(tail + (low << up) < tail)
  const upperFraction = fraction + upFraction
  const upperWhole = whole + (high >> (64 - up)) + u64(upperFraction < fraction)
  const down = up - u64(isUneven)
  const downFraction = ((high << down) | (low >> (64 - down))) + u64(tail < low << down)
  const lowerWhole = whole - (high >> (64 - down)) - u64(fraction < downFraction)
  // The ends themselves round to the float only if it is even.
  const odd = significand & 1
  const upper = inline.always(roundToOdd(upperWhole, upperFraction)) - odd
  const lower = inline.always(roundToOdd(lowerWhole, fraction - downFraction)) + odd

  // No branches here: which case holds cannot be predicted.
  const below = scaled >> 2
  const tens = (below / 10) * 10
  const hasTenBelow = lower <= 4 * tens
  const hasTenAbove = 4 * tens + 40 <= upper
  const isNearerAbove = (scaled & 3) + (below & 1) > 2
  const goesUp = u64(4 * below + 4 <= upper) & (u64(lower > 4 * below) | u64(isNearerAbove))
  const hasTen = u64(hasTenBelow) | u64(hasTenAbove)
  return hasTen * (tens + 10 * u64(hasTenAbove)) + (1 - hasTen) * (below + goesUp)
}
