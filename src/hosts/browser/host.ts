// The host in a browser: workers, a memory budget and, where there is one, a file to spill to.

import { startStudyBackend } from '../../backend/choose-study.js'
import { boundedSpace } from '../../engine/space.js'
import type { FileHost } from '../../table/host.js'
import { diskIn } from './disk.js'
import { PortHelper } from './helper.js'
import { reportProgress } from './main-thread.js'
import type { Order } from './protocol.js'
import type { SyncFile } from './spill-files.js'

const STORE_SHARE = 2 / 3
const MIN_READER_BYTES = 24 << 20
/** A helper's memory: its heap, the kernels' scratch, the rows it is sent, and its own stores. */
const HELPER_BYTES = 128 << 20
const HELPER_STORE_BYTES = 48 << 20
/** Spilling costs more than a helper gains, so helpers take only half of the memory past this. */
const UNSHARED_BYTES = 512 << 20
/** The first worker reads the file and copies rows for all the others, so it cannot feed more. */
const MAX_HELPERS = 7

/** Lets messages in. A timer would wait for milliseconds. */
export function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel()
  port2.postMessage(0)
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close())
  })
}

export function browserHost(
  { memory, threads, options: { backend } }: Order,
  spillFile?: SyncFile,
): FileHost {
  const affordable = Math.max(0, Math.floor((memory - UNSHARED_BYTES) / 2 / HELPER_BYTES))
  const count = Math.min(threads - 1, MAX_HELPERS, affordable)
  const left = memory - count * HELPER_BYTES
  const storeBytes = left * STORE_SHARE
  const readerBytes = Math.max(MIN_READER_BYTES, (left - storeBytes) / (count + 1))
  const space = boundedSpace(storeBytes, diskIn(spillFile), (bytes) => new ArrayBuffer(bytes))
  let helpers: PortHelper[] | undefined
  return {
    engine: { backend: startStudyBackend(backend), space },
    readerBytes,
    // A result takes the readers' share, once they are done.
    resultBytes: readerBytes * (count + 1),
    allocate: (length) => new Uint8Array(length),
    helpers() {
      helpers ??= Array.from(
        { length: count },
        // While a file is read, the browser itself keeps one core busy.
        (_, index) =>
          new PortHelper(
            space.disk,
            { backend, storeBytes: HELPER_STORE_BYTES },
            index >= threads - 2,
          ),
      )
      return helpers
    },
    async checkpoint(progress) {
      reportProgress(progress())
      if (helpers?.length) await nextTurn()
    },
  }
}
