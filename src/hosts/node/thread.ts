// What every thread of a run starts from.

import type { BackendName } from '../../backend/backend.js'
import { startStudyBackend } from '../../backend/choose-study.js'
import type { Engine } from '../../engine/ranges.js'
import { boundedSpace } from '../../engine/space.js'
import { diskIn } from './disk.js'

/** A worker's first message. Each later one is a request. */
export interface ThreadSettings {
  /** Whether messages name options as Python does. */
  usesKeywords?: boolean
  backend?: BackendName
  storeBytes: number
  tempDir: string
}

/** Rows lie in shared memory, so that any thread can sweep them without a copy. */
export function engineOf({ backend, storeBytes, tempDir }: ThreadSettings): Engine {
  const space = boundedSpace(storeBytes, diskIn(tempDir), (bytes) => new SharedArrayBuffer(bytes))
  return { backend: startStudyBackend(backend), space }
}
