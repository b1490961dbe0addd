import { instantiateSync } from '@assemblyscript/loader'

export type Constants<Name extends string> = Record<Name, { value: number }>

/** Starts an inlined module. The loader turns a failed assertion into a readable error. */
export function instantiate<Exports>(
  base64: string,
  env: { memory?: WebAssembly.Memory } = {},
): Exports & { memory: WebAssembly.Memory } {
  const text = atob(base64)
  const binary = new Uint8Array(text.length)
  for (let index = 0; index < text.length; index++) binary[index] = text.charCodeAt(index)
  // The loader's own exports wrap each call in a closure.
  return instantiateSync(binary, { env }).instance.exports as Exports & {
    memory: WebAssembly.Memory
  }
}
