// Zstandard: by zstddec, or by fzstd where there is no WebAssembly.

import { Decompress } from 'fzstd'
import { ZSTDDecoder } from 'zstddec'
import type { BackendName } from '../../backend/backend.js'
import { tryWasm } from '../../backend/choose.js'
import { type Expand, filling } from './output.js'

/** zstddec holds its input and output in one heap, and does not notice when that is full. */
const MAX_WASM_BYTES = 1 << 30

/** As a stream, since fzstd's single call pads short data with zeros. */
const inJavaScript = filling((input, output) => {
  new Decompress((block) => output.literal(block, 0, block.length)).push(input, true)
})

async function readDataUrl(url: string) {
  const text = atob(url.slice(url.indexOf(',') + 1))
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))
  return { arrayBuffer: async () => bytes.buffer }
}

/**
 * zstddec fetches its embedded module from a data: URL. The page's policy allows no fetch, and
 * Node would load its HTTP client, so `fetch` is replaced for this one synchronous call.
 */
function start(decoder: ZSTDDecoder): Promise<void> {
  const { fetch } = globalThis
  Object.assign(globalThis, { fetch: readDataUrl })
  try {
    return decoder.init()
  } finally {
    globalThis.fetch = fetch
  }
}

export async function loadZstd(backend?: BackendName): Promise<Expand> {
  if (backend === 'js') return inJavaScript
  const decoder = new ZSTDDecoder()
  try {
    await start(decoder)
  } catch (cause) {
    // The failure is an error only where WebAssembly was asked for.
    tryWasm(() => {
      throw cause
    }, backend)
    return inJavaScript
  }
  return (input, length) =>
    input.length + length > MAX_WASM_BYTES
      ? inJavaScript(input, length)
      : decoder.decode(input, length)
}
