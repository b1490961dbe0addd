// Each codec starts when a file first needs it. Snappy and Zstandard are ours as they are several
// times faster than the libraries', and LZ4 as the library reads no frames and pads a short block.

import type { BackendName } from '../../backend/backend.js'
import { tryWasm } from '../../backend/choose.js'
import { crc32 } from '../binary/crc32.js'
import { viewOf } from '../binary/cursor.js'
import { ensure, fromLibrary } from '../binary/damage.js'
import { lz4Frame, lz4Hadoop, lz4Raw } from './lz4.js'
import { CORRUPT, type Decompress } from './output.js'
import { snappy } from './snappy.js'

function checked(decompress: (input: Uint8Array, into: Uint8Array) => Uint8Array): Decompress {
  return (input, into) => {
    const output = fromLibrary(CORRUPT, () => decompress(input, into))
    ensure(output.length === into.length, CORRUPT)
    if (output.buffer !== into.buffer) into.set(output)
  }
}

const LOADERS = {
  snappy: async () => snappy,
  lz4Raw: async () => lz4Raw,
  lz4Frame: async () => lz4Frame,
  lz4Hadoop: async () => lz4Hadoop,

  async zstd(backend) {
    const { createZstd } = await import('./zstd/frames.js')
    const { createJsHuffman, createWasmHuffman } = await import('./zstd/huffman.js')
    return createZstd(tryWasm(createWasmHuffman, backend) ?? createJsHuffman())
  },

  async gzip() {
    const { gunzipSync } = await import('fflate')
    return checked((input, out) => {
      const output = gunzipSync(input, { out })
      ensure(crc32(output) === viewOf(input).getUint32(input.length - 8, true), CORRUPT)
      return output
    })
  },

  async brotli() {
    const { decompressBrotli } = await import('hyparquet-compressors')
    return checked((input, into) => decompressBrotli(input, into.length))
  },
} satisfies Record<string, (backend?: BackendName) => Promise<Decompress>>

export type Codec = keyof typeof LOADERS

const loaded: Record<string, Promise<Decompress>> = {}

export function loadCodec(codec: Codec, backend?: BackendName): Promise<Decompress> {
  const key = `${codec} ${backend}`
  loaded[key] ??= LOADERS[codec](backend)
  return loaded[key]
}
