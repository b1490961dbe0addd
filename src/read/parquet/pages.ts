// The pages of one chunk: fetched one at a time, and unpacked only when they are decoded.

import type { Encoding } from 'hyparquet/src/types.js'
import type { BackendName } from '../../backend/backend.js'
import { crc32 } from '../binary/crc32.js'
import { Cursor, ENDS_EARLY } from '../binary/cursor.js'
import { ensure, ensureRoom } from '../binary/damage.js'
import type { Lists } from '../binary/lists.js'
import { type Codec, loadCodec } from '../codecs/load.js'
import type { Decompress } from '../codecs/output.js'
import type { Scalars } from '../columnar.js'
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

export type Sections = Record<'repetitions' | 'definitions' | 'values', Uint8Array>

export interface Page extends PagePlan {
  /** The next call, on any page, overwrites the result. */
  unpack(): Sections
}

export interface Rows {
  count: number
  values: Scalars | Lists
}

/** Takes consecutive pages that hold whole rows. */
export type Decode = (pages: Page[], dictionary?: Page) => Rows

export const usesDictionary = ({ encoding }: PagePlan) =>
  encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY'

export const slotsIn = (pages: PagePlan[]) => pages.reduce((sum, { slots }) => sum + slots, 0)

export function ensurePageRoom(cost: number, memory: number): void {
  ensureRoom(cost, memory, 'a page', 'write the file with smaller row groups')
}

let scratch = new Uint8Array(0)
const MAX_KEPT_SCRATCH = 1 << 22

function decompressed(stored: Uint8Array, length: number, decompress?: Decompress): Uint8Array {
  if (!decompress) return stored
  ensure(length >= 0, ENDS_EARLY)
  if (length > scratch.length && length <= MAX_KEPT_SCRATCH)
    scratch = new Uint8Array(length + (length >> 2))
  const plain = length <= scratch.length ? scratch.subarray(0, length) : new Uint8Array(length)
  if (length !== 0) decompress(stored, plain)
  return plain
}

function unpack(page: PagePlan, stored: Uint8Array, leaf: Leaf, decompress?: Decompress): Sections {
  if (page.v2Levels) {
    const cursor = new Cursor(stored)
    const repetitions = cursor.take(page.v2Levels.repetitionBytes)
    const definitions = cursor.take(page.v2Levels.definitionBytes)
    const length = page.plainBytes - cursor.position
    const values = decompressed(cursor.take(cursor.left), length, decompress)
    return { repetitions, definitions, values }
  }
  const cursor = new Cursor(decompressed(stored, page.plainBytes, decompress))
  const levels = (exist: boolean) => cursor.take(exist && !page.isDictionary ? cursor.uint(4) : 0)
  const repetitions = levels(leaf.itemLevel !== undefined)
  const definitions = levels(leaf.valueLevel > 0)
  return { repetitions, definitions, values: cursor.take(cursor.left) }
}

export async function* pagesOf(
  source: Seekable,
  { leaf, codec, pages }: Chunk,
  backend?: BackendName,
): AsyncGenerator<Page> {
  const decompress = codec && (await loadCodec(codec, backend))
  for (const page of pages) {
    const stored = await source.slice(page.start, page.start + page.storedBytes)
    ensure(stored.length === page.storedBytes, ENDS_EARLY)
    ensure(page.crc === undefined || (crc32(stored) | 0) === page.crc, 'a page fails its checksum')
    yield {
      ...page,
      unpack: () => unpack(page, stored, leaf, page.isCompressed ? decompress : undefined),
    }
  }
}
