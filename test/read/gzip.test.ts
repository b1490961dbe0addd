import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { inBrowser } from '../support/browser.js'
import { readColumns } from '../support/tables.js'

const first = gzipSync('label,score\n0,0.25\n')
const second = gzipSync('1,0.75\n')
const BLOCK_BYTES = 1 << 15

test.each([1, 512, BLOCK_BYTES - first.length, BLOCK_BYTES - first.length - 1, 100_000])(
  '%d zeros may follow each member',
  async (count) => {
    const zeros = Buffer.alloc(count)
    const { scores } = await readColumns(Buffer.concat([first, zeros, second, zeros]))
    expect(scores).toEqual([0.25, 0.75])
  },
)

test('reads zero-between.csv.gz to its end', async () => {
  const bytes = readFileSync(new URL('../fixtures/faults/zero-between.csv.gz', import.meta.url))
  expect((await readColumns(bytes)).scores).toHaveLength(94)
})

test.each([second.subarray(0, -1), second.subarray(1)])(
  'what follows zeros must be a whole member, case %#',
  async (rest) => {
    const { error } = await readColumns(Buffer.concat([first, Buffer.alloc(9), rest]))
    expect(error).toContain('damaged or cut short')
  },
)

inBrowser('gzip in a browser', (browser) => {
  test('a cut file, and a second member, get our own messages', async () => {
    const { outputFiles } = await build({
      entryPoints: ['src/read/gzip.ts'],
      bundle: true,
      write: false,
      globalName: 'gzip',
    })
    const page = await browser().newPage()
    await page.addScriptTag({ content: outputFiles[0].text })
    const read = (bytes: Uint8Array) =>
      page.evaluate(`(async () => {
        const rest = [${bytes.join()}]
        const read = async (into) => rest.splice(0, into.length).map((byte, at) => into[at] = byte).length
        const source = gzip.inflate({ name: 'a.gz', read }, 'gzip')
        let total = 0
        for (let count; (count = await source.read(new Uint8Array(8))); ) total += count
        return total
      })().catch((error) => error.message)`)
    expect(await read(first)).toBe(19)
    expect(await read(first.subarray(0, -3))).toMatch(/damaged or cut short\. Copy/)
    expect(await read(Buffer.concat([first, Buffer.alloc(9), second]))).toContain('more follows')
  })
})
