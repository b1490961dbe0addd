import { ensure } from '../binary/damage.js'

/** Decompresses data that should come to `length` bytes. */
export type Expand = (input: Uint8Array, length: number) => Uint8Array

export const CORRUPT = 'the compressed data is corrupt'

/** Below this length, a loop beats the call to a bulk copy. */
const SHORT = 48

/** Collects a known number of bytes: new ones, and repeats of earlier ones. */
export class Output {
  readonly bytes: Uint8Array
  length = 0

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity)
  }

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
}

/** Wraps `write` as a codec, which throws unless `write` fills the whole output. */
export function filling(write: (input: Uint8Array, output: Output) => void): Expand {
  return (input, length) => {
    const output = new Output(length)
    write(input, output)
    ensure(output.length === length, CORRUPT)
    return output.bytes
  }
}
