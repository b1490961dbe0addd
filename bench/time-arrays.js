// Usage: node time-arrays.js JOB. A timer, as process.js describes, of one array function.
// JOB is JSON: { task, files: { labels, scores, weights? }, backend? } or { task, shape, rows }.
import { readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { createInterface } from 'node:readline'
import { nearTies } from './near-ties.js'
import { plainSortAuc } from './plain-sort.js'
import { shapes } from './shapes.js'
import { assertSameAnswer } from './statistics.js'

const job = JSON.parse(process.argv[2])
const onJs = job.backend === 'js'
const { averagePrecision, backend, evaluate, rocAuc, rocCurve } = await import(
  onJs ? '../dist/js.js' : '../dist/index.js'
)

const sum = (values) => values.reduce((total, value) => total + value, 0)

// `answer` runs outside the timing. It gives the numbers that the peers give. The time of a
// `baseline` is taken off.
const tasks = {
  rocAuc: { call: rocAuc, answer: (area) => [area] },
  averagePrecision: { call: averagePrecision, answer: (area) => [area] },
  rocCurve: { call: rocCurve, answer: ({ fpr, tpr }) => [fpr.length, sum(fpr), sum(tpr)] },
  delong: {
    call: (labels, scores) => evaluate(labels, scores, { ci: 'delong' }),
    answer: ({ rocAucInterval: { lower, upper } }) => [lower, upper],
  },
  // The peer draws other replicates, so only the estimate can be compared.
  bootstrap: {
    call: (labels, scores) => evaluate(labels, scores, { ci: 'bootstrap', replicates: 1000 }),
    baseline: evaluate,
    answer: (result) => [result.rocAuc],
  },
}

const arrayTypes = { '.uint8': Uint8Array, '.float32': Float32Array, '.float64': Float64Array }

function readColumn(path) {
  const { buffer, byteOffset, length } = readFileSync(path)
  const ArrayType = arrayTypes[extname(path)]
  return new ArrayType(buffer, byteOffset, length / ArrayType.BYTES_PER_ELEMENT)
}

const task = tasks[job.task]
const { labels, scores, weights } = job.shape
  ? { ...shapes, ...nearTies }[job.shape](job.rows)
  : Object.fromEntries(Object.entries(job.files).map(([name, path]) => [name, readColumn(path)]))

function timeCall() {
  const start = performance.now()
  const result = task.call(labels, scores, { weights })
  const end = performance.now()
  task.baseline?.(labels, scores)
  const baseline = task.baseline ? performance.now() - end : 0
  return { milliseconds: end - start - baseline, result }
}

function firstCall() {
  const bytesBefore = process.memoryUsage.rss()
  const { milliseconds: firstTime, result } = timeCall()
  const peakBytes = process.resourceUsage().maxRSS * 1024
  return { answer: task.answer(result), firstTime, bytesBefore, peakBytes }
}

const first = firstCall()
// Asked only now, because asking starts WebAssembly, and the first call has to pay for that.
if (!onJs && backend() !== 'wasm')
  throw new Error('WebAssembly did not start, so it cannot be timed.')
// No outside peer sees generated data.
if (job.shape) assertSameAnswer(job.shape, first.answer, [plainSortAuc(labels, scores)])

console.log(JSON.stringify(first))
for await (const _ of createInterface(process.stdin)) console.log(timeCall().milliseconds)
