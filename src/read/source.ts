// Bytes, wherever they come from: a file, a pipe, a browser's File, or a decompressor.

export interface Source {
  /** What messages call it. */
  name: string
  size?: number
  /** Reads the next bytes and returns how many. 0 means the end. */
  read(into: Uint8Array): Promise<number>
  /**
   * Reads from anywhere, without moving the place of `read`. Comes with `size`; a pipe has neither.
   */
  slice?(start: number, end: number): Promise<Uint8Array>
  /** The file that holds these very bytes. Decoded or piped ones have none. */
  plain?: PlainFile
  /** Plain data from which another thread of the same host can open these very bytes. */
  file?: object
}

export interface PlainFile {
  /** Where another thread can open it. */
  path: string
  /** Tells this file from another that takes its path. */
  identity: string
  /** Where the source's next bytes lie. */
  position(): number
  /** Fills `into` as far as the file goes, and returns how far that is. */
  readAt(into: Uint8Array, position: number): number
}

/** Reads until `into` is full or the source ends, so that no result depends on how bytes arrive. */
export async function fill(source: Source, into: Uint8Array): Promise<number> {
  let filled = 0
  while (filled < into.length) {
    const count = await source.read(into.subarray(filled))
    if (count === 0) break
    filled += count
  }
  return filled
}

/** The source, with `bytes` put back in front of what it has left. */
export function unread(source: Source, bytes: Uint8Array): Source {
  let rest = bytes
  const { plain } = source
  return {
    ...source,
    plain: plain && { ...plain, position: () => plain.position() - rest.length },
    async read(into) {
      if (rest.length === 0) return source.read(into)
      const count = Math.min(rest.length, into.length)
      into.set(rest.subarray(0, count))
      rest = rest.subarray(count)
      return count
    },
  }
}

/**
 * The first `length` bytes, or all if there are fewer, and a source that still starts with them.
 */
export async function peek(source: Source, length: number): Promise<[Uint8Array, Source]> {
  const buffer = new Uint8Array(length)
  const head = buffer.subarray(0, await fill(source, buffer))
  return [head, unread(source, head)]
}
