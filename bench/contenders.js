// A contest is { input(rows), ours, js?, peers }. `input` gives the paths of its data, which is
// written on first use. A contender is { name, start(input) }, and starting it gives a timer as
// turns.js describes.
import { dataFile } from './cache.js'
import { nativeProgram } from './native.js'
import { benchPath, python, run, runForJson, startTimer } from './process.js'

export const cli = benchPath('../dist/cli.cjs')

export const standardColumns = { labels: 'labels.uint8', scores: 'scores.float64' }

export const reportingPeak = ['--require', benchPath('report-peak.cjs')]
export const peakBytesIn = (stderr) => Number(/peak bytes (\d+)/.exec(stderr)[1])

export const columnFiles = (columns, rows) =>
  Object.fromEntries(Object.entries(columns).map(([role, name]) => [role, dataFile(name, rows)]))

export const arrayTimer = (job) =>
  startTimer(process.execPath, [benchPath('time-arrays.js'), JSON.stringify(job)])

function arrayPeerTimer(peer, task, files) {
  const paths = [files.labels, files.scores]
  if (peer === 'native C++') return startTimer(nativeProgram(), paths)
  if (peer === 'pROC') return startTimer('Rscript', [benchPath('time_proc.R'), ...paths])
  return startTimer(python, [benchPath('time_arrays.py'), JSON.stringify({ task, files, peer })])
}

/** One call on arrays, on one thread. */
export const onArrays = (task, columns, peers) => ({
  input: (rows) => columnFiles({ ...standardColumns, ...columns }, rows),
  ours: { name: 'rocsweep', start: (files) => arrayTimer({ task, files }) },
  js: { name: 'the JS backend', start: (files) => arrayTimer({ task, files, backend: 'js' }) },
  peers: peers.map((name) => ({ name, start: (files) => arrayPeerTimer(name, task, files) })),
})

/** The answer comes from the JSON, in an untimed run. What is timed is the text report. */
function cliTimer(path, flags) {
  const args = [...reportingPeak, cli, path, ...flags]
  const { models } = runForJson(process.execPath, [...args, '--json'])
  return {
    answer: [models[0].rocAuc],
    peakBytes: 0,
    time() {
      const { stderr, milliseconds } = run(process.execPath, args)
      this.peakBytes = Math.max(this.peakBytes, peakBytesIn(stderr))
      return milliseconds
    },
  }
}

function filePeerTimer(args, env) {
  const start = () => run(python, [benchPath('score_file.py'), ...args], env)
  // This untimed run also brings the libraries into the page cache.
  const { stdout, stderr } = start()
  return {
    answer: [Number(stdout)],
    peakBytes: peakBytesIn(stderr),
    time: () => start().milliseconds,
  }
}

/** Whole processes: the command line with `flags`, and peers of score_file.py with `env`. */
export function onFile(input, peers, { score, flags = [], env = {}, withJs = false } = {}) {
  const onBackend = (backend) => (path) =>
    cliTimer(path, [...flags, ...(score ? ['--score', score] : []), '--backend', backend])
  const asPeer = (name) => (path) => filePeerTimer([name, path, score ?? 'score'], env)
  return {
    input,
    ours: { name: 'rocsweep', start: onBackend('wasm') },
    js: withJs ? { name: 'the JS backend', start: onBackend('js') } : undefined,
    peers: peers.map((name) => ({ name, start: asPeer(name) })),
  }
}
