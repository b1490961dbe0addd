// Each codec starts when a file first needs it.

import { tryWasm } from '../../backend/choose.js'
import { crc32 } from '../binary/crc32.js'
import { viewOf } from '../binary/cursor.js'
import { damage, ensure } from '../binary/damage.js'
import { lz4Frame, lz4Hadoop, lz4Raw } from './lz4.js'
import { CORRUPT, type Decompress } from './output.js'
import { snappy } from './snappy.js'

/** Libraries report bad input with errors of their own. */
function fromLibrary(decompress: (input: Uint8Array, into: Uint8Array) => Uint8Array): Decompress {
  return (input, into) => {
    let output: Uint8Array
    try {
      output = decompress(input, into)
    } catch {
      throw damage(CORRUPT)
    }
    ensure(output.length === into.length, CORRUPT)
    if (output.buffer !== into.buffer) into.set(output)
  }
}

const LOADERS = {
  snappy: async () => snappy,
  lz4Raw: async () => lz4Raw,
  lz4Frame: async () => lz4Frame,
  lz4Hadoop: async () => lz4Hadoop,

  async zstd() {
    const { createZstd } = await import('./zstd/frames.js')
    const { createJsHuffman, createWasmHuffman } = await import('./zstd/huffman.js')
    return createZstd(tryWasm(createWasmHuffman) ?? createJsHuffman())
  },

  async gzip() {
    const { gunzipSync } = await import('fflate')
    return fromLibrary((input, out) => {
      const output = gunzipSync(input, { out })
      ensure(crc32(output) === viewOf(input).getUint32(input.length - 8, true), CORRUPT)
      return output
    })
  },

  async brotli() {
    const { decompressBrotli } = await import('hyparquet-compressors')
    return fromLibrary((input, into) => decompressBrotli(input, into.length))
  },
} satisfies Record<string, () => Promise<Decompress>>

export type Codec = keyof typeof LOADERS

const loaded: Partial<Record<Codec, Promise<Decompress>>> = {}

export function loadCodec(codec: Codec): Promise<Decompress> {
  loaded[codec] ??= LOADERS[codec]()
  return loaded[codec]
}
