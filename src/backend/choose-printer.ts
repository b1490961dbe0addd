// Apart from the backends, so that only a bundle that writes curves holds the kernel.

import type { Backend } from './backend.js'
import { tryWasm } from './choose.js'
import { jsPrinter } from './js/printer.js'
import { lazily } from './lazily.js'
import type { Printer } from './printer.js'
import { createWasmPrinter } from './wasm/printer.js'

const quickest = lazily(() => tryWasm(createWasmPrinter) ?? jsPrinter)

export function printerOf({ name }: Backend): Printer {
  return name === 'js' ? jsPrinter : quickest()
}
