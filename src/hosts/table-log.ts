// Delta, Iceberg, Hudi and Spark's streaming sink keep a log of what a table holds. The folder may
// have replaced or uncommitted files, and files may have deleted rows or renamed columns. So files
// are read only where the log shows that they are valid as plain files.

import { RocsweepError } from '../errors.js'
import { printable } from '../text.js'
import type { Logged } from './folders.js'
import { DELTA_COMMIT, deltaListing } from './logs/delta.js'
import { ICEBERG_METADATA, ICEBERG_SNAPSHOT, icebergListing } from './logs/iceberg.js'
import { Doubt, type Listing, type Tree } from './logs/listing.js'
import { STREAM_BATCH, streamListing } from './logs/stream.js'

interface Format {
  name: string
  /** The folder that holds the log. */
  inner: string
  /** Where that folder's name is a common one, the files in it that mark a table. */
  marks?: RegExp[]
  /** The files whose text is read. */
  texts?: RegExp
  listing(tree: Tree, folder: string): Listing
}

const FORMATS: Format[] = [
  { name: 'Delta', inner: '_delta_log', texts: DELTA_COMMIT, listing: deltaListing },
  {
    name: 'Hudi',
    inner: '.hoodie',
    listing() {
      throw new Doubt('its timeline, which says which of them are current, is not read')
    },
  },
  {
    name: 'Iceberg',
    inner: 'metadata',
    marks: [ICEBERG_METADATA, ICEBERG_SNAPSHOT],
    texts: ICEBERG_METADATA,
    listing: icebergListing,
  },
  {
    name: 'Spark streaming',
    inner: '_spark_metadata',
    texts: STREAM_BATCH,
    listing: streamListing,
  },
]

interface TableLog {
  format: string
  folder: string
  listing: Listing | Doubt
}

/** Whether a file's text may be asked for, where a host must read it beforehand. */
export function isLogFile(path: string): boolean {
  const [name, folder] = path.split('/').reverse()
  return FORMATS.some(({ inner, texts }) => inner === folder && texts?.test(name))
}

function logIn(tree: Tree, folder: string): TableLog | undefined {
  const format = FORMATS.find(({ inner, marks }) => {
    const log = `${folder}/${inner}`
    if (!marks) return tree.isFolder(log)
    return [...tree.namesIn(log)].some((name) => marks.some((mark) => mark.test(name)))
  })
  if (!format) return undefined
  try {
    return { format: format.name, folder, listing: format.listing(tree, folder) }
  } catch (error) {
    if (error instanceof RocsweepError) throw error
    // Any other error comes of a log that does not unpack or parse, or that lacks a field.
    const listing = error instanceof Doubt ? error : new Doubt('its log is damaged')
    return { format: format.name, folder, listing }
  }
}

/** Gives a function that finds the log of the table that a file lies in, at any depth. */
function logFinder(tree: Tree): (path: string) => TableLog | undefined {
  const known = new Map<string, TableLog | undefined>()
  function logAbove(path: string): TableLog | undefined {
    const folder = tree.parentOf(path)
    if (folder === undefined) return undefined
    if (!known.has(folder)) known.set(folder, logIn(tree, folder) ?? logAbove(folder))
    return known.get(folder)
  }
  return logAbove
}

function refusalOf({ format, folder, listing }: TableLog): RocsweepError {
  const table = `${printable(folder)} is a table in the ${format} format`
  const [code, problem] =
    listing instanceof Doubt
      ? (['MALFORMED_FILE', `whose files cannot be taken as they lie: ${listing.message}`] as const)
      : (['EMPTY_INPUT', 'whose log lists no file that was given'] as const)
  const remedy = 'Read the table with Spark or its own library, and export it as Parquet.'
  return new RocsweepError(code, `${table}, ${problem}. ${remedy}`, { file: folder })
}

/**
 * Leaves out the files that a table's log does not list, and refuses a table that is in doubt.
 * `isOneFile` says that the user asked for a file and not a table: a doubt is then only a warning.
 */
export function committed<File extends Logged>(
  files: readonly File[],
  tree: Tree,
  pathsOf: (file: File) => string[],
  isOneFile: boolean,
): File[] {
  const logOf = logFinder(tree)
  const given = new Set<TableLog>()
  const read = new Set<TableLog>()
  const kept = files.flatMap((file) => {
    const path = pathsOf(file).find(logOf)
    const log = path && logOf(path)
    if (!log) return file
    given.add(log)
    const within = path.slice(log.folder.length).replace(/^\//, '')
    if (log.listing instanceof Doubt || !log.listing.has(within)) {
      if (!isOneFile) return []
      const doubt = `${printable(file.name)} was read alone, and may not hold its table's current rows and columns. ${refusalOf(log).message}`
      return { ...file, doubt }
    }
    read.add(log)
    const logged = log.listing.get(within) ?? []
    return { ...file, partitions: new Map([...(file.partitions ?? []), ...logged]) }
  })
  const unread = [...given].find((log) => !read.has(log))
  if (unread && !isOneFile) throw refusalOf(unread)
  return kept
}
