// The pipeline's host in a browser: one thread, no disk, and files that the visitor chose.

import { startBackend } from '../../backend/choose.js'
import { boundedSpace, noDisk } from '../../engine/space.js'
import { RocsweepError } from '../../errors.js'
import type { Host, Input, OpenSource } from '../../pipeline/host.js'
import type { Files } from '../../pipeline/opening.js'
import { printable } from '../../text.js'
import type { Job } from '../protocol.js'

/** Each read is a trip to another process, so they are large, and one is always under way. */
const READ_BYTES = 4 << 20

function openFile(file: File): OpenSource {
  async function slice(start: number, end: number): Promise<Uint8Array> {
    try {
      return new Uint8Array(await file.slice(start, end).arrayBuffer())
    } catch (cause) {
      const message = `Cannot read ${printable(file.name)}. If it is a folder, choose the files in it; if it has changed, choose it again.`
      throw new RocsweepError('IO_ERROR', message, { cause })
    }
  }
  let position = 0
  let unread: Uint8Array = new Uint8Array(0)
  let ahead: Promise<Uint8Array> | undefined
  return {
    name: file.name,
    size: file.size,
    slice,
    close() {},
    async read(into) {
      if (unread.length === 0 && position < file.size) {
        unread = await (ahead ?? slice(0, READ_BYTES))
        position += READ_BYTES
        ahead = slice(position, position + READ_BYTES)
        ahead.catch(() => {})
      }
      const taken = unread.subarray(0, into.length)
      into.set(taken)
      unread = unread.subarray(taken.length)
      return taken.length
    },
  }
}

/** Every chunk of text is searched for a quote. Browsers do that a byte at a time, and this by fours. */
class SearchableBytes extends Uint8Array {
  override includes(byte: number, from = 0): boolean {
    if (from !== 0 || this.byteOffset % 4 !== 0) return super.includes(byte, from)
    const words = new Int32Array(this.buffer, this.byteOffset, this.length >> 2)
    const wanted = Math.imul(byte, 0x01010101)
    let borrows = 0
    for (let index = 0; index < words.length; index++) {
      // Only a byte that is zero borrows without having had its top bit set.
      const differences = words[index] ^ wanted
      borrows |= (differences - 0x01010101) & ~differences
    }
    return (borrows & 0x80808080) !== 0 || super.includes(byte, words.byteLength)
  }
}

export function filesOf({ files, labels }: Job): Files {
  const inputOf = (file: File): Input => ({
    name: file.name,
    size: file.size,
    open: () => openFile(file),
  })
  return { parts: files.map(inputOf), labels: labels && [inputOf(labels)] }
}

export function browserHost(memory: number): Host {
  const disk = noDisk('This file has more rows than a browser tab can safely hold.')
  return {
    engine: {
      backend: startBackend(),
      space: boundedSpace(memory, disk, (bytes) => new ArrayBuffer(bytes)),
    },
    readerMemory: memory / 2,
    heldMemory: memory,
    allocate: (length) => new SearchableBytes(length),
    helpers: () => [],
    pause: async () => {},
  }
}
