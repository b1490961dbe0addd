// The shortest decimal that reads back as a given float64, and of those the closest, after
// Giulietti ("The Schubfach way to render doubles", 2020). The float is scaled by a power of ten so
// that the numbers which round to it span at least 1 and less than 10. That interval then holds at
// most one multiple of ten, and otherwise one of the two integers next to the float.

import { get } from '../memory'
import { multiplyHigh } from '../multiply'
import { MIN_POWER, POWERS } from './layout'

/** The power of ten by which the last result of `shortestDigits` is to be multiplied. */
export let decimalExponent: i32 = 0

const LEADING_BIT: u64 = 1 << 52
/** `estimateDigits` counts fractions in 2^-60, and errs by less than MARGIN. */
const ONE: u64 = 1 << 60
const MARGIN: u64 = 1 << 30
const UNDECIDED: u64 = 0

/** floor(log10(2^exponent)), or that of three quarters of it. */
function powerOfTen(exponent: i32, isThreeQuarters: bool): i32 {
  return (exponent * 1262611 - (isThreeQuarters ? 524031 : 0)) >> 22
}

/** floor(log2(10^power)) */
function powerOfTwo(power: i32): i32 {
  return (power * 1741647) >> 19
}

function highWord(power: i32): u64 {
  return get<u64>(POWERS, 2 * (power - MIN_POWER))
}

function lowWord(power: i32): u64 {
  return get<u64>(POWERS, 2 * (power - MIN_POWER) + 1)
}

/** An inexact product is made odd, so that it compares with even numbers as its true value does. */
function scaleToOdd(factor: u64, power: i32): u64 {
  const carried = multiplyHigh(lowWord(power), factor)
  const fraction = highWord(power) * factor + carried
  return (multiplyHigh(highWord(power), factor) + u64(fraction < carried)) | u64(fraction > 1)
}

/** `isUneven` is for a power of two, below which floats lie half as far apart. */
function exactDigits(significand: u64, exponent: i32, isUneven: bool): u64 {
  decimalExponent = powerOfTen(exponent, isUneven)
  const power = -decimalExponent
  const shift = <u64>(exponent + powerOfTwo(power) + 1)
  // All in quarters. The interval's ends round to the float only if it is even.
  const odd = significand & 1
  const scaled = scaleToOdd((4 * significand) << shift, power)
  const lower = scaleToOdd((4 * significand - 2 + u64(isUneven)) << shift, power) + odd
  const upper = scaleToOdd((4 * significand + 2) << shift, power) - odd

  const below = scaled >> 2
  const tens = (below / 10) * 10
  if (lower <= 4 * tens) return tens
  if (4 * (tens + 10) <= upper) return tens + 10
  if (lower > 4 * below) return below + 1
  if (4 * (below + 1) > upper) return below
  // The nearer, or else the even one.
  return below + u64((scaled & 3) + (below & 1) > 2)
}

function isNear(left: u64, right: u64): bool {
  return left - right + MARGIN < 2 * MARGIN
}

/** A quicker `exactDigits`, from one approximate product. A close call is UNDECIDED. */
function estimateDigits(significand: u64, exponent: i32): u64 {
  decimalExponent = powerOfTen(exponent, false)
  const power = -decimalExponent - 1
  const shift = <u64>(exponent + powerOfTwo(power) + 5)
  const factor = significand << shift
  const high = highWord(power)
  const top = inline.always(multiplyHigh(high, factor))
  const rest = ((high * factor) >> 8) + (((lowWord(power) >> 32) * (factor >> 32)) >> 8)
  const sum = ((top & 15) << 56) + rest
  const tens = (top >> 4) + (sum >> 60)
  const fraction = sum & (ONE - 1)
  const radius = high >> (9 - shift)

  const tenths = 10 * fraction
  if (isNear(fraction, radius) || isNear(fraction + radius, ONE)) return UNDECIDED
  if (isNear(tenths & (ONE - 1), ONE / 2)) return UNDECIDED
  // `select` does not branch, and which case holds cannot be predicted.
  const nearest = select<u64>(0, (tenths + ONE / 2) >> 60, fraction < radius)
  return 10 * tens + select<u64>(10, nearest, fraction + radius > ONE)
}

/** At most 17 digits, which may end in zeros. `bits` are those of a positive, finite float. */
export function shortestDigits(bits: u64): u64 {
  const field = <i32>(bits >> 52)
  const stored = bits & (LEADING_BIT - 1)
  if (field === 0) return exactDigits(stored, -1074, false)
  if (stored === 0) return exactDigits(LEADING_BIT, field - 1075, field > 1)
  const digits = inline.always(estimateDigits(LEADING_BIT | stored, field - 1075))
  return digits === UNDECIDED ? exactDigits(LEADING_BIT | stored, field - 1075, false) : digits
}
