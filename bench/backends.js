// Usage: npm run bench [-- --rows N], where N is the largest size. Needs only Node.
import { parseArgs } from 'node:util'
import { Bench } from 'tinybench'
import * as wasm from '../dist/index.js'
import * as js from '../dist/js.js'
import {
  describeMachine,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { plainSortAuc } from './plain-sort.js'
import { shapes } from './shapes.js'
import { assertSameAnswer } from './statistics.js'

const contenders = { wasm: wasm.rocAuc, 'JS backend': js.rocAuc, 'Plain sort': plainSortAuc }

function medianTimes(rows) {
  const { labels, scores } = shapes.standard(rows)
  // Repeating one small input lets the branch predictor learn it, so small sizes take turns
  // over many inputs.
  const pool = rows < 1e6 ? shapes.standard(1e6) : { labels, scores }
  const inputs = Array.from({ length: pool.labels.length / rows }, (_, index) => [
    pool.labels.subarray(index * rows, (index + 1) * rows),
    pool.scores.subarray(index * rows, (index + 1) * rows),
  ])
  const expected = plainSortAuc(labels, scores)
  const bench = new Bench({ time: 500, iterations: 3, warmupIterations: 1, throws: true })
  for (const [name, rocAuc] of Object.entries(contenders)) {
    assertSameAnswer(`${name} on ${rows} rows`, [rocAuc(labels, scores)], [expected])
    let turn = 0
    bench.add(name, () => rocAuc(...inputs[turn++ % inputs.length]))
  }
  return bench.runSync().map((task) => task.result.latency.p50)
}

const { values } = parseArgs({ options: { rows: { type: 'string', default: '1e7' } } })
if (wasm.backend() !== 'wasm') throw new Error('WebAssembly did not start, so it cannot be timed.')

console.log(describeMachine())
printHeader('Backends', '`rocAuc` on float64 scores, median times.', [
  'Rows',
  ...Object.keys(contenders),
  'wasm over JS backend',
  'JS backend over plain sort',
])
for (let rows = 100; rows <= Number(values.rows); rows *= 10) {
  const times = medianTimes(rows)
  const [wasmTime, jsTime, plainTime] = times
  const speedUps = [jsTime / wasmTime, plainTime / jsTime]
  printRow([formatCount(rows), ...times.map(formatTime), ...speedUps.map(formatRatio)])
}
