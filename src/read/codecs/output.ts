import { ensure } from '../binary/damage.js'

/** Fills `output` exactly, or throws. */
export type Decompress = (input: Uint8Array, output: Uint8Array) => void

export const CORRUPT = 'the compressed data is corrupt'

/** Below this length, a loop beats the call to a bulk copy. */
const SHORT = 48

/** What Snappy, LZ4 and Zstandard all write: new bytes, and repeats of earlier ones. */
export class Output {
  private length = 0

  constructor(private readonly bytes: Uint8Array) {}

  literal(input: Uint8Array, start: number, count: number): void {
    const { bytes, length } = this
    ensure(start + count <= input.length && length + count <= bytes.length, CORRUPT)
    if (count >= SHORT) bytes.set(input.subarray(start, start + count), length)
    else for (let index = 0; index < count; index++) bytes[length + index] = input[start + index]
    this.length += count
  }

  repeat(distance: number, count: number): void {
    const { bytes, length } = this
    const start = length - distance
    const end = length + count
    ensure(distance > 0 && start >= 0 && end <= bytes.length, CORRUPT)
    if (count < SHORT) {
      for (let index = length; index < end; index++) bytes[index] = bytes[index - distance]
    } else {
      // A repeat may overlap itself, and each copy doubles what the next can take.
      for (let filled = length; filled < end; filled += filled - start)
        bytes.copyWithin(filled, start, Math.min(filled, start + end - filled))
    }
    this.length = end
  }

  finish(): void {
    ensure(this.length === this.bytes.length, CORRUPT)
  }
}
