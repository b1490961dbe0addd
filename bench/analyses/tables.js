import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDirectoryOf } from '../cache.js'
import { benchPath, python, run } from '../process.js'

const GENERATOR = 'analyses/write_tables.py'
const OWN_GENERATORS = {
  'features.parquet': 'analyses/write_features.py',
  'searched.parquet': 'analyses/write_searched.py',
  'segments.parquet': 'analyses/write_segments.py',
}

/** The path of a table. All of one generator and size are written together, on first use. */
export function tablePath(name, rows) {
  const generator = OWN_GENERATORS[name] ?? GENERATOR
  const directory = join(cacheDirectoryOf(generator), String(rows))
  if (!existsSync(directory)) {
    const unfinished = `${directory}.part`
    rmSync(unfinished, { recursive: true, force: true })
    mkdirSync(unfinished, { recursive: true })
    run(python, [benchPath(generator), unfinished, String(rows)])
    renameSync(unfinished, directory)
  }
  return join(directory, name)
}
