import { gzipSync } from 'node:zlib'
import { compress } from 'snappyjs'
import { describe, expect, test, vi } from 'vitest'
import { crc32 } from '../../src/read/binary/crc32.js'
import { type Codec, loadExpander } from '../../src/read/codecs/load.js'
import { expected, made, mutated, seeded } from '../support/binary.js'

const DAMAGED = /The file is damaged/
const digits = (count: number) =>
  new TextEncoder().encode(Array.from({ length: count }, (_, index) => index ** 2 % 977).join())
const joined = (...parts: Uint8Array[]) => new Uint8Array(Buffer.concat(parts))

test('starting Zstandard fetches nothing, and leaves fetch as it was', async () => {
  const fetch = vi.spyOn(globalThis, 'fetch')
  await loadExpander('zstd', 'wasm')
  expect(globalThis.fetch).toBe(fetch)
  expect(fetch).not.toHaveBeenCalled()
  fetch.mockRestore()
})

describe.each(['wasm', 'js'] as const)('on the %s backend', (backend) => {
  const plain = digits(900)
  const own = { length: plain.length, crc: crc32(plain) }
  describe.each<[Codec, Uint8Array, typeof own]>([
    ['zstd', made('level-1.zst'), expected.compressed],
    ['zstd', made('level-19.zst'), expected.compressed],
    ['snappy', compress(plain), own],
    ['gzip', new Uint8Array(gzipSync(plain)), own],
  ])('%s', (codec, input, { length, crc }) => {
    test('fills the output', async () => {
      const expand = await loadExpander(codec, backend)
      expect(crc32(expand(input, length))).toBe(crc)
    })

    test('refuses data that is cut short, or is not of the stated length', async () => {
      const expand = await loadExpander(codec, backend)
      for (let cut = 1; cut < 60; cut++) {
        expect(() => expand(input.subarray(0, -cut), length)).toThrow(DAMAGED)
        expect(() => expand(input.subarray(0, cut - 1), length)).toThrow(DAMAGED)
      }
      expect(() => expand(input, length - 1)).toThrow(DAMAGED)
      expect(() => expand(input, length + 1)).toThrow(DAMAGED)
    })

    test('still works after damaged data', async () => {
      const [expand, random] = [await loadExpander(codec, backend), seeded(4)]
      for (let run = 0; run < 150; run++) {
        try {
          expand(mutated(input, random), length)
        } catch (error) {
          expect(error).toMatchObject({ code: 'MALFORMED_FILE' })
        }
      }
      expect(crc32(expand(input, length))).toBe(crc)
    })
  })

  test('Zstandard may have several frames', async () => {
    const [expand, { length, crc }] = [await loadExpander('zstd', backend), expected.compressed]
    const output = expand(joined(made('level-1.zst'), made('level-19.zst')), 2 * length)
    expect([output.subarray(0, length), output.subarray(length)].map(crc32)).toEqual([crc, crc])
  })

  test('Snappy reads a large page', async () => {
    const [expand, large] = [await loadExpander('snappy', backend), digits(1_200_000)]
    expect(crc32(expand(compress(large), large.length))).toBe(crc32(large))
  })
})

test('gzip may have several members, and each is checked', async () => {
  const random = seeded(1)
  const parts = [digits(50), new Uint8Array(200_000).map(() => random(256)), digits(0), digits(9)]
  const [members, plain] = [parts.map((part) => gzipSync(part)), joined(...parts)]
  const [expand, input] = [await loadExpander('gzip'), joined(...members)]
  expect(crc32(expand(input, plain.length))).toBe(crc32(plain))
  input[members[0].length - 8] ^= 1
  expect(() => expand(input, plain.length)).toThrow(DAMAGED)
})

test('a gzip member may end at any byte', async () => {
  const expand = await loadExpander('gzip')
  for (let length = 65_480; length < 65_540; length++) {
    const first = gzipSync(new Uint8Array(length), { level: 0 })
    expect(expand(joined(first, gzipSync(Uint8Array.of(7))), length + 1)[length]).toBe(7)
  }
})

const BLOCK = [0x22, 1, 2, 2, 0, 0x10, 9]
const CHUNK = [0, 0, 0, BLOCK.length, ...BLOCK]

test.each([
  ['a bare block', BLOCK, 1],
  ['one chunk', [0, 0, 0, 9, ...CHUNK], 1],
  ['several chunks in a block', [0, 0, 0, 18, ...CHUNK, ...CHUNK, 0, 0, 0, 9, ...CHUNK], 3],
])("Hadoop's LZ4 may be %s", async (_, input, count) => {
  const output = (await loadExpander('lz4Hadoop'))(Uint8Array.from(input), 9 * count)
  expect(output.join('')).toBe('121212129'.repeat(count))
})
