// For formats that cannot be read from front to back.

import { RocsweepError } from '../errors.js'
import { grouped, printable } from '../text.js'
import { joinedBytes } from './binary/cursor.js'
import { MAX_BYTES } from './binary/damage.js'
import { fill, type Source, unread } from './source.js'
import type { ReadContext } from './table.js'

const PART_BYTES = 1 << 20

/**
 * All that the source has left. It may take half of the reader's memory, as joining the parts of a
 * pipe holds them twice. `what` names the content in a message: "a workbook", say.
 */
export async function readWhole(
  source: Source,
  context: ReadContext,
  what: string,
): Promise<Uint8Array> {
  const limit = Math.min(Math.floor(context.memory / 2), MAX_BYTES)
  function check(length: number): void {
    if (length <= limit) return
    const remedy = limit < MAX_BYTES ? 'Raise --memory, or save' : 'Save'
    const message = `${printable(source.name)}: ${what} must be held whole, and this is over the limit of ${grouped(limit)} bytes. ${remedy} the data as a plain CSV or Parquet file.`
    throw new RocsweepError('LIMIT_EXCEEDED', message)
  }

  check(source.size ?? 0)
  const parts: Uint8Array[] = []
  let length = 0
  // One byte more than the size shows that the source has ended.
  for (let room = (source.size ?? PART_BYTES) + 1; ; room = PART_BYTES) {
    const part = new Uint8Array(Math.min(room, limit + 1 - length))
    const count = await fill(source, part)
    parts.push(part.subarray(0, count))
    length += count
    check(length)
    if (count < part.length) break
  }
  return parts.length === 1 ? parts[0] : joinedBytes(parts)
}

export type Seekable = Source & Required<Pick<Source, 'size' | 'slice'>>

/** The source itself if it can be read from anywhere, and otherwise a copy in memory. */
export async function seekable(
  source: Source,
  context: ReadContext,
  what: string,
): Promise<Seekable> {
  if (source.slice && source.size !== undefined) return source as Seekable
  const bytes = await readWhole(source, context, what)
  return {
    name: source.name,
    size: bytes.length,
    slice: async (start, end) => bytes.subarray(start, end),
    read: unread(source, bytes).read,
  }
}
