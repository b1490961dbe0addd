// rocsweep/browser as a user's page has it: bundled by esbuild, and served with no special headers.

import { mkdirSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import type * as Entry from '../../src/browser.js'
import { diskIn } from '../../src/hosts/browser/disk.js'
import { confusionAt } from '../../src/index.js'
import { inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'
import { BAD_GZIPS } from '../support/gzips.js'
import { noise } from '../support/noise.js'
import { expectFigures } from '../support/study.js'
import { READ, REFUSED, within } from '../support/table-logs.js'

// The page's globals, for the functions that run in it.
declare const rocsweep: typeof Entry
declare const files: File[]
declare function stored(): Promise<Record<string, number>>
declare function failure(promise: Promise<unknown>): Promise<Record<string, unknown>>

const APP = `
  import * as rocsweep from 'rocsweep/browser'
  window.rocsweep = rocsweep
  document.querySelector('input').onchange = ({ target }) => (window.files = [...target.files])
  window.failure = (promise) => promise.then(() => ({}), (error) =>
    ({ ...error, name: error.name, message: error.message, isOurs: error instanceof rocsweep.RocsweepError }))
  window.stored = async () => {
    const sizes = {}
    for await (const [name, handle] of await navigator.storage.getDirectory())
      sizes[name] = await handle.getFile().then(({ size }) => size, () => NaN)
    return sizes
  }`

const { folder, write, report, refusal } = workspace()
const labels = Array.from({ length: 200_000 }, (_, row) => +(noise(row + 0.5) < 0.1))
const scoresOf = (seed: number) =>
  labels.map((label, row) => +(noise(row + seed) ** (label ? 0.5 : 2)).toFixed(6))
const [a, b] = [scoresOf(0), scoresOf(0.25)]
const csvOf = (start: number, end?: number) =>
  `label,score,b,g\n${labels
    .slice(start, end)
    .map((label, row) => `${label},${a[start + row]},${b[start + row]},group ${row % 7}\n`)
    .join('')}`
const large = write('large.csv', csvOf(0))
const small = write('small.csv', csvOf(0, 500))
const fixture = (path: string) => resolve('test/fixtures', path)
const parquet = fixture('binary/exports/duckdb_f32.parquet')
const patiently = { timeout: 15_000 }

test("a closed file's room on the disk is used again, and its neighbours are kept", () => {
  const bytes = new Uint8Array(1 << 23)
  const disk = diskIn({
    read(into, { at }) {
      into.set(bytes.subarray(at, at + into.length))
      return into.length
    },
    write(from, { at }) {
      bytes.set(from, at)
      return from.length
    },
  })
  function spill(length: number) {
    const values = new Float64Array(length).map((_, row) => length + row)
    const file = disk.create()
    const { position } = file.write([{ offsets: Uint32Array.of(0, 3, length), columns: [values] }])
    return { file, position, values }
  }
  const [first, second] = [spill(200_000), spill(10)]
  first.file.close()
  const [tooLarge, fitting] = [spill(200_001), spill(200_000)]
  expect([tooLarge.position, fitting.position]).toEqual([8 * 200_010, 0])
  for (const { position, values } of [second, tooLarge, fitting]) {
    const read = new Float64Array(values.length)
    disk.read(0, position, read)
    expect(read.findIndex((value, row) => value !== values[row])).toBe(-1)
  }
})

inBrowser('rocsweep/browser', (browser) => {
  let page: Page
  let html: string
  const server = createServer((_, response) =>
    response.setHeader('Content-Type', 'text/html; charset=utf-8').end(html),
  )
  const choose = (...paths: string[]) => page.setInputFiles('input', paths)
  const onDisk = () => page.evaluate(() => stored())
  /** As the command line's JSON spells it. */
  const asJson = (value: unknown) =>
    JSON.parse(
      JSON.stringify(value, (_, each) => ([Infinity, -Infinity].includes(each) ? `${each}` : each)),
    )
  const evaluated = async (options: Entry.BrowserOptions = {}) =>
    asJson(await page.evaluate((options) => rocsweep.evaluateFile(files, options), options))
  /** Runs `code` in each worker before its own script. */
  const inWorkers = (code: string) =>
    page.evaluate((code) => {
      const create = URL.createObjectURL
      URL.createObjectURL = (script) =>
        create(new Blob([`${code};`, script as Blob], { type: 'text/javascript' }))
    }, code)
  async function expectFreed() {
    await expect.poll(onDisk, patiently).toEqual({})
    await expect.poll(() => page.workers().length, patiently).toBe(0)
  }

  beforeAll(async () => {
    mkdirSync(join(folder, 'node_modules'))
    symlinkSync(resolve('.'), join(folder, 'node_modules/rocsweep'), 'junction')
    const { outputFiles, warnings } = buildSync({
      entryPoints: [write('app.js', APP)],
      bundle: true,
      write: false,
    })
    expect(warnings).toEqual([])
    html = `<input type="file" multiple><script>${outputFiles[0].text}</script>`
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done))
    page = await browser().newPage()
  })
  afterAll(() => void server.close())
  beforeEach(async () => {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`)
  })
  afterEach(expectFreed)

  test.each(BAD_GZIPS)('%s is refused in our own words', async (file, bytes, words) => {
    await choose(write(file, bytes))
    expect(await page.evaluate(() => failure(rocsweep.evaluateFile(files)))).toMatchObject({
      code: 'MALFORMED_FILE',
      file,
      message: expect.stringContaining(words),
    })
  })

  /** Writes the files, and gives the page the same under names that hold their paths. */
  async function drop(tree: Record<string, string | Uint8Array>) {
    for (const [path, content] of Object.entries(tree)) write(path, content)
    const sent = Object.entries(tree).map(([path, content]) => [path, [...Buffer.from(content)]])
    await page.evaluate((sent) => {
      Object.assign(window, {
        files: sent.map(([path, bytes]) => new File([new Uint8Array(bytes)], path)),
      })
    }, sent)
  }

  test("a folder, chosen or dropped, gives the command line's figures", async () => {
    await drop({
      '_out/label=1/g=a%2F%C3%A9/part-10.csv': 'score\n0.9\n0.3\n',
      '_out/label=1/g=a%2F%C3%A9/part-9.csv': 'score\n0.7\n',
      '_out/label=0/g=a%2F%C3%A9/part-0.csv': 'score\n0.4\n0.1\n',
      '_out/label=0/g=__HIVE_DEFAULT_PARTITION__/part-0.csv': 'score\n0.8\n',
      '_out/label=0/.part-0.csv.crc': 'crc',
      '_out/_temporary/0/part-1.csv': 'score\n1\n',
      '_out/_SUCCESS': '',
    })
    const expected = report(['_out', '--by', 'g'])
    expect(expected.rows).toBe(6)
    expect(await evaluated({ by: 'g' })).toEqual(expected)
    await page.locator('input').evaluate((input) => input.setAttribute('webkitdirectory', ''))
    await choose(join(folder, '_out'))
    expect(await evaluated({ by: 'g' })).toEqual(expected)
  })

  test("a folder's parts are paired with labels in their numbers' order", async () => {
    await drop({ 'n/part-10.csv': 'score\n0.9\n', 'n/part-9.csv': 'score\n0.1\n' })
    const { models } = await page.evaluate(() =>
      rocsweep.evaluateFile(files, { labels: new Blob(['label\n0\n1\n']) }),
    )
    expect(models[0].rocAuc).toBe(1)
  })

  test('a file that is given twice is read once', async () => {
    await drop({ 'once.csv': csvOf(0, 100) })
    const twice = await page.evaluate(() => rocsweep.evaluateFile([files[0], files[0]]))
    expect(asJson(twice)).toEqual(report(['once.csv']))
  })

  test('a file that is given by name is read, whatever its name', async () => {
    await drop({ '_a.csv': csvOf(0, 100), '.b.csv': csvOf(100, 300) })
    expect((await evaluated()).rows).toBe(300)
    await drop({ 'alone/_c.csv': csvOf(0, 100) })
    expect((await evaluated()).rows).toBe(100)
  })

  test.each(REFUSED)('the table %s is refused as on the command line', async (name, [table]) => {
    await drop(within(name, table))
    const { message } = await page.evaluate(() => failure(rocsweep.evaluateFile(files)))
    expect(refusal([name]).replace(/^\S*\//, '')).toBe(message)
  })

  test.each(READ)('the table %s is read as its log says', async (name, table) => {
    await drop(within(name, table))
    expect(await evaluated()).toMatchObject({ rows: 2, models: [{ rocAuc: 1 }] })
  })

  test.each([
    'binary/exports/duckdb_f32.parquet',
    'binary/exports/pandas.feather',
    'binary/exports/numpy.npz',
    'text/exports/pandas.csv.gz',
    'text/exports/pandas.jsonl',
  ])("%s gives the command line's report", async (path) => {
    await choose(fixture(path))
    expect(await evaluated()).toEqual(report([fixture(path)]))
  })

  test('parts, blobs and second files give the same report as paths', async () => {
    const other = write('other.csv', csvOf(500, 900))
    const truth = write('truth.csv', `label\n${labels.slice(1, 901).join('\n')}\n`)
    await choose(small, other, truth)
    const result = await page.evaluate(() =>
      rocsweep.evaluateFile([files[0], new Blob([files[1]])], {
        labels: files[2],
        chooseOn: files[0],
        train: [files[1]],
        score: new Proxy(['score', 'b'], {}),
        best: 'f1',
        backend: 'js',
      }),
    )
    const flags = '--labels truth.csv --choose-on small.csv --train other.csv --best f1'
    expect(asJson(result)).toEqual(
      report(`small.csv other.csv ${flags} --score score --score b --backend js`.split(' ')),
    )
  })

  test('a reference and a baseline are blobs too', async () => {
    const earlier = write('earlier.csv', csvOf(500, 900))
    await choose(small, earlier, write('stored.json', JSON.stringify(report([small]))))
    const result = await page.evaluate(() =>
      rocsweep.evaluateFile(files[0], {
        reference: files[1],
        baseline: files[2],
        gate: 'rocAuc>=baseline-0.01',
      }),
    )
    const flags = '--reference earlier.csv --baseline stored.json --gate rocAuc>=baseline-0.01'
    expect(asJson(result)).toEqual(report([small, ...flags.split(' ')]))
  })

  test("a file several times `memory` gives the command line's report, and leaves no file", async () => {
    await choose(large)
    const result = await evaluated({ memory: '512K', score: ['score', 'b'], ci: 'delong', by: 'g' })
    expect(await onDisk()).toEqual({})
    expect(result).toEqual(
      report([large, ...'--score score --score b --ci delong --by g'.split(' ')]),
    )
  })

  test.each([
    ['no private file system', 'delete StorageManager.prototype.getDirectory'],
    [
      'no room',
      `FileSystemSyncAccessHandle.prototype.write = () => { throw new DOMException('', 'QuotaExceededError') }`,
    ],
  ])('with %s, only rows past `memory` are refused', async (reason, code) => {
    await inWorkers(code)
    await choose(large)
    expect((await evaluated()).rows).toBe(labels.length)
    expect(
      await page.evaluate(() => failure(rocsweep.evaluateFile(files, { memory: '512K' }))),
    ).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      options: ['memory'],
      message: expect.stringMatching(`${reason}.*Raise the memory option`),
    })
  })

  test('where a worker cannot read a file, the main thread does', async () => {
    await inWorkers(`
      const refuse = () => Promise.reject(new DOMException('', 'NotReadableError'))
      Blob.prototype.arrayBuffer = refuse
      Blob.prototype.stream = () => new ReadableStream({ pull: refuse })`)
    for (const path of [large, parquet]) {
      await choose(path)
      expect(await evaluated()).toEqual(report([path]))
    }
    const error = await page.evaluate(() => {
      Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException('', 'NotReadableError'))
      return failure(rocsweep.evaluateFile(files))
    })
    expect(error).toMatchObject({ code: 'IO_ERROR', file: 'duckdb_f32.parquet' })
  })

  test('an abort settles before the next task, and frees the worker and its file', async () => {
    await choose(large)
    const outcome = await page.evaluate(async () => {
      const controller = new AbortController()
      const { promise: swept, resolve } = Promise.withResolvers<void>()
      const running = rocsweep.evaluateFile(files, {
        memory: '512K',
        ci: 'bootstrap',
        replicates: 1_000_000,
        signal: controller.signal,
        onProgress: ({ stage }) => stage === 'sweeping' && resolve(),
      })
      await swept
      const before = Object.keys(await stored()).length
      controller.abort()
      const late = new Promise((done) => setTimeout(done, 0, 'late'))
      return { before, error: await Promise.race([failure(running), late]) }
    })
    expect(outcome).toMatchObject({ before: 1, error: { name: 'AbortError' } })
    expect(
      await page.evaluate(() =>
        failure(rocsweep.evaluateFile(files, { signal: AbortSignal.abort() })),
      ),
    ).toMatchObject({ name: 'AbortError' })
  })

  test("a run removes a lost page's file, but not a live sweep's or the site's own", async () => {
    await choose(large)
    await page.evaluate(() => rocsweep.sweepFile(files, { memory: '512K' }).then(() => {}))
    await page.reload()
    const [lost] = Object.keys(await onDisk())
    expect(lost).toMatch(/^rocsweep-spill-/)
    await expect
      .poll(() => page.evaluate(async () => (await navigator.locks.query()).held), patiently)
      .toEqual([])
    await choose(small)
    const names = await page.evaluate(async () => {
      const root = await navigator.storage.getDirectory()
      await root.getFileHandle('own', { create: true })
      const live = await rocsweep.sweepFile(files)
      await rocsweep.evaluateFile(files)
      const names = Object.keys(await stored()).sort()
      await Promise.all([live.close(), root.removeEntry('own')])
      return names
    })
    expect(names).toEqual(['own', expect.stringMatching(/^rocsweep-spill-/)])
    expect(names).not.toContain(lost)
  })

  test('progress comes for each stage, and a listener that throws ends the run', async () => {
    await choose(large)
    const { steps, error } = await page.evaluate(async () => {
      const steps: Entry.Progress[] = []
      await rocsweep.evaluateFile(files, { by: 'score', onProgress: (step) => steps.push(step) })
      const onProgress = () => JSON.parse('')
      return { steps, error: await failure(rocsweep.evaluateFile(files, { onProgress })) }
    })
    expect([...new Set(steps.map(({ stage }) => stage))].slice(0, 3)).toEqual([
      'reading',
      'sweeping',
      'grouping',
    ])
    expect(steps.at(-1)?.rows).toBe(labels.length)
    expect(error.name).toBe('SyntaxError')
  })

  test('several classes give the multiclass report', async () => {
    await choose(write('classes.csv', 'label,x,y,z\nx,.8,.1,.1\ny,.2,.7,.1\nz,.5,.2,.3\n'))
    expect(await evaluated({ classes: ['x', 'y', 'z'] })).toEqual(
      report(['classes.csv', '--classes', 'x,y,z']),
    )
  })

  test('errors keep their fields', async () => {
    await choose(write('bad.csv', 'label,score\n0,0.1\n1,oops\n'))
    expect(await page.evaluate(() => failure(rocsweep.evaluateFile(files[0])))).toMatchObject({
      isOurs: true,
      code: 'INVALID_NUMBER',
      file: 'bad.csv',
      line: 3,
      column: 'score',
    })
  })

  test('several workers give the report of the command line', async () => {
    const lines = csvOf(0).split('\n').slice(1, -1)
    const rows = [0, 1, 2, 3, 4]
      .flatMap(() => lines)
      .map((line, row) => `${line},a long name ${row % 1500}\n`)
    const file = write('larger.csv', `label,score,b,g,user\n${rows.join('')}`)
    await choose(file)
    const { found, workers } = await page.evaluate(async () => {
      let workers = 0
      window.Worker = new Proxy(Worker, {
        construct: (Own, [url]) => {
          workers++
          return new Own(url)
        },
      })
      const options = {
        score: ['score', 'b'],
        by: ['g', 'user'],
        ci: 'delong',
        calibration: true,
      } as const
      const found = await rocsweep.evaluateFile(files, { ...options, threads: 3, memory: '1G' })
      return { found: JSON.stringify(found), workers }
    })
    expect(workers).toBe(3)
    const flags = '--score score --score b --by g --by user --ci delong --calibration'
    expectFigures(JSON.parse(found), report([file, ...flags.split(' ')]))
  })

  test('what a browser cannot do is refused by name', async () => {
    await choose(small)
    const refused = {
      html: 'a',
      curves: 'a',
      tempDir: 'a',
      train: 'a',
      classes: [0, 1],
    }
    for (const [name, value] of Object.entries(refused)) {
      expect(
        await page.evaluate((options) => failure(rocsweep.sweepFile(files, options)), {
          [name]: value,
        }),
      ).toMatchObject({ code: 'INVALID_OPTION', options: [name] })
    }
    expect(await page.evaluate(() => failure(rocsweep.evaluateFile([])))).toMatchObject({
      options: ['files'],
    })
  })

  test('`at` equals confusionAt, from rows on disk, until the sweep is closed', async () => {
    await choose(large)
    const thresholds = [-Infinity, 0.123456789, a[7], b[7], 2]
    const { first, second, bytes, errors } = await page.evaluate(async (thresholds) => {
      const { at, close } = await rocsweep.sweepFile(files, {
        score: ['score', 'b'],
        beta: 3,
        memory: '512K',
      })
      const first = await Promise.all(thresholds.map((threshold) => at(threshold)))
      const second = await Promise.all(thresholds.map((threshold) => at(threshold, 'b')))
      const [bytes] = Object.values(await stored())
      const errors = [await failure(at(NaN)), await failure(at(0.5, 'c'))]
      await close()
      return { first, second, bytes, errors: [...errors, await failure(at(0.5))] }
    }, thresholds)
    expect(first).toEqual(thresholds.map((each) => confusionAt(labels, a, each, { beta: 3 })))
    expect(second).toEqual(thresholds.map((each) => confusionAt(labels, b, each, { beta: 3 })))
    expect(bytes).toBeGreaterThan(4 * 512 * 1024)
    expect(errors).toMatchObject([
      { options: ['threshold'] },
      { options: ['score'] },
      { message: expect.stringContaining('closed') },
    ])
  })
})
