import binary from '#wasm/print'
import { jsPrinter } from '../js/printer.js'
import type { Printer } from '../printer.js'
import { type Constants, instantiate } from './instantiate.js'

type Kernels = {
  printRows(prefixBytes: number, columns: number, rows: number): number
} & Constants<'POWERS' | 'PREFIX' | 'COLUMNS' | 'COLUMN_BYTES' | 'TEXT'> &
  Constants<'MIN_POWER' | 'MAX_POWER' | 'MAX_ROWS' | 'MAX_COLUMNS' | 'MAX_PREFIX_BYTES'>

/** The leading 128 bits of 10^power, rounded up. */
function leadingBits(power: number): bigint {
  const ten = 10n ** BigInt(Math.abs(power))
  const bits = BigInt(ten.toString(2).length)
  const [dividend, divisor] = power < 0 ? [1n << (127n + bits), ten] : [ten << 128n, 1n << bits]
  return (dividend + divisor - 1n) / divisor
}

export function createWasmPrinter(): Printer {
  const kernels = instantiate<Kernels>(binary)
  const { POWERS, PREFIX, COLUMNS, COLUMN_BYTES, TEXT, MIN_POWER, MAX_POWER, MAX_ROWS } = kernels
  const { buffer } = kernels.memory
  const powers = new BigUint64Array(buffer, POWERS.value)
  for (let power = MIN_POWER.value; power <= MAX_POWER.value; power++) {
    const bits = leadingBits(power)
    powers.set([bits >> 64n, bits], 2 * (power - MIN_POWER.value))
  }
  const prefixBytes = new Uint8Array(buffer, PREFIX.value, kernels.MAX_PREFIX_BYTES.value)
  const regions = Array.from(
    { length: kernels.MAX_COLUMNS.value },
    (_, index) =>
      new Float64Array(buffer, COLUMNS.value + index * COLUMN_BYTES.value, MAX_ROWS.value),
  )
  const encoder = new TextEncoder()

  return function* print(prefix, columns) {
    for (let start = 0; start < columns[0].length; start += MAX_ROWS.value) {
      const part = columns.map((values) => values.subarray(start, start + MAX_ROWS.value))
      const { read, written } = encoder.encodeInto(prefix, prefixBytes)
      if (read < prefix.length || part.length > regions.length) {
        yield* jsPrinter(prefix, part)
        continue
      }
      for (const [index, values] of part.entries()) regions[index].set(values)
      const length = kernels.printRows(written, part.length, part[0].length)
      yield new Uint8Array(buffer, TEXT.value, length)
    }
  }
}
