// For formats that cannot be read from front to back.

import { spell } from '../option-names.js'
import { grouped } from '../text.js'
import { fileError } from './faults.js'
import { MAX_BYTES } from './limits.js'
import { type Source, unread } from './source.js'
import { takeHead } from './stream.js'
import type { ReadContext } from './table.js'

/**
 * All that the source has left. It may take half of the reader's memory, as growing the buffer for
 * a pipe holds its bytes twice. `what` names the content in a message: "a zip archive", say.
 */
export async function readWhole(
  source: Source,
  context: ReadContext,
  what: string,
): Promise<Uint8Array> {
  const limit = Math.min(Math.floor(context.memory / 2), MAX_BYTES)
  const { size } = source
  if ((size ?? 0) <= limit) {
    // One byte more than the size shows that the source has ended.
    const { bytes } = await takeHead(source, limit + 1, undefined, size ? size + 1 : undefined)
    if (bytes.length <= limit) return bytes
  }
  const options = limit < MAX_BYTES ? ['memory'] : []
  const remedy = limit < MAX_BYTES ? `Raise ${spell('memory')}, or save` : 'Save'
  const problem = `${what} must be held whole, and this is over the limit of ${grouped(limit)} bytes. ${remedy} the data as a plain CSV or Parquet file.`
  throw fileError('LIMIT_EXCEEDED', source.name, problem, { options })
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
