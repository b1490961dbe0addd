// The page and the library in Chromium, beside the command line and Node.
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { dataFile } from './cache.js'
import { cli, columnFiles, standardColumns, timeArrays } from './contenders.js'
import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, run } from './process.js'
import { assertSameAnswer, median } from './statistics.js'

/** The two sides take turns, so that a change in the machine's speed hits both. */
const PAGE_TURNS = 7
const LIBRARY_TURNS = 3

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

/** In the page: `rocAuc` on the two files in the input. */
async function timeLibrary(source) {
  const { rocAuc } = await import(
    URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))
  )
  const [labels, scores] = await Promise.all(
    [...document.querySelector('input').files].map((file) => file.arrayBuffer()),
  )
  const call = () => rocAuc(new Uint8Array(labels), new Float64Array(scores))
  const answer = [call()]
  const times = Array.from({ length: 9 }, () => {
    const start = performance.now()
    call()
    return performance.now() - start
  })
  return { answer, times }
}

async function runPage(browser, path) {
  const page = await browser.newPage()
  await page.goto(pathToFileURL(benchPath('../dist/web/index.html')).href)
  await page.evaluate(watchPage)
  await page.setInputFiles('#file', path)
  const watched = await page.evaluate(() => globalThis.watched)
  const moves = await page.evaluate(moveSlider)
  const headline = await page.innerText('#headline')
  await page.close()
  return { ...watched, moves, headline }
}

export async function inChromium(rows) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  })
  printHeader('In a browser', `Chromium ${browser.version()}, ${formatCount(rows)} rows.`, [
    'Work',
    'Chromium',
    'Node',
    'Ratio',
  ])
  const compare = (name, here, inNode) =>
    printRow([name, formatTime(here), formatTime(inNode), formatRatio(here / inNode)])
  try {
    const path = dataFile('scores.csv', rows)
    const runs = []
    while (runs.length < PAGE_TURNS) {
      const inNode = run(process.execPath, [cli, path, '--json', '--plot-points', '--threads', '1'])
      const here = await runPage(browser, path)
      if (!here.headline.includes(JSON.parse(inNode.stdout).models[0].rocAuc.toFixed(4))) {
        throw new Error('The page and the command line disagree.')
      }
      runs.push({ ...here, inNode: inNode.milliseconds })
    }
    compare(
      'CSV on screen, against `--threads 1`',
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
    const source = readFileSync(benchPath('../dist/index.js'), 'utf8')
    const times = { here: [], inNode: [] }
    for (let turn = 0; turn < LIBRARY_TURNS; turn++) {
      const inNode = timeArrays({ task: 'rocAuc', files })
      const here = await page.evaluate(timeLibrary, source)
      assertSameAnswer('Chromium and Node', here.answer, inNode.answer)
      times.here.push(...here.times)
      times.inNode.push(...inNode.times)
    }
    compare('`rocAuc`', median(times.here), median(times.inNode))
  } finally {
    await browser.close()
  }
}
