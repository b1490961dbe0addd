// Tables that compare `rocAuc` with itself. Each takes a row count and prints one table.

import { inChromium } from './browser.js'
import { dataFile } from './cache.js'
import { cli, columnFiles, standardColumns, timeArrays } from './contenders.js'
import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { pipes } from './pipe.js'
import { run } from './process.js'
import { shapes } from './shapes.js'
import { onSpark } from './spark.js'
import { median } from './statistics.js'

const FRESH_PROCESSES = 5

const TURNS = 9

const timeShape = (shape, rows, standardRows) =>
  timeArrays({ task: 'rocAuc', shape, rows, standardRows })
const medianRatio = (times, others) => median(times.map((time, turn) => time / others[turn]))
const timeStandardFiles = (rows, columns) =>
  timeArrays({ task: 'rocAuc', files: columnFiles({ ...standardColumns, ...columns }, rows) })

function inputShapes(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} float64 scores, taking turns with the standard data.`
  printHeader('Input shapes', note, ['Shape', 'Time', 'Against standard'])
  for (const shape of Object.keys(shapes).filter((name) => name !== 'standard')) {
    const { times, standardTimes } = timeShape(shape, rows, rows)
    printRow([shape, formatTime(median(times)), formatRatio(medianRatio(times, standardTimes))])
  }
}

function coldStart(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} rows, medians of ${FRESH_PROCESSES} processes.`
  printHeader('Cold and warm', note, ['First call', 'Later calls', 'Ratio'])
  const runs = Array.from({ length: FRESH_PROCESSES }, () => timeStandardFiles(rows))
  const cold = median(runs.map((run) => run.firstTime))
  const warm = median(runs.map((run) => median(run.times)))
  printRow([formatTime(cold), formatTime(warm), formatRatio(cold / warm)])
}

function scaling(rows) {
  const note = `\`rocAuc\` on float64 scores, taking turns with ${formatCount(rows)} of them.`
  printHeader('Scaling', note, ['Rows', 'Time', 'Growth in time a row'])
  const { times, standardTimes } = timeShape('standard', 10 * rows, rows)
  printRow([
    formatCount(10 * rows),
    formatTime(median(times)),
    formatRatio(medianRatio(times, standardTimes) / 10),
  ])
}

function threads(rows) {
  printHeader('Threads', 'The standard CSV, whole process, in turns.', [
    'One thread',
    'All cores',
    'Speed-up',
  ])
  const time = (...flags) =>
    run(process.execPath, [cli, dataFile('scores.csv', rows), ...flags]).milliseconds
  const turns = Array.from({ length: TURNS }, () => [time('--threads', '1'), time()])
  const [one, all] = [0, 1].map((side) => turns.map((turn) => turn[side]))
  printRow([formatTime(median(one)), formatTime(median(all)), formatRatio(medianRatio(one, all))])
}

function memory(rows) {
  const note = `Growth of RSS in one \`rocAuc\` call on ${formatCount(rows)} rows, fixed costs included.`
  printHeader('Memory beyond the inputs', note, ['Input', 'Growth', 'Bytes a row'])
  const inputs = {
    float64: {},
    float32: { scores: 'scores.float32' },
    'float64, weighted': { weights: 'weights.float64' },
  }
  for (const [name, columns] of Object.entries(inputs)) {
    const { bytesBefore, peakBytes } = timeStandardFiles(rows, columns)
    const growth = peakBytes - bytesBefore
    printRow([name, formatBytes(growth), (growth / rows).toFixed(1)])
  }
}

export const sections = {
  shapes: inputShapes,
  cold: coldStart,
  scaling,
  threads,
  memory,
  pipe: pipes,
  browser: inChromium,
  spark: onSpark,
}
