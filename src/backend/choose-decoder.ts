import type { BackendName } from './backend.js'
import { tryWasm } from './choose.js'
import { createWasmDecoder, type Decoder } from './wasm/decoder.js'

const started = new Map<BackendName | undefined, Decoder | undefined>()

/** One decoder for each thread. Undefined if JavaScript does the decoding. */
export function decoderFor(wanted?: BackendName): Decoder | undefined {
  if (!started.has(wanted)) started.set(wanted, tryWasm(createWasmDecoder, wanted))
  return started.get(wanted)
}
