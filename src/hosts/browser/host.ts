// The host in a browser: one thread, no disk, and files that the visitor chose.

import { startBackend } from '../../backend/choose.js'
import { boundedSpace, noDisk } from '../../engine/space.js'
import { RocsweepError } from '../../errors.js'
import type { Progress } from '../../options/types.js'
import { sourceOfBlocks } from '../../read/stream.js'
import type { FileHost } from '../../table/host.js'
import type { Files, Input, OpenSource } from '../../table/input.js'
import { printable } from '../../text.js'

const BLOCK_BYTES = 1 << 21

/** Reads into the same memory again and again, where the browser can: fresh pages are slow to touch. */
function blockReader(file: File): () => Promise<ReadableStreamReadResult<Uint8Array>> {
  const stream = file.stream()
  try {
    const reader = stream.getReader({ mode: 'byob' })
    let buffer = new ArrayBuffer(BLOCK_BYTES)
    return async () => {
      const block = await reader.read(new Uint8Array(buffer))
      buffer = block.value?.buffer ?? buffer
      return block
    }
  } catch {
    const reader = stream.getReader()
    return () => reader.read()
  }
}

function openFile(file: File): OpenSource {
  function unreadable(cause: unknown): never {
    const message = `Cannot read ${printable(file.name)}. If it is a folder, choose the files in it; if it has changed, choose it again.`
    throw new RocsweepError('IO_ERROR', message, { cause })
  }
  async function* blocks(): AsyncGenerator<Uint8Array> {
    const next = blockReader(file)
    const read = () => next().catch(unreadable)
    for (let block = await read(); !block.done; block = await read()) yield block.value
  }
  return {
    ...sourceOfBlocks(file.name, blocks()),
    size: file.size,
    slice: async (start, end) =>
      new Uint8Array(await file.slice(start, end).arrayBuffer().catch(unreadable)),
    close() {},
  }
}

export function filesOf({ files, labels }: { files: File[]; labels?: File }): Files {
  const inputOf = (file: File): Input => ({
    name: file.name,
    size: file.size,
    open: () => openFile(file),
  })
  return { parts: files.map(inputOf), labels: labels && [inputOf(labels)] }
}

export function browserHost(memory: number, onProgress?: (progress: Progress) => void): FileHost {
  const disk = noDisk('This file has more rows than a browser tab can safely hold.')
  return {
    engine: {
      backend: startBackend(),
      space: boundedSpace(memory, disk, (bytes) => new ArrayBuffer(bytes)),
    },
    readerBytes: memory / 2,
    resultBytes: memory / 2,
    allocate: (length) => new Uint8Array(length),
    helpers: () => [],
    checkpoint: async (progress) => onProgress?.(progress()),
  }
}
