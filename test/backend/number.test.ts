import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { lazyScanner } from '../../src/backend/choose-scanner.js'
import { loadDelimited } from '../../src/read/delimited/batch.js'

const SYNTAX = { delimiter: 0x2c, point: 0x2e, backslashEscapes: false }
const sample = (arbitrary, numRuns = 20_000) => fc.sample(arbitrary, { seed: 1, numRuns })
const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength, size: 'max' })
const anyDouble = fc
  .bigInt(0n, 0x7fefffffffffffffn)
  .map((bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0])
const probability = fc
  .noBias(fc.integer({ min: 1, max: 2 ** 31 }))
  .map((whole) => Math.sin(whole) ** 2)

/** Exactly halfway between two neighbouring doubles, and a hair to each side. */
function aroundHalfway([mantissa, shift]) {
  const whole = (2n * mantissa + 1n) * 5n ** BigInt(shift)
  return [-1n, 0n, 1n].map((nudge) => `${whole + nudge}e-${shift}`)
}

/** The decimals of `places` places on either side of halfway from `value` to the next double. */
function nearHalfway(value, places) {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0]
  const mantissa = BigInt.asUintN(52, bits) + 2n ** 52n
  const below = ((2n * mantissa + 1n) * 10n ** BigInt(places)) >> (1076n - (bits >> 52n))
  return [below, below + 1n].map((whole) =>
    String(whole)
      .padStart(places + 1, '0')
      .replace(/^./, '$&.'),
  )
}

const SPELLINGS = {
  'shortest digits': sample(probability).flatMap((value) => [
    String(value),
    String(-9 * value),
    String(value / 1000),
  ]),
  'any double': sample(anyDouble).flatMap((value) => [
    String(value),
    value.toExponential(18),
    value.toExponential(30),
  ]),
  'one digit, the point and up to 34 more': sample(
    fc.tuple(fc.constantFrom('0', '-0', '1', '9', '0.000', '0.0000000000000'), digits(0, 34)),
  ).map(([start, rest]) => (start.includes('.') ? start + rest : `${start}.${rest}`)),
  'long digits with exponents': sample(
    fc.tuple(digits(1, 25), digits(0, 25), fc.integer({ min: -360, max: 330 })),
  ).map(([whole, fraction, exponent]) => `${whole}.${fraction}E${exponent}`),
  halfway: sample(fc.tuple(fc.bigInt(2n ** 52n, 2n ** 53n - 1n), fc.nat(12)), 5000).flatMap(
    aroundHalfway,
  ),
  'near halfway, with one digit before the point': sample(
    fc.tuple(probability, fc.nat(12), fc.integer({ min: 17, max: 30 })),
    5000,
  ).flatMap(([value, zeros, places]) => nearHalfway((9 * value) / 10 ** zeros, places)),
  edges:
    '0 7 -3 -0 -0.0 +.5 5. 1e23 9007199254740993 4.9e-324 2.4703282292062327e-324 2.2250738585072011e-308 1.7976931348623157e308 1.7976931348623159e308 1e-99999 0e99999 0.99999999999999999999 9.9999999999999999999'.split(
      ' ',
    ),
}

describe.each(['wasm', 'js'])('the %s scanner', (backend) => {
  const scanner = lazyScanner(backend)()
  const load = (texts, syntax = SYNTAX) => {
    const text = new TextEncoder().encode(texts.map((spelling) => `x|${spelling}\n`).join(''))
    return loadDelimited(
      { format: 'delimited', text, syntax: { ...syntax, delimiter: 0x7c }, columns: 2 },
      scanner,
    )
  }

  test.each(Object.entries(SPELLINGS))('equals Number() bit for bit: %s', (_, texts) => {
    const numbers = load(texts).numbers({ index: 1 })
    expect(numbers.length).toBe(texts.length)
    expect(texts.filter((text, row) => !Object.is(numbers[row], Number(text)))).toEqual([])
  })

  test('decides nearly all usual scores itself', () => {
    const texts = SPELLINGS['shortest digits']
    load(texts)
    expect(scanner.readNumbers(1).undecided.length).toBeLessThan(texts.length / 1000)
  })

  test('reads infinities, missing values, percentages and decimal commas', () => {
    const texts = ['INF', '-Infinity', '', 'n/a', 'None', '7.1%', ' "0.5" ']
    expect([...load(texts).numbers({ index: 1 })]).toEqual([
      Infinity,
      -Infinity,
      NaN,
      NaN,
      NaN,
      0.071,
      0.5,
    ])
    expect([...load(['0,25', '-1,5e2'], { ...SYNTAX, point: 0x2c }).numbers({ index: 1 })]).toEqual(
      [0.25, -150],
    )
  })

  test.each([
    '0x10',
    '1e',
    'e5',
    '-',
    '1.2.3',
    '1_000',
    '0.5x',
    '--1',
    '1 2',
    '0.1234567:9',
    '10.12345678/',
    '%',
  ])('refuses %s', (text) => {
    expect(() => load([text]).numbers({ index: 1 })).toThrow('is not a number')
  })
})
