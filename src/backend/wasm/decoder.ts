// Marshals Parquet's pages to assembly/decode.

import binary from '#wasm/decode'
import { type Constants, instantiate } from './instantiate.js'

interface Kernels extends Constants<'PACKED' | 'PLAIN' | 'RUNS' | 'CODES' | 'REGION_BYTES'> {
  expandSnappy(packedLength: number, length: number): number
  readRuns(...addressAndSizes: number[]): number
}

/**
 * Each method gives up on input that is corrupt or too large. Its twin in src/read then does the
 * work, or reports the fault.
 */
export interface Decoder {
  /** The next call overwrites the result. */
  expandSnappy(tags: Uint8Array, length: number): Uint8Array | undefined
  readRuns(bytes: Uint8Array, width: number, limit: number, into: Int8Array | Int32Array): boolean
}

export function createWasmDecoder(): Decoder {
  const kernels = instantiate<Kernels>(binary)
  const { buffer } = kernels.memory
  const most = kernels.REGION_BYTES.value
  const [packed, plain, runs, codes] = (['PACKED', 'PLAIN', 'RUNS', 'CODES'] as const).map(
    (name) => new Uint8Array(buffer, kernels[name].value, most),
  )
  return {
    expandSnappy(tags, length) {
      if (Math.max(tags.length, length) > most) return undefined
      packed.set(tags)
      return kernels.expandSnappy(tags.length, length) ? plain.subarray(0, length) : undefined
    },

    readRuns(bytes, width, limit, into) {
      const { length, byteLength, byteOffset, BYTES_PER_ELEMENT } = into
      if (Math.max(bytes.length, byteLength) > most) return false
      if (bytes.buffer !== buffer) runs.set(bytes)
      const from = (bytes.buffer === buffer ? bytes : runs).byteOffset
      if (!kernels.readRuns(from, bytes.length, width, limit, length, BYTES_PER_ELEMENT))
        return false
      new Uint8Array(into.buffer, byteOffset, byteLength).set(codes.subarray(0, byteLength))
      return true
    },
  }
}
