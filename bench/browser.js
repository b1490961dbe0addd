// Usage: node browser.js ROWS. The page and the library in Chromium, beside the command line and Node.

import { readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { rocAuc } from '../dist/index.js'
import { dataFile } from './cache.js'
import { cli, columnFiles, standardColumns } from './contenders.js'
import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, run, runForJson } from './process.js'
import { assertSameAnswer, median } from './statistics.js'

/** The two sides take turns, so that a change in the machine's speed hits both. */
const PAGE_TURNS = 5
const LIBRARY_TURNS = 15
/** Chromium keeps a core busy for a while after it opens a window. */
const SETTLE_MILLISECONDS = 3000

/** In the page: resolves once the results are painted, with the longest wait between frames. */
function watchPage() {
  globalThis.watched = new Promise((resolve) => {
    const begin = () => {
      const start = performance.now()
      let [last, longestFrame, isShown] = [start, 0, false]
      const onFrame = () => {
        const now = performance.now()
        if (isShown) return resolve({ milliseconds: now - start, longestFrame })
        isShown = !document.getElementById('results').hidden
        if (!isShown) longestFrame = Math.max(longestFrame, now - last)
        last = now
        requestAnimationFrame(onFrame)
      }
      requestAnimationFrame(onFrame)
    }
    addEventListener('change', begin, { capture: true, once: true })
  })
}

/** In the page: the time of each move of the slider, layout included. */
function moveSlider() {
  const slider = document.getElementById('slider')
  return Array.from({ length: 100 }, (_, step) => {
    const start = performance.now()
    slider.value = (slider.max * step) / 100
    slider.dispatchEvent(new Event('input'))
    document.body.getBoundingClientRect()
    return performance.now() - start
  })
}

/** In the page: loads the library and the two files in the input, for `timeRocAuc` to use. */
async function loadLibrary(source) {
  const library = await import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })))
  const files = [...document.querySelector('input').files]
  const [labels, scores] = await Promise.all(files.map((file) => file.arrayBuffer()))
  Object.assign(globalThis, {
    rocAuc: library.rocAuc,
    columns: [new Uint8Array(labels), new Float64Array(scores)],
  })
}

/** In the page and in Node alike. */
function timeRocAuc() {
  const start = performance.now()
  const answer = [globalThis.rocAuc(...globalThis.columns)]
  return { answer, milliseconds: performance.now() - start }
}

async function runPage(browser, path) {
  const page = await browser.newPage()
  await page.goto(pathToFileURL(benchPath('../dist/web/index.html')).href)
  await setTimeout(SETTLE_MILLISECONDS)
  await page.evaluate(watchPage)
  await page.setInputFiles('#file', path)
  const watched = await page.evaluate(() => globalThis.watched)
  const moves = await page.evaluate(moveSlider)
  const headline = await page.innerText('#headline')
  await page.close()
  return { ...watched, moves, headline }
}

async function inChromium(rows) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  })
  printHeader(
    'In a browser',
    `Chromium ${browser.version()}, ${formatCount(rows)} rows. Each file is read once the browser is idle.`,
    ['Work', 'Chromium', 'Node', 'Ratio'],
  )
  const compare = (name, here, inNode) =>
    printRow([name, formatTime(here), formatTime(inNode), formatRatio(here / inNode)])
  try {
    const path = dataFile('scores.csv', rows)
    const { models } = runForJson(process.execPath, [cli, path, '--json'])
    const runs = []
    while (runs.length < PAGE_TURNS) {
      await setTimeout(SETTLE_MILLISECONDS)
      // The page gives DeLong's interval unasked.
      const inNode = run(process.execPath, [cli, path, '--ci', 'delong'])
      const here = await runPage(browser, path)
      if (!here.headline.includes(models[0].rocAuc.toFixed(4))) {
        throw new Error('The page and the command line disagree.')
      }
      runs.push({ ...here, inNode: inNode.milliseconds })
    }
    compare(
      'CSV on screen, against the command line with `--ci delong`, both on all cores',
      median(runs.map((turn) => turn.milliseconds)),
      median(runs.map((turn) => turn.inNode)),
    )
    printRow([
      'Longest frame while it works',
      formatTime(Math.max(...runs.map((turn) => turn.longestFrame))),
      '',
      '',
    ])
    printRow([
      'A move of the slider, median',
      formatTime(median(runs.flatMap((turn) => turn.moves))),
      '',
      '',
    ])

    const files = columnFiles(standardColumns, rows)
    const page = await browser.newPage()
    await page.setContent('<input type="file" multiple>')
    await page.setInputFiles('input', [files.labels, files.scores])
    await page.evaluate(loadLibrary, readFileSync(benchPath('../dist/index.js'), 'utf8'))
    const columns = [
      readFileSync(files.labels),
      new Float64Array(new Uint8Array(readFileSync(files.scores)).buffer),
    ]
    Object.assign(globalThis, { rocAuc, columns })
    const times = { here: [], inNode: [] }
    for (let turn = 0; turn < LIBRARY_TURNS; turn++) {
      const [inNode, here] = [timeRocAuc(), await page.evaluate(timeRocAuc)]
      assertSameAnswer('Chromium and Node', here.answer, inNode.answer)
      times.here.push(here.milliseconds)
      times.inNode.push(inNode.milliseconds)
    }
    compare('`rocAuc`', median(times.here), median(times.inNode))
  } finally {
    await browser.close()
  }
}

await inChromium(Number(process.argv[2]))
