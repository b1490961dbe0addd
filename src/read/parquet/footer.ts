// The end of a Parquet file: its schema, and where each row group keeps each leaf.

import type { ColumnChunk, CompressionCodec } from 'hyparquet'
import { Cursor } from '../binary/cursor.js'
import { ensure, ensureRoom, fromLibrary, unsupported } from '../binary/damage.js'
import { stringOf } from '../binary/strings.js'
import type { Codec } from '../codecs/load.js'
import type { Seekable } from '../whole.js'
import { MISDESCRIBED, skipThrift } from './guards.js'
import { ensureSchemaShape, type Field, fieldsOf, type Leaf } from './schema.js'

/** Where one leaf's pages lie in one row group. */
export interface Extent {
  leaf: Leaf
  codec?: Codec
  start: number
  end: number
  /** Its values, missing ones and empty lists included. */
  slots: number
}

interface Footer {
  fields: Field[]
  rows: number
  groups: { rows: number; extentOf(leaf: Leaf): Extent }[]
}

const CODECS: Partial<Record<CompressionCodec, Codec>> = {
  SNAPPY: 'snappy',
  GZIP: 'gzip',
  BROTLI: 'brotli',
  LZ4: 'lz4Hadoop',
  ZSTD: 'zstd',
  LZ4_RAW: 'lz4Raw',
}
const MAGIC_BYTES = 4
/** The footer's length, then the magic. */
const TAIL_BYTES = 8
/** About the memory that a byte of the footer takes once it is decoded. */
const FOOTER_GROWTH = 16

const encrypted = () => unsupported('encrypted Parquet', 'Write it again without encryption.')

/** In a damaged file, a field of the metadata may be absent or of any type. */
export function countOf(field: unknown): number {
  const count = typeof field === 'bigint' ? Number(field) : field
  ensure(typeof count === 'number' && Number.isSafeInteger(count) && count >= 0, MISDESCRIBED)
  return count
}

function extentOf(chunk: ColumnChunk | undefined, leaf: Leaf, dataEnd: number): Extent {
  if (chunk?.crypto_metadata) throw encrypted()
  if (chunk?.file_path)
    throw unsupported('a summary of other files', 'Name those files, or their directory.')
  const metadata = chunk?.meta_data
  ensure(metadata, 'the column is absent')
  const codec = CODECS[metadata.codec]
  if (!codec && metadata.codec !== 'UNCOMPRESSED')
    throw unsupported('this compression', 'Write the file with Snappy or Zstandard.')
  // Some writers give an offset of 0 for a page that is not there.
  const offsets = [metadata.data_page_offset, metadata.dictionary_page_offset ?? 0].map(countOf)
  const start = Math.min(...offsets.filter((offset) => offset > 0))
  const end = start + countOf(metadata.total_compressed_size)
  ensure(end <= dataEnd, 'the column lies outside the file')
  return { leaf, codec, start, end, slots: countOf(metadata.num_values) }
}

async function footerStart(source: Seekable): Promise<number> {
  const end = source.size - TAIL_BYTES
  ensure(end >= MAGIC_BYTES, 'the file is too short to be Parquet')
  const tail = new Cursor(await source.slice(end, source.size))
  const start = end - tail.uint(4)
  const magic = stringOf(tail.take(MAGIC_BYTES))
  if (magic === 'PARE') throw encrypted()
  ensure(magic === 'PAR1', "the file does not end with Parquet's mark")
  ensure(start >= MAGIC_BYTES, 'the footer is longer than the file')
  return start
}

export async function readFooter(source: Seekable, memory: number): Promise<Footer> {
  const start = await footerStart(source)
  const cost = (source.size - start) * FOOTER_GROWTH
  ensureRoom(cost, memory, 'the footer', 'write fewer columns or row groups')
  const bytes = await source.slice(start, source.size)
  skipThrift(new Cursor(bytes))

  const { parquetMetadata, parquetSchema } = await import('hyparquet/src/metadata.js')
  return fromLibrary(MISDESCRIBED, () => {
    const metadata = parquetMetadata(bytes, { geoparquet: false })
    ensureSchemaShape(metadata.schema)
    const groups = metadata.row_groups.map(({ num_rows, columns }) => ({
      rows: countOf(num_rows),
      extentOf: (leaf: Leaf) => extentOf(columns[leaf.index], leaf, start),
    }))
    const rows = groups.reduce((sum, group) => sum + group.rows, 0)
    ensure(rows === countOf(metadata.num_rows), "the row groups do not add up to the file's rows")
    return { fields: fieldsOf(parquetSchema(metadata)), rows, groups }
  })
}
