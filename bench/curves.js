import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { dataFile } from './cache.js'
import { cli } from './contenders.js'
import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { benchPath, python, run, runForJson, startTimer } from './process.js'
import { assertSameAnswer } from './statistics.js'
import { FEW_ROUNDS, medianRatio, medianTime } from './turns.js'

/** What `--curves` adds to the default report. The files last until `use` has read them. */
async function timeCurves(path, use) {
  const folder = mkdtempSync(join(tmpdir(), 'rocsweep-curves-'))
  try {
    const report = run(process.execPath, [cli, path])
    const withCurves = run(process.execPath, [cli, path, '--curves', folder])
    await use(folder)
    return withCurves.milliseconds - report.milliseconds
  } finally {
    rmSync(folder, { recursive: true })
  }
}

export async function curves(rows) {
  const note = `The five files of \`--curves\` for the standard CSV of ${formatCount(rows)} rows, on all cores, in ${FEW_ROUNDS} rounds. polars has the same columns in memory, and is timed for \`write_csv\` alone. rocsweep's time is its whole process less that of the default report, so it includes computing the curves. The files are deleted after each turn.`
  printHeader('Writing curves', note, ['Lines', 'Size', 'polars', 'rocsweep', 'Speed-up'])
  const path = dataFile('scores.csv', rows)
  const { models } = runForJson(process.execPath, [cli, path, '--json'])
  const [ours, peer] = [{ times: [] }, { times: [] }]
  let polars
  async function startPolars(folder) {
    polars ??= await startTimer(python, [benchPath('time_curves.py'), folder])
    assertSameAnswer('the area under roc.csv', polars.answer, [models[0].rocAuc])
  }
  try {
    for (let round = 0; round < FEW_ROUNDS; round++) {
      ours.times.push(await timeCurves(path, startPolars))
      peer.times.push(await polars.time())
    }
  } finally {
    polars?.stop()
  }
  printRow([
    formatCount(polars.lines),
    formatBytes(polars.bytes),
    ...[peer, ours].map(medianTime).map(formatTime),
    formatRatio(medianRatio(peer, ours)),
  ])
}
