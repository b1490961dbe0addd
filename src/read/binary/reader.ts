import { fill, type Source } from '../source.js'
import { ensure } from './damage.js'

/** Gives exactly `length` bytes, which the caller may keep. */
export type ReadAt = (position: number, length: number) => Promise<Uint8Array>

const SKIP_BYTES = 1 << 16
const FILE_ENDS = 'the file ends early'

/** Reads from anywhere in a file, but only forwards in a pipe. */
export function readerOf(source: Source): ReadAt {
  let reached = 0
  async function next(into: Uint8Array): Promise<Uint8Array> {
    ensure((await fill(source, into)) === into.length, FILE_ENDS)
    reached += into.length
    return into
  }
  return async (position, length) => {
    ensure(position >= reached && length >= 0, 'an offset is out of order')
    if (source.slice) {
      ensure(position + length <= (source.size ?? 0), FILE_ENDS)
      const bytes = await source.slice(position, position + length)
      ensure(bytes.length === length, FILE_ENDS)
      return bytes
    }
    const passed = new Uint8Array(Math.min(SKIP_BYTES, position - reached))
    while (reached < position) await next(passed.subarray(0, position - reached))
    return next(new Uint8Array(length))
  }
}

/** Whether nothing follows `position`. A pipe must have been read that far. */
export async function endsAt(source: Source, position: number): Promise<boolean> {
  return source.slice
    ? (source.size ?? 0) <= position
    : (await source.read(new Uint8Array(1))) === 0
}
