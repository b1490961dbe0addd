// V8 copies shared memory a word at a time, and a byte at a time if the two sides are not aligned.
// Node's Buffer has a way to reach memcpy, which is several times quicker.

const LEAST_BYTES = 1 << 12

type Values = Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array

/** `target.set(source)`, for large arrays of which either may be shared. */
export function copyInto<Kind extends Values>(target: Kind, source: Kind): void {
  const Bytes = globalThis.Buffer
  if (!Bytes || source.byteLength < LEAST_BYTES) {
    target.set(source)
    return
  }
  const { buffer, byteOffset, byteLength } = source
  Bytes.from(target.buffer, target.byteOffset, byteLength).fill(
    new Uint8Array(buffer, byteOffset, byteLength),
  )
}
