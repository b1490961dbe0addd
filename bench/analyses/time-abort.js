// Usage: node time-abort.js CALL. CALL is JSON: { path, options, abortAt? }. Prints how long
// `evaluateFile` took to settle, and whether the abort is what ended it.
import { evaluateFile } from '../../dist/node.js'

const { path, options, abortAt } = JSON.parse(process.argv[2])
const controller = new AbortController()
const { signal } = controller

const start = performance.now()
const timer = abortAt === undefined ? undefined : setTimeout(() => controller.abort(), abortAt)
let wasAborted = false
try {
  await evaluateFile(path, { ...options, signal })
} catch (error) {
  if (error !== signal.reason) throw error
  wasAborted = true
}
console.log(JSON.stringify({ milliseconds: performance.now() - start, wasAborted }))
clearTimeout(timer)
