import type { Floats } from '../backend/points.js'

type Values = Floats | Uint8Array | Int32Array

/** A typed array that can be appended to. */
export class Growing<Kind extends Values> {
  private buffer: Kind
  length = 0

  constructor(private readonly create: new (length: number) => Kind) {
    this.buffer = new create(0)
  }

  get values(): Kind {
    return this.buffer.subarray(0, this.length) as Kind
  }

  append(values: ArrayLike<number>): void {
    if (this.length + values.length > this.buffer.length) {
      const larger = new this.create(Math.max(2 * this.buffer.length, this.length + values.length))
      larger.set(this.values)
      this.buffer = larger
    }
    this.buffer.set(values, this.length)
    this.length += values.length
  }
}
