// Tables that compare `rocAuc` with itself. Each takes a row count and prints one table.

import { inChromium } from './browser.js'
import { dataFile } from './cache.js'
import { arrayTimer, cli, columnFiles, standardColumns } from './contenders.js'
import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { onPandas } from './pandas.js'
import { pipes } from './pipe.js'
import { benchPath, run, timeTwoAtOnce } from './process.js'
import { shapes } from './shapes.js'
import { onSpark } from './spark.js'
import { inTurns, medianRatio, medianTime } from './turns.js'

const FRESH_PROCESSES = 9
/** A short run of a process varies by a tenth, so it gets many rounds. */
const THREAD_RUNS = [
  { copies: 1, rounds: 41 },
  { copies: 10, rounds: 5 },
]

const onShape = (shape, rows) => () => arrayTimer({ task: 'rocAuc', shape, rows })
const onFiles = (rows, columns) => () =>
  arrayTimer({ task: 'rocAuc', files: columnFiles({ ...standardColumns, ...columns }, rows) })

function backends(rows) {
  const { stdout } = run(process.execPath, [benchPath('backends.js'), '--rows', String(rows)])
  // Its first line describes the machine again.
  console.log(stdout.slice(stdout.indexOf('\n') + 1).trimEnd())
}

async function inputShapes(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} float64 scores.`
  printHeader('Input shapes', note, ['Shape', 'Time', 'Against standard'])
  for (const name of Object.keys(shapes).filter((each) => each !== 'standard')) {
    const [shape, standard] = await inTurns([onShape(name, rows), onShape('standard', rows)])
    printRow([name, formatTime(medianTime(shape)), formatRatio(medianRatio(shape, standard))])
  }
}

async function coldStart(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} rows, in each of ${FRESH_PROCESSES} processes.`
  printHeader('Cold and warm', note, ['First call', 'Later calls', 'Ratio'])
  const runs = []
  while (runs.length < FRESH_PROCESSES) runs.push(...(await inTurns([onFiles(rows)], 1)))
  const cold = { times: runs.map(({ firstTime }) => firstTime) }
  const warm = { times: runs.map(medianTime) }
  printRow([...[cold, warm].map(medianTime).map(formatTime), formatRatio(medianRatio(cold, warm))])
}

async function scaling(rows) {
  const note = `\`rocAuc\` on float64 scores, against ${formatCount(rows)} of them.`
  printHeader('Scaling', note, ['Rows', 'Time', 'Growth in time a row'])
  const [large, small] = await inTurns([onShape('standard', 10 * rows), onShape('standard', rows)])
  const growth = medianRatio(large, small) / 10
  printRow([formatCount(10 * rows), formatTime(medianTime(large)), formatRatio(growth)])
}

async function threads(rows) {
  const note =
    'The default report of the standard CSV, named once and ten times over. The last column is what two cores gain for two separate one-thread runs.'
  printHeader('Threads', note, [
    'Rows',
    '`--threads 1`',
    'All cores',
    'Speed-up',
    'For separate runs',
  ])
  for (const { copies, rounds } of THREAD_RUNS) {
    const paths = new Array(copies).fill(dataFile('scores.csv', rows))
    const withFlags = (flags) => () => {
      const start = () => run(process.execPath, [cli, ...paths, ...flags])
      return { report: start().stdout, time: () => start().milliseconds }
    }
    const twice = () => ({
      time: () => timeTwoAtOnce(process.execPath, [cli, ...paths, '--threads', '1']),
    })
    const [one, all, two] = await inTurns(
      [withFlags(['--threads', '1']), withFlags([]), twice],
      rounds,
    )
    if (one.report !== all.report) throw new Error('The report depends on the number of threads.')
    const times = [one, all].map(medianTime).map(formatTime)
    const ratios = [medianRatio(one, all), 2 * medianRatio(one, two)].map(formatRatio)
    printRow([formatCount(copies * rows), ...times, ...ratios])
  }
}

async function memory(rows) {
  const note = `Growth of RSS in one \`rocAuc\` call on ${formatCount(rows)} rows, fixed costs included.`
  printHeader('Memory beyond the inputs', note, ['Input', 'Growth', 'Bytes a row'])
  const inputs = {
    float64: {},
    float32: { scores: 'scores.float32' },
    'float64, weighted': { weights: 'weights.float64' },
  }
  for (const [name, columns] of Object.entries(inputs)) {
    const [{ bytesBefore, peakBytes }] = await inTurns([onFiles(rows, columns)], 0)
    const growth = peakBytes - bytesBefore
    printRow([name, formatBytes(growth), (growth / rows).toFixed(1)])
  }
}

export const sections = {
  backends,
  scaling,
  shapes: inputShapes,
  cold: coldStart,
  threads,
  memory,
  pipe: pipes,
  browser: inChromium,
  pandas: onPandas,
  spark: onSpark,
}
