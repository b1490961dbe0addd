// Loads a script from V8's compiled form, which saves a small run a third of its time. As with
// Python's bytecode, that form is written beside the script by the first run that can.

import {
  closeSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { Script } from 'node:vm'
import { isMainThread } from 'node:worker_threads'

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action()
  } catch {
    // The script then runs from its text.
    return undefined
  }
}

/**
 * The compiled form holds the functions that its first run used, so each `kind` of run has its own.
 */
export function requireCompiled<Exports>(filename: string, kind: string): Exports {
  // V8 checks its own version but only the script's length, so the name has the mtime.
  const { mtimeMs } = statSync(filename)
  const cache = `${filename}.${kind}-${process.versions.node}-${process.arch}-${Math.floor(mtimeMs)}.cache`
  const cachedData = attempt(() => readFileSync(cache))
  const source = `(function(exports,require,module,__filename){${readFileSync(filename, 'utf8')}\n})`
  const script = new Script(source, { filename, cachedData })
  if ((!cachedData || script.cachedDataRejected) && isMainThread)
    process.once(
      'exit',
      (status) =>
        status === 0 &&
        attempt(() => {
          const draft = openSync(`${filename}.${process.pid}.cache`, 'w')
          writeFileSync(draft, script.createCachedData())
          // V8 trusts what it is given, so the file must be whole before it has its name.
          fsyncSync(draft)
          closeSync(draft)
          renameSync(`${filename}.${process.pid}.cache`, cache)
        }),
    )
  const module = { exports: {} as Exports }
  script.runInThisContext()(module.exports, require, module, filename)
  return module.exports
}
