import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { folder, write, report } = workspace()
const PAGE = pathToFileURL(resolve('dist/web/index.html')).href
const MARKUP = '<img src=x onerror=alert(1)></title></script>'
const lines = Array.from({ length: 150_000 }, (_, row) => {
  const label = +(noise(row + 0.5) < 0.02)
  return `${label},${noise(row) ** (label ? 0.4 : 3)}\n`
}).join('')
const scores = write('scores.csv', `label,score\n${lines}`)
const FORMATS = [
  ...['duckdb_decimal_9_6.parquet', 'polars_bool.parquet', 'pandas.feather', 'numpy.npz'].map(
    (name) => `binary/exports/${name}`,
  ),
  ...['pandas.csv.gz', 'pandas.csv.zip', 'pandas.jsonl', 'r_write_csv2.csv'].map(
    (name) => `text/exports/${name}`,
  ),
].map((path) => resolve('test/fixtures', path))
const patiently = { timeout: 30_000 }

inBrowser('the page', (browser) => {
  let page: Page
  let surprises: string[]
  const textOf = (selector) => page.locator(selector).innerText()
  const matrix = async () => {
    const cells = await Promise.all(
      ['tp', 'fp', 'tn', 'fn'].map(async (name) => [
        name,
        Number((await textOf(`#${name}`)).replaceAll(',', '')),
      ]),
    )
    return Object.fromEntries(cells)
  }
  const matrixOfCli = (...flags) => {
    const { tp, fp, tn, fn } = report([scores, ...flags]).models[0].operatingPoint
    return { tp, fp, tn, fn }
  }
  async function upload(path, view = '#results') {
    await page.setInputFiles('#file', path)
    await page.locator(view).waitFor()
  }
  async function downloaded(selector) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(selector)])
    return readFileSync(await download.path(), 'utf8')
  }

  beforeEach(async () => {
    page = await browser().newPage({ viewport: { width: 1280, height: 1000 } })
    surprises = []
    page.on('pageerror', (error) => surprises.push(error.message))
    page.on('console', (message) => message.type() === 'error' && surprises.push(message.text()))
    page.on('dialog', (dialog) => surprises.push(dialog.message()))
    page.on(
      'request',
      (request) => /^(file|blob|data):/.test(request.url()) || surprises.push(request.url()),
    )
    await page.goto(PAGE)
  })
  afterEach(async () => {
    await page.close()
    expect(surprises).toEqual([])
  })

  test("an upload gives the command line's figures and files", async () => {
    await upload(scores)
    const expected = report([scores, '--ci', 'delong', '--curves', 'curves'])
    expect(await textOf('#headline')).toContain(expected.models[0].rocAuc.toFixed(4))
    expect(JSON.parse(await downloaded('[data-download="report.json"]'))).toEqual(expected)
    expect(await downloaded('[data-download="roc.csv"]')).toBe(
      readFileSync(`${folder}/curves/roc.csv`, 'utf8'),
    )
    expect(await downloaded('[data-download="report.html"]')).toContain('Which threshold')
    const svg = await downloaded('#plot-roc button')
    expect(svg).toMatch(/^<svg[^>]*xmlns=.*<title>ROC curve.*AUC/s)
    expect(svg).not.toContain('var(--model')
  })

  test('the slider, a drag and a typed threshold all give exact counts', async () => {
    await upload(scores)
    const seen = new Set([await page.inputValue('#threshold')])
    async function expectExact() {
      const threshold = await page.inputValue('#threshold')
      expect(seen.has(threshold)).toBe(false)
      seen.add(threshold)
      await expect.poll(matrix, patiently).toEqual(matrixOfCli('--threshold', threshold))
    }
    await page.locator('#slider').press('PageUp')
    await expectExact()
    await page.check('#log-axis')
    await page
      .locator('#plot-roc-log svg')
      .dragTo(page.locator('#plot-roc-log svg'), { targetPosition: { x: 300, y: 100 } })
    await expectExact()
    await page.fill('#threshold', '0.123456')
    await expectExact()
  })

  test('costs can be edited, and the best threshold is the one that the command line chooses', async () => {
    await upload(scores)
    await page.fill('#costFp', '1')
    await page.fill('#costFn', '40')
    await page.selectOption('#aim', 'cost')
    await page.click('#best')
    const [{ operatingPoint }] = report([
      scores,
      '--best',
      'cost',
      '--cost-fp',
      '1',
      '--cost-fn',
      '40',
    ]).models
    const { tp, fp, tn, fn, cost, threshold } = operatingPoint
    await expect.poll(matrix, patiently).toEqual({ tp, fp, tn, fn })
    const shown = await page.inputValue('#threshold')
    expect(shown.length).toBeLessThan(String(threshold).length - 5)
    expect(matrixOfCli('--threshold', shown)).toEqual({ tp, fp, tn, fn })
    expect(await textOf('#cost')).toBe(cost.toLocaleString('en-US'))
    const saved = JSON.parse(await downloaded('[data-download="report.json"]'))
    expect(saved.models[0]).toMatchObject({
      operatingPoint,
      choice: { best: 'cost', chosenOn: null },
    })
  })

  test('a file too large for the device points to the command line', async () => {
    await page.evaluate(() => Object.defineProperty(navigator, 'deviceMemory', { value: 0.002 }))
    await upload(scores, '#error')
    expect(await textOf('#error')).toMatch(/more rows than a browser tab.*command line/s)
  })

  test('it reads the formats of the command line', async () => {
    for (const path of FORMATS) {
      await page.reload()
      await upload(path)
      expect(await textOf('#headline'), path).toContain(report([path]).models[0].rocAuc.toFixed(4))
    }
  })

  test('the backends race, and agree', async () => {
    await page.selectOption('#race-rows', '100000')
    await page.click('#race')
    await expect.poll(() => textOf('#verdict'), patiently).toContain('They agree exactly')
  })

  test('the HTML report reads without scripts, and holds names as text', async () => {
    const input = write('markup.csv', `label,${MARKUP}\n${lines}`)
    const { models } = report([input, '--score', '@2', '--best', 'f2', '--html', 'report.html'])
    const plain = await browser().newPage({ javaScriptEnabled: false })
    await plain.goto(pathToFileURL(`${folder}/report.html`).href)
    const shown = /scores (\S+) or more/.exec(await plain.locator('.summary').innerText())?.[1]
    expect(models[0].operatingPoint).toMatchObject(matrixOfCli('--threshold', shown))
    expect(await plain.locator('.headline h3').innerText()).toBe(MARKUP)
    expect(await plain.locator('script, img').count()).toBe(0)
    expect(await plain.locator('figure > svg').count()).toBe(6)
    expect(statSync(`${folder}/report.html`).size).toBeLessThan(200_000)
    await plain.close()
  })
})
