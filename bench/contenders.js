// A contender is { name, measure(rows) }. Measuring runs it in a process of its own, and gives
// { answer, times, peakBytes }, with times in milliseconds.
import { dataFile } from './cache.js'
import { benchPath, python, run, runForJson } from './process.js'
import { wantsAnotherRun } from './statistics.js'

export const cli = benchPath('../dist/cli.cjs')

export const standardColumns = { labels: 'labels.uint8', scores: 'scores.float64' }

export const reportingPeak = ['--require', benchPath('report-peak.cjs')]
export const peakBytesIn = (stderr) => Number(/peak bytes (\d+)/.exec(stderr)[1])

export const columnFiles = (columns, rows) =>
  Object.fromEntries(Object.entries(columns).map(([role, name]) => [role, dataFile(name, rows)]))

export const timeArrays = (job) =>
  runForJson(process.execPath, [benchPath('time-arrays.js'), JSON.stringify(job)])

/** rocsweep, its JS backend, then each named peer of time_arrays.py, on one thread. */
export function arrayContenders(task, columns, peers) {
  const job = (rows) => ({ task, files: columnFiles({ ...standardColumns, ...columns }, rows) })
  const timePeer = (peer, rows) =>
    runForJson(python, [benchPath('time_arrays.py'), JSON.stringify({ ...job(rows), peer })])
  return [
    { name: 'rocsweep', measure: (rows) => timeArrays(job(rows)) },
    { name: 'the JS backend', measure: (rows) => timeArrays({ ...job(rows), backend: 'js' }) },
    ...peers.map((name) => ({ name, measure: (rows) => timePeer(name, rows) })),
  ]
}

/** rocsweep, its JS backend, then pROC. */
export function delongContenders() {
  function timeProc(rows) {
    const { labels, scores } = columnFiles(standardColumns, rows)
    return runForJson('Rscript', [benchPath('time_proc.R'), labels, scores])
  }
  return [...arrayContenders('delong', {}, []), { name: 'pROC', measure: timeProc }]
}

function timeWholeProcess(command, args, env, answerOf) {
  // This untimed run also brings the file and the libraries into the page cache.
  const { stdout, stderr } = run(command, args, env)
  const times = []
  while (wantsAnotherRun(times)) times.push(run(command, args, env).milliseconds)
  return { answer: answerOf(stdout), times, peakBytes: peakBytesIn(stderr) }
}

function answerOfReport(json) {
  const report = JSON.parse(json)
  if (report.backend !== 'wasm') throw new Error('The command line did not run on WebAssembly.')
  return [report.models[0].rocAuc]
}

/** The command line with `flags`, the same on the JS backend, then each named peer of score_file.py with `env`. */
export function fileContenders(file, peers, { flags = [], env = {} } = {}) {
  // With the points of the plots, this is all that the default report computes.
  const argsFor = (rows) => [
    ...reportingPeak,
    cli,
    dataFile(file, rows),
    '--json',
    '--plot-points',
    ...flags,
  ]
  function timeCli(rows) {
    return timeWholeProcess(process.execPath, argsFor(rows), {}, answerOfReport)
  }
  function timeJsBackend(rows) {
    const { stdout, milliseconds } = run(process.execPath, [...argsFor(rows), '--backend', 'js'])
    return { answer: [JSON.parse(stdout).models[0].rocAuc], times: [milliseconds] }
  }
  function timePeer(peer, rows) {
    const args = [benchPath('score_file.py'), peer, dataFile(file, rows)]
    return timeWholeProcess(python, args, env, (stdout) => [Number(stdout)])
  }
  return [
    { name: 'rocsweep', measure: timeCli },
    { name: 'the JS backend', measure: timeJsBackend },
    ...peers.map((name) => ({ name, measure: (rows) => timePeer(name, rows) })),
  ]
}
