// Each codec starts when a file first needs it.

import type { BackendName } from '../../backend/backend.js'
import { ensure, fromLibrary } from '../binary/damage.js'
import { lz4Frame, lz4Hadoop, lz4Raw } from './lz4.js'
import { CORRUPT, type Expand } from './output.js'

const LOADERS = {
  lz4Raw: async () => lz4Raw,
  lz4Frame: async () => lz4Frame,
  lz4Hadoop: async () => lz4Hadoop,
  snappy: async (backend) => (await import('./snappy.js')).snappyFor(backend),
  zstd: async (backend) => (await import('./zstd.js')).loadZstd(backend),
  gzip: async () => (await import('./gzip.js')).loadGzip(),
  brotli: async () => (await import('hyparquet-compressors')).decompressBrotli,
} satisfies Record<string, (backend?: BackendName) => Promise<Expand>>

export type Codec = keyof typeof LOADERS

const loaded: Record<string, Promise<Expand>> = {}

/**
 * The function returned gives exactly `length` bytes, or throws. Snappy overwrites its output on
 * the next call. The other codecs' output may be kept.
 */
export async function loadExpander(codec: Codec, backend?: BackendName): Promise<Expand> {
  const key = `${codec} ${backend}`
  loaded[key] ??= LOADERS[codec](backend)
  const expand = await loaded[key]
  return (input, length) => {
    if (length === 0) return new Uint8Array(0)
    const output = fromLibrary(CORRUPT, () => expand(input, length))
    // zstddec reports a failure only by giving nothing.
    ensure(output.length === length, CORRUPT)
    return output
  }
}
