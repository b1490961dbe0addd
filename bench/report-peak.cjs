// Preloaded into the command line with --require, so that it reports its own peak memory.
const { writeSync } = require('node:fs')
const { isMainThread } = require('node:worker_threads')

if (isMainThread) {
  process.on('exit', () => writeSync(2, `\npeak bytes ${process.resourceUsage().maxRSS * 1024}\n`))
}
