import type { Backend, BackendName } from './backend.js'
import { tryWasm } from './choose.js'
import { createJsBackend } from './js/backend.js'
import { createStudyBackend } from './wasm/study.js'

/** A backend with every kernel, and scratch memory of its own. */
export function startStudyBackend(wanted?: BackendName): Backend {
  return tryWasm(createStudyBackend, wanted) ?? createJsBackend()
}
