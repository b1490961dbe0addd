// Delta, Iceberg, Hudi and Spark's streaming sink keep a log of which files belong to a table. The
// folder also holds files that were replaced or never committed, whose rows must not be counted.

export interface TableLog {
  format: 'Delta' | 'Iceberg' | 'Hudi' | 'Spark streaming'
  folder: string
  /** Whether the log shows that rows were only ever added. */
  isAppendOnly: boolean
  /** The names of the table's files, where the log is simple enough to list them. */
  members?: Set<string>
}

/** Folders, as a host offers them. */
export interface Tree {
  parentOf(path: string): string | undefined
  has(folder: string, inner: string): boolean
  namesIn(folder: string, inner: string): string[]
  textOf(folder: string, inner: string, name: string): string
}

/** The files of each log, by the folder that holds them. */
const LOG_FILES = {
  _delta_log: /^\d+\.json$/,
  metadata: /\.metadata\.json$/,
  _spark_metadata: /^\d+(?:\.compact)?$/,
}

/** Whether a file's text may be asked for, where a host must read it beforehand. */
export function isLogFile(path: string): boolean {
  const [name, inner] = path.split('/').reverse()
  return Object.entries(LOG_FILES).some(([each, pattern]) => each === inner && pattern.test(name))
}

function logIn(tree: Tree, folder: string): TableLog | undefined {
  const filesOfLog = (inner: keyof typeof LOG_FILES) =>
    (tree.has(folder, inner) ? tree.namesIn(folder, inner) : [])
      .filter((name) => LOG_FILES[inner].test(name))
      .map((name) => ({ name, text: () => tree.textOf(folder, inner, name) }))

  if (tree.has(folder, '_delta_log')) {
    const commits = filesOfLog('_delta_log')
    const isAppendOnly =
      commits.some(({ name }) => /^0+\./.test(name)) &&
      !commits.some(({ text }) => /"remove"\s*:/.test(text()))
    return { format: 'Delta', folder, isAppendOnly }
  }
  if (tree.has(folder, '.hoodie')) return { format: 'Hudi', folder, isAppendOnly: false }
  const versions = filesOfLog('metadata')
  if (versions.length > 0) {
    const isAppendOnly = !versions.some(({ text }) => /"operation"\s*:\s*"(?!append")/.test(text()))
    return { format: 'Iceberg', folder, isAppendOnly }
  }
  const batches = filesOfLog('_spark_metadata')
  if (batches.length === 0) return undefined
  // Each part's name holds a UUID, so names still match after the folder has been moved.
  const paths = batches.flatMap(({ text }) => [...text().matchAll(/"path"\s*:\s*"([^"]*)"/g)])
  const members = new Set(paths.map(([, path]) => path.slice(path.lastIndexOf('/') + 1)))
  return { format: 'Spark streaming', folder, isAppendOnly: true, members }
}

/** Gives a function that finds the log of the table that a file lies in, at any depth. */
export function logFinder(tree: Tree): (path: string) => TableLog | undefined {
  const known = new Map<string, TableLog | undefined>()
  function logAbove(path: string): TableLog | undefined {
    const folder = tree.parentOf(path)
    if (folder === undefined) return undefined
    if (!known.has(folder)) known.set(folder, logIn(tree, folder) ?? logAbove(folder))
    return known.get(folder)
  }
  return logAbove
}
