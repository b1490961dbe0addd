// Apart from choose.ts, so that the array API's bundle holds no scanner.

import type { BackendName } from './backend.js'
import { tryWasm } from './choose.js'
import { createJsScanner } from './js/scanner.js'
import type { Scanner } from './scanner.js'
import { createWasmScanner } from './wasm/scanner.js'

/** Makes a getter that starts a scanner on first use. Files read side by side each need their own. */
export function lazyScanner(wanted?: BackendName): () => Scanner {
  let scanner: Scanner | undefined
  return () => {
    scanner ??= tryWasm(createWasmScanner, wanted) ?? createJsScanner()
    return scanner
  }
}
