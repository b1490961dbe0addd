// The host in a browser: one thread, a memory budget and, where there is one, a file to spill to.

import { startStudyBackend } from '../../backend/choose-study.js'
import { boundedSpace } from '../../engine/space.js'
import type { FileHost } from '../../table/host.js'
import { diskIn } from './disk.js'
import { reportProgress } from './main-thread.js'
import type { Order } from './protocol.js'
import type { SyncFile } from './spill-files.js'

const STORE_SHARE = 2 / 3
const MIN_READER_BYTES = 24 << 20

export function browserHost({ memory, options }: Order, spillFile?: SyncFile): FileHost {
  const storeBytes = memory * STORE_SHARE
  const readerBytes = Math.max(MIN_READER_BYTES, memory - storeBytes)
  return {
    engine: {
      backend: startStudyBackend(options.backend),
      space: boundedSpace(storeBytes, diskIn(spillFile), (bytes) => new ArrayBuffer(bytes)),
    },
    readerBytes,
    // A result takes the readers' share, once they are done.
    resultBytes: readerBytes,
    allocate: (length) => new Uint8Array(length),
    helpers: () => [],
    checkpoint: async (progress) => reportProgress(progress()),
  }
}
