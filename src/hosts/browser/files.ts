// Reads blobs in a worker. In WebKit, a worker started from a page on disk cannot, so the main
// thread reads whatever the worker fails to.

import { sourceOfBlocks } from '../../read/stream.js'
import type { Input, OpenSource } from '../../table/input.js'
import { partitionsOf, warningsOf } from '../folders.js'
import { mainThread } from './main-thread.js'
import { unreadable } from './parts.js'
import type { Part } from './protocol.js'

const BLOCK_BYTES = 1 << 21

/** Reuses one buffer where the browser can, since fresh memory is slow to touch. */
function blockReader(blob: Blob): () => Promise<ReadableStreamReadResult<Uint8Array>> {
  const stream = blob.stream()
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

async function readOnMainThread({ id, name }: Part, start: number, end: number) {
  try {
    return await mainThread.ask('read', id, start, end)
  } catch (cause) {
    throw unreadable(name, cause)
  }
}

async function* blocksOf(part: Part): AsyncGenerator<Uint8Array> {
  let position = 0
  try {
    const read = blockReader(part.blob)
    for (let block = await read(); !block.done; block = await read()) {
      position += block.value.length
      yield block.value
    }
  } catch {
    // At least once, since a folder may have a size of 0 and must still fail.
    do {
      yield new Uint8Array(await readOnMainThread(part, position, position + BLOCK_BYTES))
      position += BLOCK_BYTES
    } while (position < part.blob.size)
  }
}

export async function bytesOf(part: Part, start = 0, end = part.blob.size): Promise<Uint8Array> {
  const reading = part.blob.slice(start, end).arrayBuffer()
  return new Uint8Array(await reading.catch(() => readOnMainThread(part, start, end)))
}

export function openPart(part: Part): OpenSource {
  const { blob, name } = part
  return {
    ...sourceOfBlocks(name, blocksOf(part)),
    size: blob.size,
    file: part,
    slice: (start, end) => bytesOf(part, start, end),
    close() {},
  }
}

export function inputsOf(parts: readonly Part[]): Input[] {
  return parts.map((part) => ({
    name: part.name,
    size: part.blob.size,
    partitions: new Map([...partitionsOf(part.name), ...(part.partitions ?? [])]),
    open: () => openPart(part),
  }))
}

export function inputWarnings(main: readonly Part[], chooseOn: readonly Part[] = []): string[] {
  return warningsOf(main, chooseOn, ({ id }) => id)
}
