import binary from '#wasm/sweep'
import type { Backend, BackendName } from './backend.js'
import { tryWasm } from './choose.js'
import { createJsBackend } from './js/backend.js'
import { lazily } from './lazily.js'
import type { SweepKernels } from './wasm/backend.js'
import { backendOn } from './wasm/backend.js'
import { instantiate } from './wasm/instantiate.js'

function createSweepBackend(): Backend {
  return { ...backendOn(instantiate<SweepKernels>(binary)), spare: lazily(createSweepBackend) }
}

/**
 * A backend for single metrics and curves. It lacks a study's kernels, which keeps their bundles
 * small.
 */
export function startBackend(wanted?: BackendName): Backend {
  return tryWasm(createSweepBackend, wanted) ?? createJsBackend()
}
