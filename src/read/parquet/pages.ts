// The pages of one chunk: fetched one at a time, and unpacked only when they are decoded.

import type { Encoding } from 'hyparquet/src/types.js'
import type { BackendName } from '../../backend/backend.js'
import { decoderFor } from '../../backend/choose-decoder.js'
import type { Decoder } from '../../backend/wasm/decoder.js'
import { reusable } from '../../engine/rows.js'
import { Cursor, ENDS_EARLY } from '../binary/cursor.js'
import { ensure, ensureRoom } from '../binary/damage.js'
import { type Codec, loadExpander } from '../codecs/load.js'
import type { Expand } from '../codecs/output.js'
import type { Seekable } from '../whole.js'
import type { Leaf } from './schema.js'

export interface PagePlan {
  isDictionary: boolean
  start: number
  storedBytes: number
  plainBytes: number
  /** Its values, missing ones and empty lists included. */
  slots: number
  encoding: Encoding
  /** About the memory that it takes, stored and decoded. */
  cost: number
  /** The part of `cost` that stays once it is decoded. */
  keptCost: number
  crc?: number
  isCompressed: boolean
  /** The second version of a data page leaves its levels uncompressed. */
  v2Levels?: { repetitionBytes: number; definitionBytes: number }
}

/** One leaf's pages in one row group. */
export interface Chunk {
  leaf: Leaf
  codec?: Codec
  pages: PagePlan[]
}

type Sections = Record<'repetitions' | 'definitions' | 'values', Uint8Array>

export interface Page extends PagePlan {
  decoder?: Decoder
  /** The result lasts until another page is unpacked. */
  unpack(): Sections
}

export const usesDictionary = ({ encoding }: PagePlan) =>
  encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY'

export function ensurePageRoom(cost: number, memory: number): void {
  ensureRoom(cost, memory, 'a page', 'write the file with smaller row groups')
}

function unpack(page: PagePlan, stored: Uint8Array, leaf: Leaf, expand?: Expand): Sections {
  const plain = (bytes: Uint8Array, length: number) => expand?.(bytes, length) ?? bytes
  if (page.v2Levels) {
    const cursor = new Cursor(stored)
    const repetitions = cursor.take(page.v2Levels.repetitionBytes)
    const definitions = cursor.take(page.v2Levels.definitionBytes)
    const length = page.plainBytes - cursor.position
    ensure(!expand || length >= 0, ENDS_EARLY)
    return { repetitions, definitions, values: plain(cursor.take(cursor.left), length) }
  }
  const cursor = new Cursor(plain(stored, page.plainBytes))
  const levels = (exist: boolean) => cursor.take(exist && !page.isDictionary ? cursor.uint(4) : 0)
  const repetitions = levels(leaf.itemLevels.length > 0)
  const definitions = levels(leaf.valueLevel > 0)
  return { repetitions, definitions, values: cursor.take(cursor.left) }
}

const MAX_REUSED_BYTES = 1 << 22

const takeBytes = reusable(Uint8Array)

/** A plain file's pages share one buffer, since allocating costs more than reading. */
async function readerOf(
  source: Seekable,
  { start, storedBytes }: PagePlan,
): Promise<() => Uint8Array> {
  const { plain } = source
  if (!plain || storedBytes > MAX_REUSED_BYTES) {
    const bytes = await source.slice(start, start + storedBytes)
    return () => bytes
  }
  return () => {
    const bytes = takeBytes(storedBytes)
    return bytes.subarray(0, plain.readAt(bytes, start))
  }
}

export async function fetchPage(
  source: Seekable,
  { leaf, codec }: Chunk,
  page: PagePlan,
  backend?: BackendName,
): Promise<Page> {
  const expand = codec && page.isCompressed ? await loadExpander(codec, backend) : undefined
  const { crc32 } = page.crc === undefined ? {} : await import('../binary/crc32.js')
  const read = await readerOf(source, page)
  function stored(): Uint8Array {
    const bytes = read()
    ensure(bytes.length === page.storedBytes, ENDS_EARLY)
    ensure(!crc32 || (crc32(bytes) | 0) === page.crc, 'a page fails its checksum')
    return bytes
  }
  return {
    ...page,
    decoder: decoderFor(backend),
    unpack: () => unpack(page, stored(), leaf, expand),
  }
}
