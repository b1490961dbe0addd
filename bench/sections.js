// Each section takes a row count and prints one table.

import { linkSync, rmSync } from 'node:fs'
import { dataFile } from './cache.js'
import { arrayTimer, cli, columnFiles, standardColumns } from './contenders.js'
import { curves } from './curves.js'
import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { nearTies } from './near-ties.js'
import { onPandas } from './pandas.js'
import { pipes } from './pipe.js'
import { benchPath, run, timeTwoAtOnce } from './process.js'
import { shapes } from './shapes.js'
import { onSpark } from './spark.js'
import { FEW_ROUNDS, inTurns, medianRatio, medianTime } from './turns.js'
import { workbooks } from './workbooks.js'

const FRESH_PROCESSES = 9
/** A short run of a process varies by a tenth, so it gets more rounds. */
const THREAD_RUNS = [
  { copies: 1, rounds: 9 },
  { copies: 10, rounds: FEW_ROUNDS },
]

const onShape = (shape, rows) => () => arrayTimer({ task: 'rocAuc', shape, rows })
const onFiles = (rows, columns) => () =>
  arrayTimer({ task: 'rocAuc', files: columnFiles({ ...standardColumns, ...columns }, rows) })

function backends(rows) {
  const { stdout } = run(process.execPath, [benchPath('backends.js'), '--rows', String(rows)])
  // Its first line describes the machine again.
  console.log(stdout.slice(stdout.indexOf('\n') + 1).trimEnd())
}

/** In a process of its own, since on Linux a child's peak RSS starts from its parent's. */
function browser(rows) {
  console.log(run(process.execPath, [benchPath('browser.js'), String(rows)]).stdout.trimEnd())
}

async function inputShapes(rows) {
  const note = `\`rocAuc\` on ${formatCount(rows)} float64 scores.`
  printHeader('Input shapes', note, ['Shape', 'Time', 'Against standard'])
  const names = Object.keys({ ...shapes, ...nearTies })
  const timers = await inTurns(names.map((name) => onShape(name, rows)))
  const standard = timers[names.indexOf('standard')]
  for (const [at, shape] of timers.entries()) {
    printRow([names[at], formatTime(medianTime(shape)), formatRatio(medianRatio(shape, standard))])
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

async function startUp() {
  const note =
    "The example's 569 rows, as a whole process, against a Node script that does nothing."
  printHeader('Start-up', note, ['Empty script', 'rocsweep', 'Ratio'])
  const example = [cli, benchPath('../examples/breast-cancer.csv'), '--score', 'logistic']
  const [empty, ours] = await inTurns(
    [['-e', ''], example].map((args) => () => ({
      time: () => run(process.execPath, args).milliseconds,
    })),
  )
  printRow([
    ...[empty, ours].map(medianTime).map(formatTime),
    formatRatio(medianRatio(ours, empty)),
  ])
}

async function scaling(rows) {
  const note = `\`rocAuc\` on float64 scores, against ${formatCount(rows)} of them.`
  printHeader('Scaling', note, ['Rows', 'Time', 'Growth in time a row'])
  const [large, small] = await inTurns(
    [onShape('standard', 10 * rows), onShape('standard', rows)],
    FEW_ROUNDS,
  )
  const growth = medianRatio(large, small) / 10
  printRow([formatCount(10 * rows), formatTime(medianTime(large)), formatRatio(growth)])
}

/** A file that is named twice is read once, but hard links count as files of their own. */
function linkTo(path, number) {
  const link = `${path}.${number}`
  rmSync(link, { force: true })
  linkSync(path, link)
  return link
}

async function threads(rows) {
  const note =
    'The default report of the standard CSV, alone and as ten links to it. Separate runs are two one-thread processes at once, and show what the machine can gain from two cores. The share is the speed-up over that gain.'
  printHeader('Threads', note, [
    'Rows',
    '`--threads 1`',
    '`--threads 2`',
    'Speed-up',
    'For separate runs',
    'Share',
  ])
  for (const { copies, rounds } of THREAD_RUNS) {
    const paths = Array.from({ length: copies }, (_, copy) =>
      linkTo(dataFile('scores.csv', rows), copy),
    )
    const reports = new Set()
    const onThreads = (count) => () => ({
      time() {
        const { stdout, milliseconds } = run(process.execPath, [cli, ...paths, '--threads', count])
        reports.add(stdout)
        return milliseconds
      },
    })
    const twice = () => ({
      time: () => timeTwoAtOnce(process.execPath, [cli, ...paths, '--threads', '1']),
    })
    const [one, two, separate] = await inTurns([onThreads('1'), onThreads('2'), twice], rounds)
    if (reports.size > 1) throw new Error('The report depends on the number of threads.')
    const times = [one, two].map(medianTime).map(formatTime)
    const ratios = [medianRatio(one, two), 2 * medianRatio(one, separate)].map(formatRatio)
    const share = `${Math.round((100 * medianRatio(separate, two)) / 2)}%`
    printRow([formatCount(copies * rows), ...times, ...ratios, share])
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
  'start-up': startUp,
  curves,
  scaling,
  shapes: inputShapes,
  cold: coldStart,
  threads,
  memory,
  browser,
  backends,
  workbooks,
  pandas: onPandas,
  spark: onSpark,
  pipe: pipes,
}
