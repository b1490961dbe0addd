import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MAX_ROWS } from '../../src/backend/backend.js'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { walkGroups } from '../../src/engine/groups.js'
import { keyCuts, keysOfNames, keysOfNumbers, nameAt } from '../../src/engine/keys.js'
import { scratchSpace } from '../../src/engine/space.js'
import { Workspace } from '../../src/engine/workspace.js'

const keysOf = (names: (string | null)[]) =>
  keysOfNames([...names.keys()], names, new Float64Array(names.length))

const textOf = (unit: fc.Arbitrary<number>, maxLength: number) =>
  fc.array(unit, { maxLength, size: 'max' }).map((units) => String.fromCharCode(...units))

const near = (...centres: bigint[]) =>
  fc
    .tuple(fc.constantFrom(...centres), fc.bigInt(-3n, 3n), fc.constantFrom(1n, -1n))
    .map(([centre, step, sign]) => String(sign * (centre + step)))

const NAMES: Record<string, fc.Arbitrary<string | null>> = {
  'integers near the powers of two': near(
    0n,
    2n ** 31n,
    2n ** 32n,
    2n ** 53n,
    2n ** 64n,
    10n ** 16n,
  ),
  'any safe integers': fc.maxSafeInteger().map(String),
  'numbers in other spellings': fc.constantFrom(
    '0',
    '-0',
    '00',
    '7',
    '07',
    '+7',
    '7.0',
    '7 ',
    '7\n',
    '1e3',
    'NaN',
    '-',
  ),
  'empty and missing names': fc.constantFrom('', null, 'null', ' ', '\0', '0'),
  'texts with NUL': textOf(fc.constantFrom(0, 97), 9),
  'Latin texts around seven characters': textOf(fc.integer({ min: 1, max: 255 }), 9),
  'other scripts': fc.string({ unit: 'grapheme', maxLength: 9 }),
  'lone surrogates': textOf(fc.constantFrom(0xd800, 0xdbff, 0xdc00, 0xdfff, 0xfffd, 0x100, 97), 9),
  'long texts': fc
    .tuple(fc.constantFrom(4095, 4096, 200_000), textOf(fc.nat(0xffff), 3))
    .map(([length, end]) => 'é'.repeat(length) + end),
}

test.each(Object.entries(NAMES))(
  'a key gives its name back, and only equal names share one: %s',
  (_, name) => {
    const property = fc.property(fc.array(name, { minLength: 1 }), (names) => {
      const keys = keysOf(names)
      expect(names.filter((name, row) => nameAt(keys, row) !== name)).toEqual([])
      expect(new Set(keys.keys).size).toBe(new Set(names).size)
      expect(keys.keys.every((key) => key > 0 && key < Infinity)).toBe(true)
      // Two batches must agree, whatever else each holds.
      expect(names.map((name) => keysOf([name]).keys[0])).toEqual([...keys.keys])
    })
    fc.assert(property, { seed: 1, numRuns: 60 })
  },
)

test('a number has the key of its text, and NaN that of a missing name', () => {
  const edges = [0, -0, NaN, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53 - 1, 1 - 2 ** 53]
  const numbers = [...edges, ...fc.sample(fc.maxSafeInteger(), { seed: 1, numRuns: 500 })]
  expect(keysOfNumbers(numbers, new Float64Array(numbers.length))).toEqual(
    keysOf(numbers.map((number) => (Number.isNaN(number) ? null : String(number)))),
  )
})

describe.each(['wasm', 'js'] as const)('on %s, texts that share a hash stay apart', (backend) => {
  const NAMES = ['the first long name', 'the other long name', 'the first long name, and more']

  test.each([
    ['in a loaded range', 600],
    ['in a tie too large to load', MAX_ROWS + 6002],
  ])('%s', (_, rows) => {
    const codes = new Int32Array(rows).map((_, row) => [0, 0, 0, 1, 1, 2][row % 6])
    const classes = new Uint8Array(rows).map((_, row) => +(row % 5 === 0))
    const { keys, texts } = keysOfNames(codes, NAMES, new Float64Array(rows))
    keys.fill(keys[0])
    const engine = { backend: startStudyBackend(backend), space: scratchSpace() }
    const workspace = new Workspace(engine, {
      rows: { fields: ['keys'], riders: 1, cuts: keyCuts(4) },
    })
    workspace.add('rows', { classes, keys, texts, riders: [Float64Array.from(codes)] })

    const found = []
    for (const groups of walkGroups(workspace, workspace.finish().rows, { start: 0, end: 4 })) {
      for (let group = 0; groups && group < groups.count; group++) {
        const { names, negatives, positives, members } = groups
        const rowsByCode = [0, 0, 0]
        for (const { riders = [] } of groups.slices()) {
          for (const [row, code] of riders[0].entries())
            if (!members || members[row] === group) rowsByCode[code]++
        }
        found.push([nameAt(names, group), negatives[group], positives[group], rowsByCode])
      }
    }
    workspace.release()

    const expected = NAMES.map((name, code) => {
      const own = classes.filter((_, row) => codes[row] === code)
      const positives = own.filter(Boolean).length
      return [name, own.length - positives, positives, [0, 0, 0].with(code, own.length)]
    })
    expect(found.sort()).toEqual(expected.sort())
  })
})
