// The end of a Parquet file: its schema, and where each row group keeps each leaf.

import { Cursor } from '../binary/cursor.js'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import { stringOf } from '../binary/strings.js'
import type { Codec } from '../codecs/load.js'
import type { Seekable } from '../whole.js'
import { type Field, type Leaf, readSchema } from './schema.js'
import { readStruct, type Struct } from './thrift.js'

/** One leaf's pages in one row group. */
export interface Chunk {
  leaf: Leaf
  codec?: Codec
  start: number
  end: number
  /** Its values, missing ones and empty lists included. */
  slots: number
  plainBytes: number
}

export interface RowGroup {
  rows: number
  chunkOf(leaf: Leaf): Chunk
}

export interface Footer {
  fields: Field[]
  rows: number
  groups: Iterable<RowGroup>
}

const FILE = { schema: 2, rows: 3, groups: 4 }
const GROUP = { chunks: 1, rows: 3 }
const CHUNK = { otherFile: 1, metadata: 3, encryption: 8 }
const METADATA = { codec: 4, slots: 5, plainBytes: 6, storedBytes: 7, data: 9, dictionary: 11 }
const CODECS: Record<number, Codec | undefined> = {
  1: 'snappy',
  2: 'gzip',
  4: 'brotli',
  5: 'lz4Hadoop',
  6: 'zstd',
  7: 'lz4Raw',
}
const UNCOMPRESSED = 0
const MAGIC_BYTES = 4
/** The footer's length, then the magic. */
const TAIL_BYTES = 8

const encrypted = () => unsupported('encrypted Parquet', 'Write it again without encryption.')

function chunkOf(chunk: Struct | undefined, leaf: Leaf, dataEnd: number): Chunk {
  ensure(chunk, 'the column is absent')
  if (chunk.has(CHUNK.encryption)) throw encrypted()
  if (chunk.has(CHUNK.otherFile) && chunk.text(CHUNK.otherFile) !== '')
    throw unsupported('a summary of other files', 'Name those files, or their directory.')
  const metadata = chunk.struct(CHUNK.metadata)
  const codec = metadata.count(METADATA.codec)
  if (codec !== UNCOMPRESSED && !CODECS[codec])
    throw unsupported('this compression', 'Write the file with Snappy or Zstandard.')
  // Some writers give an offset of 0 for a page that is not there.
  const offsets = [metadata.count(METADATA.data), metadata.count(METADATA.dictionary, 0)]
  const start = Math.min(...offsets.filter((offset) => offset > 0))
  const end = start + metadata.count(METADATA.storedBytes)
  ensure(end <= dataEnd, 'the column lies outside the file')
  const [slots, plainBytes] = [metadata.count(METADATA.slots), metadata.count(METADATA.plainBytes)]
  return { leaf, codec: CODECS[codec], start, end, slots, plainBytes }
}

function* groupsOf(file: Struct, dataEnd: number): Generator<RowGroup> {
  for (const group of file.structs(FILE.groups)) {
    let chunks: Struct[] | undefined
    yield {
      rows: group.count(GROUP.rows),
      chunkOf(leaf) {
        chunks ??= [...group.structs(GROUP.chunks)]
        return chunkOf(chunks[leaf.index], leaf, dataEnd)
      },
    }
  }
}

export async function readFooter(source: Seekable, memory: number): Promise<Footer> {
  const end = source.size - TAIL_BYTES
  ensure(end >= MAGIC_BYTES, 'the file is too short to be Parquet')
  const tail = new Cursor(await source.slice(end, source.size))
  const length = tail.uint(4)
  const magic = stringOf(tail.take(MAGIC_BYTES))
  if (magic === 'PARE') throw encrypted()
  ensure(magic === 'PAR1', "the file does not end with Parquet's mark")
  const start = end - length
  ensure(start >= MAGIC_BYTES, 'the footer is longer than the file')
  ensureRoom(length, memory, 'the footer', 'write fewer columns or row groups')

  const file = readStruct(new Cursor(await source.slice(start, end)))
  const rows = file.count(FILE.rows)
  let grouped = 0
  for (const group of groupsOf(file, start)) grouped += group.rows
  ensure(grouped === rows, "the row groups do not add up to the file's rows")
  return { fields: readSchema(file.structs(FILE.schema)), rows, groups: groupsOf(file, start) }
}
