// Times both backends on the same made-up scores.

import * as best from '../../index.js'
import * as js from '../../js.js'
import type { Lap } from '../protocol.js'

const TIMED_CALLS = 3
/** Browsers blur their clocks, so a lap repeats a quick call until this much time has passed. */
const LEAST_MS = 40

/** Balanced classes, with normal logits 1.2 apart. */
function standardData(rows: number): [Uint8Array, Float64Array] {
  const labels = new Uint8Array(rows).map(() => +(Math.random() < 0.5))
  const normal = () =>
    Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random())
  return [
    labels,
    new Float64Array(rows).map((_, row) => 1 / (1 + Math.exp(0.6 - 1.2 * labels[row] - normal()))),
  ]
}

function timeOf(call: () => unknown): number {
  const start = performance.now()
  let calls = 0
  for (; performance.now() - start < LEAST_MS; calls++) call()
  return (performance.now() - start) / calls
}

export function race(rows: number): Lap[] {
  const data = standardData(rows)
  const contenders = best.backend() === 'wasm' ? [best, js] : [best]
  return contenders.map((api) => {
    const rocAuc = api.rocAuc(...data)
    const times = Array.from({ length: TIMED_CALLS }, () => timeOf(() => api.rocAuc(...data)))
    return {
      backend: api.backend(),
      rocAuc,
      milliseconds: times.sort((left, right) => left - right)[TIMED_CALLS >> 1],
    }
  })
}
