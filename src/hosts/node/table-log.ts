// Delta, Iceberg, Hudi and Spark's streaming sink keep a log of which files belong to a table. The
// folder also holds files that were replaced or never committed, whose rows must not be counted.

import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from './io-error.js'

export interface TableLog {
  format: 'Delta' | 'Iceberg' | 'Hudi' | 'Spark streaming'
  folder: string
  /** Whether the log shows that rows were only ever added. */
  isAppendOnly: boolean
  /** The names of the table's files, where the log is simple enough to list them. */
  members?: Set<string>
}

function filesOfLog(folder: string, pattern: RegExp): { name: string; text(): string }[] {
  if (!existsSync(folder)) return []
  return attempt('read', folder, () => readdirSync(folder))
    .filter((name) => pattern.test(name))
    .map((name) => ({
      name,
      text: () => attempt('read', folder, () => readFileSync(join(folder, name), 'utf8')),
    }))
}

function logIn(folder: string): TableLog | undefined {
  if (existsSync(join(folder, '_delta_log'))) {
    const commits = filesOfLog(join(folder, '_delta_log'), /^\d+\.json$/)
    const isAppendOnly =
      commits.some(({ name }) => /^0+\./.test(name)) &&
      !commits.some(({ text }) => /"remove"\s*:/.test(text()))
    return { format: 'Delta', folder, isAppendOnly }
  }
  if (existsSync(join(folder, '.hoodie'))) return { format: 'Hudi', folder, isAppendOnly: false }
  const versions = filesOfLog(join(folder, 'metadata'), /\.metadata\.json$/)
  if (versions.length > 0) {
    const isAppendOnly = !versions.some(({ text }) => /"operation"\s*:\s*"(?!append")/.test(text()))
    return { format: 'Iceberg', folder, isAppendOnly }
  }
  const batches = filesOfLog(join(folder, '_spark_metadata'), /^\d+(?:\.compact)?$/)
  if (batches.length === 0) return undefined
  // Each part's name holds a UUID, so names still match after the folder has been moved.
  const paths = batches.flatMap(({ text }) => [...text().matchAll(/"path"\s*:\s*"([^"]*)"/g)])
  const members = new Set(paths.map(([, path]) => basename(path)))
  return { format: 'Spark streaming', folder, isAppendOnly: true, members }
}

/** Gives a function that finds the log of the table that a file lies in, at any depth. */
export function logFinder(): (path: string) => TableLog | undefined {
  const known = new Map<string, TableLog | undefined>()
  function logAbove(path: string): TableLog | undefined {
    const folder = dirname(path)
    if (folder === path) return undefined
    if (!known.has(folder)) known.set(folder, logIn(folder) ?? logAbove(folder))
    return known.get(folder)
  }
  return (path) => logAbove(resolve(path))
}
