export type Constants<Name extends string> = Record<Name, { value: number }>

/** Only the debug build has assertions. Its stack names the function. */
function abort(_message: number, _file: number, line: number): never {
  throw new Error(`A kernel's assertion failed, on line ${line}.`)
}

/** Starts an inlined module. */
export function instantiate<Exports>(hex: string): Exports & { memory: WebAssembly.Memory } {
  const binary =
    globalThis.Buffer?.from(hex, 'hex') ??
    Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16))
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env: { abort } })
  return exports as Exports & { memory: WebAssembly.Memory }
}
