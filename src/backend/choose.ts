// Starts WebAssembly, and falls back to JavaScript where it cannot start: without
// SIMD, under a Content Security Policy that forbids it, or with too little address space.

import { RocsweepError } from '../errors.js'
import type { BackendName } from './backend.js'

/** Tries WebAssembly unless `wanted` is 'js'. A failure is an error only if `wanted` is 'wasm'. */
export function tryWasm<Kernels>(create: () => Kernels, wanted?: BackendName): Kernels | undefined {
  try {
    return wanted === 'js' ? undefined : create()
  } catch (cause) {
    if (wanted !== 'wasm') return undefined
    const message = `WebAssembly cannot start here (${cause}). Use the js backend.`
    throw new RocsweepError('BACKEND_UNAVAILABLE', message, { cause })
  }
}
