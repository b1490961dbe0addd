import { instantiateSync } from '@assemblyscript/loader'

export type Constants<Name extends string> = Record<Name, { value: number }>

/** Starts an inlined module. The loader turns a failed assertion into a readable error. */
export function instantiate<Exports>(
  hex: string,
  env: { memory?: WebAssembly.Memory } = {},
): Exports & { memory: WebAssembly.Memory } {
  const binary =
    globalThis.Buffer?.from(hex, 'hex') ??
    Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16))
  // The loader's own exports wrap each call in a closure.
  return instantiateSync(binary, { env }).instance.exports as Exports & {
    memory: WebAssembly.Memory
  }
}
