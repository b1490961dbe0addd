// Usage: node time-bootstrap.js CALL. A timer, as process.js describes, of what the bootstrap adds
// to `evaluateFile`. CALL is JSON: { path, options }.
import { createInterface } from 'node:readline'
import { evaluateFile } from '../../dist/node.js'
import { assertSameAnswer } from '../statistics.js'

const { path, options } = JSON.parse(process.argv[2])

async function timeCall(given) {
  const start = performance.now()
  const { models } = await evaluateFile(path, given)
  return { ...models[0], milliseconds: performance.now() - start }
}

async function timeBootstrap() {
  const plain = await timeCall({ score: options.score })
  const { rocAuc, rocAucInterval, milliseconds } = await timeCall(options)
  assertSameAnswer('the bootstrap', [rocAuc], [plain.rocAuc])
  if (!(rocAucInterval.lower < rocAuc && rocAuc < rocAucInterval.upper)) {
    throw new Error('The interval does not hold its estimate.')
  }
  return milliseconds - plain.milliseconds
}

console.log(JSON.stringify({ firstTime: await timeBootstrap() }))
for await (const _ of createInterface(process.stdin)) console.log(await timeBootstrap())
