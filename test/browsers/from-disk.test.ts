// The page in WebKit and Firefox, opened from disk as --web opens it, and rocsweep/browser likewise.

import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import { By, type WebDriver } from 'selenium-webdriver'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { workspace } from '../support/cli.js'
import { BAD_GZIPS } from '../support/gzips.js'
import { noise } from '../support/noise.js'
import { launch, NAMES } from './drivers.js'

const { folder, write, report } = workspace()
const PAGE = resolve('dist/web/index.html')
const patiently = { timeout: 30_000 }

// Several blocks long, so that WebKit's worker must ask the main thread more than once.
const csvOf = (power: number) =>
  `label,score\n${Array.from({ length: 250_000 }, (_, row) => {
    const label = +(noise(row + 0.5) < 0.02)
    return `${label},${noise(row) ** (label ? power : 3)}\n`
  }).join('')}`
const FILES = {
  CSV: write('scores.csv', csvOf(0.4)),
  gzip: write('scores.csv.gz', gzipSync(csvOf(0.9), { level: 1 })),
  Parquet: resolve('test/fixtures/binary/exports/duckdb_f32.parquet'),
}
const OTHERS = [
  'binary/exports/pandas.feather',
  'binary/exports/numpy.npz',
  'text/exports/pandas.csv.zip',
  'text/exports/pandas.jsonl',
].map((path) => resolve('test/fixtures', path))

buildSync({
  entryPoints: ['dist/browser.js'],
  bundle: true,
  globalName: 'rocsweep',
  outfile: join(folder, 'entry.js'),
})
const APP = write(
  'app.html',
  '<meta charset="utf-8"><input type="file" id="file"><script src="entry.js"></script>',
)

describe.each(NAMES)('%s, from disk', (name) => {
  let browser: WebDriver
  const byId = (id: string) => browser.findElement(By.id(id))
  const open = (path: string) => browser.get(pathToFileURL(path).href)
  const shownText = () => browser.executeScript<string>('return document.body.innerText')
  async function choose(page: string, path: string) {
    await open(page)
    await byId('file').sendKeys(path)
  }
  async function headline() {
    await expect
      .poll(async () => (await byId('results').isDisplayed()) || shownText(), patiently)
      .toBe(true)
    await expect
      .poll(async () => (await browser.findElements(By.css('#results svg path'))).length, patiently)
      .toBeGreaterThan(0)
    return byId('headline').getText()
  }
  /** The report, or the error's fields. It passes as text, which keeps every digit. */
  async function evaluated(path: string, options = {}) {
    await choose(APP, path)
    const script = `return rocsweep.evaluateFile(document.getElementById('file').files, arguments[0])
      .catch((error) => ({ ...error, message: error.message }))
      .then((result) => JSON.stringify(result, (_, each) => Math.abs(each) === Infinity ? String(each) : each))`
    return JSON.parse(await browser.executeScript(script, options))
  }

  beforeAll(async () => {
    browser = await launch(name)
  })
  afterAll(() => browser?.quit())

  test('the page evaluates the example', async () => {
    await open(PAGE)
    await byId('example').click()
    expect(await headline()).toMatch(/0\.[5-9]\d{3}/)
    if (process.env.SCREENSHOTS)
      writeFileSync(
        join(process.env.SCREENSHOTS, `${name}.png`),
        await browser.takeScreenshot(),
        'base64',
      )
  })

  test.each(Object.entries(FILES))(
    "the page shows the command line's ROC AUC of %s",
    async (_, path) => {
      await choose(PAGE, path)
      expect(await headline()).toContain(report([path]).models[0].rocAuc.toFixed(4))
    },
  )

  // Firefox's driver gives an input only files.
  test.runIf(name === 'WebKit')(
    "a dropped folder's files get roles from their own names",
    async () => {
      const rows = 'label,score\n0,0.1\n1,0.9\n'
      for (const name of ['test/part-10', 'test/part-2', 'train'])
        write(`training_run/${name}.csv`, rows)
      await open(PAGE)
      // A driver cannot drag from the desktop, but a folder that it gives to an input can be dropped.
      await browser.executeScript(
        `document.body.append(Object.assign(document.createElement('input'), { type: 'file', id: 'held' }))`,
      )
      await byId('held').sendKeys(join(folder, 'training_run'))
      await browser.executeScript(`const dataTransfer = new DataTransfer()
      dataTransfer.items.add(document.getElementById('held').files[0])
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))`)
      await expect.poll(shownText, patiently).toContain('What is each file?')
      await browser.findElement(By.css('#roles [type=submit]')).click()
      expect(await headline()).toContain('1.0000')
      expect(await byId('command-text').getText()).toBe(
        'rocsweep training_run/test --train training_run/train.csv --ci delong',
      )
    },
  )

  test('the page says that a gzip is cut short', async () => {
    const [file, bytes, words] = BAD_GZIPS[0]
    await choose(PAGE, write(file, bytes))
    await expect.poll(shownText, patiently).toContain(words)
  })

  test("rocsweep/browser gives the command line's figures in each format", async () => {
    for (const path of [...Object.values(FILES), ...OTHERS]) {
      const { rocAuc, averagePrecision } = report([path]).models[0]
      expect(await evaluated(path), path).toMatchObject({ models: [{ rocAuc, averagePrecision }] })
    }
  })

  test.each(BAD_GZIPS)(
    'rocsweep/browser refuses %s in its own words',
    async (file, bytes, words) => {
      expect(await evaluated(write(file, bytes))).toMatchObject({
        code: 'MALFORMED_FILE',
        file,
        message: expect.stringContaining(words),
      })
    },
  )
})
