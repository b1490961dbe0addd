import { instantiateSync } from '@assemblyscript/loader'

export type Constants<Name extends string> = Record<Name, { value: number }>

/** Starts an inlined module. The loader turns a failed assertion into an error with its text and place. */
export function instantiate<Exports>(hex: string): Exports & { memory: WebAssembly.Memory } {
  const binary =
    globalThis.Buffer?.from(hex, 'hex') ??
    Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16))
  const { instance, exports } = instantiateSync<{ _start(): void }>(binary)
  // The module does not start itself, since the loader could not yet read the text of an abort.
  exports._start()
  // The loader's own exports wrap each call, which the kernels, taking only numbers, do not need.
  return instance.exports as Exports & { memory: WebAssembly.Memory }
}
