import { instantiateSync } from '@assemblyscript/loader'

export type Constants<Name extends string> = Record<Name, { value: number }>

/** Starts an inlined module. The loader turns a failed assertion into a readable error. */
export function instantiate<Exports>(
  base64: string,
  env: { memory?: WebAssembly.Memory } = {},
): Exports & { memory: WebAssembly.Memory } {
  const binary =
    globalThis.Buffer?.from(base64, 'base64') ??
    Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))
  // The loader's own exports wrap each call in a closure.
  return instantiateSync(binary, { env }).instance.exports as Exports & {
    memory: WebAssembly.Memory
  }
}
