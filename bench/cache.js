import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { benchPath, python, run } from './process.js'

/** Named after the generator's source, so that a change to it cannot meet stale files. */
export function cacheDirectoryOf(generator) {
  const hash = createHash('sha256')
    .update(readFileSync(benchPath(generator)))
    .digest('hex')
  return join(tmpdir(), `rocsweep-bench-${hash.slice(0, 8)}`)
}

/** The path of a file that is made from `source`. On first use, `write` is given a path to fill. */
export function cachedFile(source, name, write) {
  const directory = cacheDirectoryOf(source)
  const path = join(directory, name)
  if (!existsSync(path)) {
    mkdirSync(directory, { recursive: true })
    // An interrupted run must not leave a short file to be taken as cached.
    const partial = `${path}.${process.pid}`
    write(partial)
    renameSync(partial, path)
  }
  return path
}

const cacheDirectory = cacheDirectoryOf('shapes.js')

/** The path of a file of the standard data, written on first use. */
export function dataFile(name, rows) {
  const directory = join(cacheDirectory, String(rows))
  const path = join(directory, name)
  if (!existsSync(path)) {
    mkdirSync(directory, { recursive: true })
    // Not in this process: on Linux a child's peak RSS starts from its parent's.
    const [kind, format] = name.split('.')
    if (format === 'parquet') {
      run(python, [
        benchPath('write_parquet.py'),
        dataFile('scores.csv', rows),
        kind,
        `${path}.part`,
      ])
      renameSync(`${path}.part`, path)
    } else {
      run(process.execPath, [benchPath('write-data.js'), path, String(rows)])
    }
  }
  return path
}
