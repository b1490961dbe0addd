// Loads a script from V8's compiled form, which saves a small run a third of its time. As with
// Python's bytecode, that form is written beside the script by the first run that can.

import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { Script } from 'node:vm'

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action()
  } catch {
    // The script then runs from its text.
    return undefined
  }
}

export function requireCompiled<Exports>(filename: string): Exports {
  // V8 checks its own version, but of the script only its length.
  const { mtimeMs } = statSync(filename)
  const cache = `${filename}.${process.versions.node}-${process.arch}-${Math.floor(mtimeMs)}.cache`
  const cachedData = attempt(() => readFileSync(cache))
  const source = `(function(exports,require,module,__filename){${readFileSync(filename, 'utf8')}\n})`
  const script = new Script(source, { filename, cachedData })
  if (!cachedData)
    process.once('exit', () =>
      attempt(() => {
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData())
        renameSync(`${cache}.${process.pid}`, cache)
      }),
    )
  const module = { exports: {} as Exports }
  script.runInThisContext()(module.exports, require, module, filename)
  return module.exports
}
