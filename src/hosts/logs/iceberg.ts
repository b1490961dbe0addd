// An Iceberg table lists its files in Avro, which is not read. Its metadata gives their number and
// total size, so the files in data/ are taken only where they agree with both.

import { counted, grouped, quoted } from '../../text.js'
import { isData } from '../folders.js'
import { Doubt, type Listing, type Tree } from './listing.js'

/** As in v3.metadata.json and 00003-UUID.gz.metadata.json. The group is the version. */
export const ICEBERG_METADATA =
  /^(?:v|(?=\d{5,6}-))(\d+)(?:-[^.]*)?(?:\.gz)?\.metadata\.json(?:\.gz)?$/
export const ICEBERG_SNAPSHOT = /^snap-.*\.avro$/

const LATEST_FORMAT = 3

/** A primitive's name, a struct, or a list. */
type Type = string | { fields?: { id: number; name: string; type: Type }[]; element?: Type }

interface Metadata {
  'format-version': number
  'current-schema-id'?: number
  'current-snapshot-id'?: number | null
  schemas?: (Exclude<Type, string> & { 'schema-id': number })[]
  snapshots?: { 'snapshot-id': number; summary?: Record<string, string> }[]
  properties?: Record<string, string>
}

function latestIn(tree: Tree, log: string): Metadata {
  const [latest, next] = [...tree.namesIn(log)]
    .map((name) => ({ name, version: Number(ICEBERG_METADATA.exec(name)?.[1]) }))
    .filter(({ version }) => version >= 0)
    .sort((a, b) => b.version - a.version)
  if (!latest || latest.version === next?.version)
    throw new Doubt('only its catalog knows which metadata is current')
  return JSON.parse(tree.textOf(`${log}/${latest.name}`))
}

/** Each field's id and name, at any depth. */
function fieldsOf(type: Type | undefined): [number, string][] {
  if (typeof type !== 'object') return []
  const { fields = [], element } = type
  const named = fields.map(({ id, name }): [number, string] => [id, name])
  return [...named, ...fields.flatMap((field) => fieldsOf(field.type)), ...fieldsOf(element)]
}

/** Iceberg finds a column by its id, and a file keeps the names that it was written with. */
function checkNames({ schemas = [], properties, 'current-schema-id': id }: Metadata): void {
  const current = schemas.find((schema) => schema['schema-id'] === id)
  // Ids count from 0, so a larger one shows that a schema has expired.
  if (!current || schemas.some((schema) => schema['schema-id'] >= schemas.length))
    throw new Doubt("its metadata lacks the history of its columns' names")
  const names = new Map(fieldsOf(current))
  const changed = schemas.flatMap(fieldsOf).find(([field, name]) => names.get(field) !== name)
  if (changed) throw new Doubt(`its column ${quoted(changed[1])} has been renamed or dropped`)
  if (properties?.['schema.name-mapping.default'])
    throw new Doubt('it has a name mapping, for files that were written outside it')
}

function totalsOf({ snapshots, 'current-snapshot-id': id }: Metadata): [number, number] {
  const current = snapshots?.find((snapshot) => snapshot['snapshot-id'] === id)
  if (!current) throw new Doubt('nothing has been committed to it')
  const totals = ['data-files', 'files-size', 'delete-files'].map((name) =>
    Number(current.summary?.[`total-${name}`]),
  )
  if (totals.some(Number.isNaN)) throw new Doubt("its metadata lacks its files' number or size")
  if (totals[2] > 0) throw new Doubt('delete files mark some of their rows as deleted')
  return [totals[0], totals[1]]
}

export function icebergListing(tree: Tree, folder: string): Listing {
  const metadata = latestIn(tree, `${folder}/metadata`)
  if (!(metadata['format-version'] <= LATEST_FORMAT))
    throw new Doubt(`its format is not one of versions 1 to ${LATEST_FORMAT}`)
  const [count, bytes] = totalsOf(metadata)
  checkNames(metadata)

  const filesIn = (inner: string): string[] =>
    [...tree.namesIn(`${folder}/${inner}`)]
      .filter(isData)
      .map((name) => `${inner}/${name}`)
      .flatMap((path) => (tree.isFolder(`${folder}/${path}`) ? filesIn(path) : path))
  const paths = filesIn('data')
  const size = paths.reduce((sum, path) => sum + tree.sizeOf(`${folder}/${path}`), 0)
  if (paths.length === count && size === bytes)
    return new Map(paths.map((path) => [path, undefined]))
  throw new Doubt(
    `it has ${counted(count, 'file')} of ${grouped(bytes)} bytes, but data/ holds ${grouped(paths.length)} of ${grouped(size)}, so some are replaced, uncommitted or missing`,
  )
}
