// A contender is { name, start(rows) }, and starting it gives a timer as turns.js describes.
import { dataFile } from './cache.js'
import { benchPath, python, run, startTimer } from './process.js'

export const cli = benchPath('../dist/cli.cjs')

export const standardColumns = { labels: 'labels.uint8', scores: 'scores.float64' }

export const reportingPeak = ['--require', benchPath('report-peak.cjs')]
export const peakBytesIn = (stderr) => Number(/peak bytes (\d+)/.exec(stderr)[1])

export const columnFiles = (columns, rows) =>
  Object.fromEntries(Object.entries(columns).map(([role, name]) => [role, dataFile(name, rows)]))

export const arrayTimer = (job) =>
  startTimer(process.execPath, [benchPath('time-arrays.js'), JSON.stringify(job)])

/** rocsweep, its JS backend, then each named peer of time_arrays.py, on one thread. */
export function arrayContenders(task, columns, peers) {
  const job = (rows) => ({ task, files: columnFiles({ ...standardColumns, ...columns }, rows) })
  const peerTimer = (peer, rows) =>
    startTimer(python, [benchPath('time_arrays.py'), JSON.stringify({ ...job(rows), peer })])
  return [
    { name: 'rocsweep', start: (rows) => arrayTimer(job(rows)) },
    { name: 'the JS backend', start: (rows) => arrayTimer({ ...job(rows), backend: 'js' }) },
    ...peers.map((name) => ({ name, start: (rows) => peerTimer(name, rows) })),
  ]
}

/** rocsweep, its JS backend, then pROC. */
export function delongContenders() {
  function procTimer(rows) {
    const { labels, scores } = columnFiles(standardColumns, rows)
    return startTimer('Rscript', [benchPath('time_proc.R'), labels, scores])
  }
  return [...arrayContenders('delong', {}, []), { name: 'pROC', start: procTimer }]
}

function wholeProcessTimer(command, args, env, answerOf) {
  // This untimed run also brings the file and the libraries into the page cache.
  const { stdout, stderr } = run(command, args, env)
  return {
    answer: answerOf(stdout),
    peakBytes: peakBytesIn(stderr),
    time: () => run(command, args, env).milliseconds,
  }
}

/** With the points of the plots, the JSON has all that the default report computes. */
function cliTimer(path, flags = [], backend = 'wasm') {
  const args = [...reportingPeak, cli, path, '--json', '--plot-points', '--backend', backend]
  return wholeProcessTimer(process.execPath, [...args, ...flags], {}, (json) => [
    JSON.parse(json).models[0].rocAuc,
  ])
}

/** The command line with `flags`, the same on the JS backend, then each named peer of score_file.py with `env`. */
export function fileContenders(file, peers, { flags = [], env = {} } = {}) {
  function peerTimer(peer, rows) {
    const args = [benchPath('score_file.py'), peer, dataFile(file, rows)]
    return wholeProcessTimer(python, args, env, (stdout) => [Number(stdout)])
  }
  return [
    { name: 'rocsweep', start: (rows) => cliTimer(dataFile(file, rows), flags) },
    { name: 'the JS backend', start: (rows) => cliTimer(dataFile(file, rows), flags, 'js') },
    ...peers.map((name) => ({ name, start: (rows) => peerTimer(name, rows) })),
  ]
}
