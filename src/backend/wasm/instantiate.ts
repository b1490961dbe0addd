import { instantiateSync } from '@assemblyscript/loader'

export type Constants<Name extends string> = Record<Name, { value: number }>

/**
 * Starts an inlined module. The loader turns a failed assertion into an error with its text and
 * place.
 */
export function instantiate<Exports>(hex: string): Exports & { memory: WebAssembly.Memory } {
  const binary =
    globalThis.Buffer?.from(hex, 'hex') ??
    Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16))
  const { instance, exports } = instantiateSync<{ _start(): void }>(binary)
  // Started here, and not by the module, so that the loader can read an abort's message.
  exports._start()
  // The raw exports, since the loader's wrap each call, and the kernels take only numbers.
  return instance.exports as Exports & { memory: WebAssembly.Memory }
}
