// The array API in other people's pages.
import { once } from 'node:events'
import { cpSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import { build } from 'vite'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { evaluate } from '../src/js.js'
import { inBrowser } from './support/browser.js'
import { workspace } from './support/cli.js'

const { folder, write } = workspace()
const ANSWER = 'backend() + " " + rocAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])'
const ROWS = [
  [0, 0, 1, 1, 0, 1],
  [0.1, 0.4, 0.35, 0.8, 0.2, 0.3],
]
const importing = (from) => `import { backend, rocAuc } from '${from}'\n`
const pageFor = (script) => `<!doctype html><script type="module" src="${script}"></script>`

const server = createServer(({ url }, response) => {
  const [path, query] = url.split('?')
  response.setHeader('Content-Type', path.endsWith('.js') ? 'text/javascript' : 'text/html')
  if (query === 'strict') response.setHeader('Content-Security-Policy', "script-src 'self'")
  response.end(path === '/favicon.ico' ? '' : readFileSync(join(folder, path)))
})

beforeAll(async () => {
  for (const path of ['dist', 'package.json'])
    cpSync(path, join(folder, 'node_modules/rocsweep', path), { recursive: true })
  const direct = importing('/node_modules/rocsweep/dist/index.js')
  write('app.js', `${importing('rocsweep')}document.title = ${ANSWER}`)
  write('module.js', `${direct}document.title = ${ANSWER}`)
  write('thread.js', `${direct}postMessage(${ANSWER})`)
  write(
    'worker.js',
    `new Worker('thread.js', { type: 'module' }).onmessage = ({ data }) => { document.title = data }`,
  )
  for (const name of ['module', 'worker', 'esbuild']) write(`${name}.html`, pageFor(`${name}.js`))
  write('index.html', pageFor('./app.js'))
  buildSync({
    entryPoints: [join(folder, 'app.js')],
    bundle: true,
    outfile: join(folder, 'esbuild.js'),
  })
  await build({ root: folder, base: './', configFile: false, logLevel: 'error' })
  await once(server.listen(0, '127.0.0.1'), 'listening')
})
afterAll(() => server.close())

test.each([
  ['rocsweep', 23_000],
  ['rocsweep/js', 11_000],
])('rocAuc alone from %s is under %d bytes gzipped', async (entry, limit) => {
  const path = write('one.js', `import { rocAuc } from '${entry}'\nglobalThis.rocAuc = rocAuc`)
  const [byEsbuild] = buildSync({
    entryPoints: [path],
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles
  const byVite = await build({
    root: folder,
    configFile: false,
    logLevel: 'error',
    build: { write: false, rollupOptions: { input: path } },
  })
  for (const code of [byEsbuild.text, byVite.output[0].code]) {
    expect(code).toContain('POSITIVE_REQUIRED')
    expect(gzipSync(code).length).toBeLessThan(limit)
  }
})

test('the bundled normal distribution works, and its licence is carried', () => {
  const path = write(
    'interval.js',
    `import { evaluate } from 'rocsweep/js'
    globalThis.result = evaluate(${JSON.stringify(ROWS).slice(1, -1)}, { ci: 'delong' })`,
  )
  const [{ text }] = buildSync({ entryPoints: [path], bundle: true, write: false }).outputFiles
  const page = { performance }
  runInNewContext(text, page, { contextCodeGeneration: { strings: false } })
  expect(JSON.stringify(page.result)).toBe(JSON.stringify(evaluate(...ROWS, { ci: 'delong' })))
  expect(text).toContain('NOTICES.txt')
  expect(readFileSync('dist/NOTICES.txt', 'utf8')).toContain('@stdlib/math-base-special-erfcinv')
})

test('the loader starts the kernels without a TextDecoder, and with Object frozen', () => {
  for (const entry of ['rocsweep', './node_modules/rocsweep/dist/index.js']) {
    const path = write('bare.js', `${importing(entry)}globalThis.answer = ${ANSWER}`)
    const [{ text }] = buildSync({ entryPoints: [path], bundle: true, write: false }).outputFiles
    const page = { performance }
    runInNewContext(`'use strict'; Object.freeze(Object); ${text}`, page)
    expect(page.answer).toBe('wasm 0.75')
  }
})

test.each(['dist/NOTICES.txt', 'dist/BROWSER-NOTICES.txt', 'python/rocsweep/_engine/NOTICES.txt'])(
  "%s has the loader's licence",
  (path) => {
    expect(readFileSync(path, 'utf8')).toMatch(
      /@assemblyscript\/loader \(Apache-2.0\)\s+Apache License/,
    )
  },
)

inBrowser('the library in a page', (browser) => {
  test.each([
    ['from a module script', 'module.html', 'wasm'],
    ['in a Web Worker', 'worker.html', 'wasm'],
    ['bundled by esbuild', 'esbuild.html', 'wasm'],
    ['bundled by Vite', 'dist/index.html', 'wasm'],
    ['under a policy that forbids WebAssembly', 'module.html?strict', 'js'],
  ])('works %s', async (_, path, backend) => {
    const page = await browser().newPage()
    await page.goto(`http://127.0.0.1:${server.address().port}/${path}`)
    await expect.poll(() => page.title(), { timeout: 30_000 }).toBe(`${backend} 0.75`)
    await page.close()
  })
})
