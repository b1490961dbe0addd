import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDirectoryOf } from '../cache.js'
import { benchPath, python, run } from '../process.js'

const GENERATOR = 'analyses/write_tables.py'

export const tablesDirectory = cacheDirectoryOf(GENERATOR)

/** The path of a table. All of one size are written together, on first use. */
export function tablePath(name, rows) {
  const directory = join(tablesDirectory, String(rows))
  if (!existsSync(directory)) {
    const unfinished = `${directory}.part`
    rmSync(unfinished, { recursive: true, force: true })
    mkdirSync(unfinished, { recursive: true })
    run(python, [benchPath(GENERATOR), unfinished, String(rows)])
    renameSync(unfinished, directory)
  }
  return join(directory, name)
}
