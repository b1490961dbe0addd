// Lists a chunk's pages before any is decoded. That refuses an oversized one early, and lets other
// threads decode flat columns without loading hyparquet.

import type { PageHeader } from 'hyparquet/src/types.js'
import { Cursor, viewOf } from '../binary/cursor.js'
import { ensure, ensureRoom, fromLibrary, unsupported } from '../binary/damage.js'
import { STRING_OVERHEAD } from '../binary/strings.js'
import type { Seekable } from '../whole.js'
import { countOf, type Extent } from './footer.js'
import { MISDESCRIBED, skipThrift } from './guards.js'
import { type Chunk, ensurePageRoom, type PagePlan } from './pages.js'
import type { Leaf } from './schema.js'

const USUAL_HEADER_BYTES = 1 << 8
const MAX_HEADER_BYTES = 1 << 24
/** About what a page's place in the list takes. */
const PLAN_BYTES = 128

/** A slot needs a code, levels and a number, beside its value. */
function slotCost({ type, itemLevels }: Leaf): number {
  const value =
    type.storage === 'fixed' ? type.element.width : type.storage === 'bytes' ? STRING_OVERHEAD : 0
  return value + (itemLevels.length === 0 ? 12 : 28)
}

/** A header does not state its length, and statistics can make it long. */
async function headerAt(source: Seekable, start: number, limit: number): Promise<Uint8Array> {
  for (let length = USUAL_HEADER_BYTES; ; length *= 8) {
    const cursor = new Cursor(await source.slice(start, start + Math.min(length, limit)))
    try {
      skipThrift(cursor)
      return cursor.bytes.subarray(0, cursor.position)
    } catch (error) {
      if (length >= limit) throw error
    }
  }
}

function planOf(header: PageHeader, start: number, leaf: Leaf): PagePlan {
  const isDictionary = header.type === 'DICTIONARY_PAGE'
  const v1 = header.type === 'DATA_PAGE' ? header.data_page_header : undefined
  const v2 = header.type === 'DATA_PAGE_V2' ? header.data_page_header_v2 : undefined
  const details = isDictionary ? header.dictionary_page_header : (v1 ?? v2)
  ensure(details, MISDESCRIBED)
  const hasOldLevels =
    v1 &&
    ((leaf.valueLevel > 0 && v1.definition_level_encoding !== 'RLE') ||
      (leaf.itemLevels.length > 0 && v1.repetition_level_encoding !== 'RLE'))
  if (hasOldLevels)
    throw unsupported('this encoding of missing values', 'Write the file with a newer library.')
  const [slots, storedBytes, plainBytes] = [
    details.num_values,
    header.compressed_page_size,
    header.uncompressed_page_size,
  ].map(countOf)
  ensure(!isDictionary || slots <= plainBytes, 'a page has too many values')
  const v2Levels = v2 && {
    repetitionBytes: countOf(v2.repetition_levels_byte_length),
    definitionBytes: countOf(v2.definition_levels_byte_length),
  }
  return {
    isDictionary,
    start,
    storedBytes,
    plainBytes,
    slots,
    encoding: isDictionary ? 'PLAIN' : details.encoding,
    cost: storedBytes + plainBytes + slots * slotCost(leaf),
    keptCost: (leaf.type.storage === 'bytes' ? plainBytes : 0) + slots * slotCost(leaf),
    crc: header.crc,
    isCompressed: v2?.is_compressed !== false,
    v2Levels,
  }
}

export async function listPages(source: Seekable, extent: Extent, memory: number): Promise<Chunk> {
  const { parquetHeader } = await import('hyparquet/src/column.js')
  const { leaf, codec, end } = extent
  const pages: PagePlan[] = []
  for (let position = extent.start, left = extent.slots; left > 0; ) {
    ensure(position < end, 'the column has too few values')
    const limit = Math.min(end - position, MAX_HEADER_BYTES, Math.floor(memory))
    const bytes = await headerAt(source, position, limit)
    const reader = { view: viewOf(bytes), offset: 0 }
    const header = fromLibrary(MISDESCRIBED, () => parquetHeader(reader))
    const start = position + bytes.length
    position = start + countOf(header.compressed_page_size)
    ensure(position <= end, 'a page runs past its column')
    if (header.type === 'INDEX_PAGE') continue

    const page = planOf(header, start, leaf)
    if (!page.isDictionary) left -= page.slots
    ensure(left >= 0, 'the column has too many values')
    ensurePageRoom(page.cost, memory)
    if (page.slots > 0) pages.push(page)
    ensureRoom(pages.length * PLAN_BYTES, memory, 'the list of pages', 'write smaller row groups')
  }
  return { leaf, codec, pages }
}
