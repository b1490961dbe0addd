// Feeds the standard CSV's rows to the command line many times over, through a pipe. Repeating
// every row alike changes no ranking figure, so the right answer is known at any size.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createReadStream, readdirSync, readlinkSync, statSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { dataFile } from './cache.js'
import { cli, peakBytesIn, reportingPeak } from './contenders.js'
import { formatBytes, formatCount, formatTime, printHeader, printRow } from './markdown.js'
import { runForJson } from './process.js'
import { assertSameAnswer } from './statistics.js'

const HEADER_BYTES = 'id,label,score\n'.length
const RUNS = [
  { repeats: 10, memory: '256M' },
  { repeats: 100, memory: '768M' },
]

/** Spill files have no name, so they are found among the process's open files. Linux only. */
function spilledBytes(pid) {
  try {
    return readdirSync(`/proc/${pid}/fd`)
      .map((file) => `/proc/${pid}/fd/${file}`)
      .filter((file) => readlinkSync(file).includes('.spill'))
      .reduce((sum, file) => sum + statSync(file).size, 0)
  } catch {
    return 0
  }
}

async function* repeated(path, repeats) {
  for (let turn = 0; turn < repeats; turn++) {
    yield* createReadStream(path, { start: turn === 0 ? 0 : HEADER_BYTES, highWaterMark: 1 << 20 })
  }
}

async function pipeThrough(path, { repeats, memory }) {
  const start = performance.now()
  const child = spawn(process.execPath, [...reportingPeak, cli, '-', '--json', '--memory', memory])
  let diskBytes = 0
  const watch = setInterval(() => {
    diskBytes = Math.max(diskBytes, spilledBytes(child.pid))
  }, 200)
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
    pipeline(repeated(path, repeats), child.stdin),
  ]).finally(() => clearInterval(watch))
  if (status !== 0) throw new Error(stderr)
  const milliseconds = performance.now() - start
  return { report: JSON.parse(stdout), milliseconds, peakBytes: peakBytesIn(stderr), diskBytes }
}

export async function pipes(rows) {
  const path = dataFile('scores.csv', rows)
  const figures = ({ models: [model] }) => [model.averagePrecision, model.ks]
  const inMemory = runForJson(process.execPath, [cli, path, '--json'])
  const note = "The standard CSV's rows, repeated. The times include feeding the pipe."
  printHeader('Past memory', note, ['Rows', '`--memory`', 'Time', 'Peak RSS', 'Disk'])
  for (const run of RUNS) {
    const { report, milliseconds, peakBytes, diskBytes } = await pipeThrough(path, run)
    assertSameAnswer('The pipe and the file', figures(report), figures(inMemory))
    if (
      report.rows !== rows * run.repeats ||
      report.models[0].rocAuc !== inMemory.models[0].rocAuc
    ) {
      throw new Error('The pipe did not give exactly the rows and the AUC that it should.')
    }
    printRow([
      formatCount(report.rows),
      run.memory,
      formatTime(milliseconds),
      formatBytes(peakBytes),
      formatBytes(diskBytes),
    ])
  }
}
