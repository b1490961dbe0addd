import { ensure } from './damage.js'

export const viewOf = ({ buffer, byteOffset, length }: Uint8Array) =>
  new DataView(buffer, byteOffset, length)

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Uint8Array(buffer, byteOffset, byteLength)

export function joinedBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0))
  let filled = 0
  for (const part of parts) {
    joined.set(part, filled)
    filled += part.length
  }
  return joined
}

export const ENDS_EARLY = 'the data ends early'

/** Reads bytes in order, and never past their end. */
export class Cursor {
  position = 0

  constructor(readonly bytes: Uint8Array) {}

  get left(): number {
    return this.bytes.length - this.position
  }

  byte(): number {
    ensure(this.position < this.bytes.length, ENDS_EARLY)
    return this.bytes[this.position++]
  }

  /** Passes over `length` bytes, and returns where they start. */
  skip(length: number): number {
    ensure(length >= 0 && length <= this.left, ENDS_EARLY)
    this.position += length
    return this.position - length
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.position)
  }

  /** An unsigned little-endian integer. */
  uint(width: number): number {
    const start = this.skip(width)
    let value = 0
    for (let index = width - 1; index >= 0; index--) value = value * 256 + this.bytes[start + index]
    return value
  }

  /** Seven bits a byte, lowest first. Exact up to 2^53. */
  varint(): number {
    let value = 0
    for (let unit = 1; ; unit *= 128) {
      ensure(unit < 2 ** 64, 'an integer is too long')
      const byte = this.byte()
      value += (byte & 127) * unit
      if (byte < 128) return value
    }
  }
}
