// Tables that compare `rocAuc` with itself. Each takes a row count and prints one table.

import { inChromium } from './browser.js'
import { columnFiles, standardColumns, timeArrays } from './contenders.js'
import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { pipes } from './pipe.js'
import { shapes } from './shapes.js'
import { onSpark } from './spark.js'
import { median } from './statistics.js'

const FRESH_PROCESSES = 5

const timeShape = (shape, rows) => timeArrays({ task: 'rocAuc', shape, rows })
const timeStandardFiles = (rows, columns) =>
  timeArrays({ task: 'rocAuc', files: columnFiles({ ...standardColumns, ...columns }, rows) })

function inputShapes(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} float64 scores.`
  printHeader('Input shapes', note, ['Shape', 'Time', 'Against standard'])
  let standardTime
  for (const shape of Object.keys(shapes)) {
    const time = median(timeShape(shape, rows).times)
    standardTime ??= time
    printRow([shape, formatTime(time), formatRatio(time / standardTime)])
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
  const columns = ['Rows', 'Time', 'Time a row', 'Growth', 'Peak RSS']
  printHeader('Scaling', '`rocAuc` on float64 scores.', columns)
  let firstTimePerRow
  for (const size of [rows, 10 * rows]) {
    const { times, peakBytes } = timeShape('standard', size)
    const timePerRow = median(times) / size
    firstTimePerRow ??= timePerRow
    printRow([
      formatCount(size),
      formatTime(median(times)),
      formatTime(timePerRow),
      formatRatio(timePerRow / firstTimePerRow),
      formatBytes(peakBytes),
    ])
  }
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
  memory,
  pipe: pipes,
  browser: inChromium,
  spark: onSpark,
}
