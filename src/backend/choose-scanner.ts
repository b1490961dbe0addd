// Apart from choose.ts, so that the array API's bundle holds no scanner.

import type { BackendName } from './backend.js'
import { tryWasm } from './choose.js'
import { createJsScanner } from './js/scanner.js'
import { type Scanner, USUAL_TEXT_BYTES } from './scanner.js'
import { createWasmScanner } from './wasm/scanner.js'

/**
 * Leaves long texts to JavaScript. Room for them would make the module's memory so large that
 * starting it triggers a full garbage collection in V8, on every thread.
 */
function forAnyLength(usual: Scanner): Scanner {
  let long: Scanner | undefined
  let current = usual
  return {
    textMemory: usual.textMemory,
    findFields(text, syntax) {
      current = usual
      if (text.length > USUAL_TEXT_BYTES) current = long ??= createJsScanner()
      return current.findFields(text, syntax)
    },
    findRows: (columns) => current.findRows(columns),
    findValues(text, paths) {
      current = usual
      return text.length > USUAL_TEXT_BYTES ? undefined : usual.findValues?.(text, paths)
    },
    readNumbers: (column) => current.readNumbers(column),
    readFlags: (column) => current.readFlags?.(column),
    readCodes: (column) => current.readCodes(column),
  }
}

/**
 * Makes a getter that starts a scanner on first use. Files read side by side each need their own.
 */
export function lazyScanner(wanted?: BackendName): () => Scanner {
  let scanner: Scanner | undefined
  return () => {
    scanner ??= tryWasm(() => forAnyLength(createWasmScanner()), wanted) ?? createJsScanner()
    return scanner
  }
}
