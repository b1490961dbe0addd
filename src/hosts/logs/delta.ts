// Replays a Delta table's commits, to find the files of its latest version.

import { quoted } from '../../text.js'
import { Doubt, holds, type Listing, linesOf, missingFile, type Tree } from './listing.js'

export const DELTA_COMMIT = /^\d{20}\.json$/

const LATEST_READER = 3
/**
 * Reader features that are accepted. Any use of the first two is refused later, and the others do
 * not change a file's rows.
 */
const KNOWN_FEATURES = [
  'columnMapping',
  'deletionVectors',
  'timestampNtz',
  'v2Checkpoint',
  'vacuumProtocolCheck',
  'variantType',
]

interface Added {
  path: string
  partitionValues: Record<string, string | null>
  deletionVector?: object | null
}

interface Action {
  protocol?: { minReaderVersion: number; readerFeatures?: string[] | null }
  metaData?: { configuration?: Record<string, string> }
  add?: Added
  remove?: { path: string }
}

function* commitsIn(tree: Tree, log: string): Generator<Action[]> {
  const names = tree.namesIn(log)
  // A checkpoint's name starts with its version too.
  const last = [...names].reduce(
    (most, name) => Math.max(most, +(/^\d{20}\b/.exec(name) ?? -1)),
    -1,
  )
  if (last < 0) throw new Doubt('nothing has been committed to it')
  for (let version = 0; version <= last; version++) {
    const name = `${String(version).padStart(20, '0')}.json`
    if (!names.has(name))
      throw new Doubt(`its log lacks commit ${version}, and checkpoints are not read`)
    yield linesOf(tree.textOf(`${log}/${name}`)).map((line) => JSON.parse(line))
  }
}

function checkSettings({ protocol, metaData }: Action): void {
  if (!protocol || !metaData) throw new Doubt('its log lacks a protocol or a schema')
  if (!(protocol.minReaderVersion <= LATEST_READER))
    throw new Doubt(`it needs a reader later than version ${LATEST_READER}`)
  const unknown = protocol.readerFeatures?.find((name) => !KNOWN_FEATURES.includes(name))
  if (unknown !== undefined) throw new Doubt(`it needs the reader feature ${quoted(unknown)}`)
  if ((metaData.configuration?.['delta.columnMapping.mode'] ?? 'none') !== 'none')
    throw new Doubt("it has column mapping, so the names in its files may not be its columns'")
}

export function deltaListing(tree: Tree, folder: string): Listing {
  const settings: Action = {}
  const live = new Map<string, Added>()
  for (const actions of commitsIn(tree, `${folder}/_delta_log`)) {
    // A commit's actions have no order, and it removes and adds a file to change its deletion
    // vector.
    for (const { remove } of actions) if (remove) live.delete(decodeURIComponent(remove.path))
    for (const { add, protocol, metaData } of actions) {
      if (add) live.set(decodeURIComponent(add.path), add)
      if (protocol) settings.protocol = protocol
      if (metaData) settings.metaData = metaData
    }
  }
  checkSettings(settings)
  const listing: Listing = new Map()
  for (const [path, { deletionVector, partitionValues }] of live) {
    if (deletionVector) throw new Doubt('deletion vectors mark some of their rows as deleted')
    if (!holds(tree, folder, path)) throw missingFile(path)
    // Folders need not be named for the partitions. An empty value stands for null.
    const values = Object.entries(partitionValues)
    listing.set(path, new Map(values.map(([key, value]) => [key, value || null])))
  }
  return listing
}
