// Fresh memory is slow to touch, and slow to be freed. Work that makes thousands of short-lived
// columns takes them from here.

export type Zeros = (length: number) => Float64Array

export const freshZeros: Zeros = (length) => new Float64Array(length)

export class Scratch {
  private buffer = new Float64Array(0)
  private used = 0

  /** The result lasts until `reset`. */
  readonly zeros: Zeros = (length) => {
    this.used += length
    if (this.used > this.buffer.length) return freshZeros(length)
    return this.buffer.subarray(this.used - length, this.used).fill(0)
  }

  reset(): void {
    if (this.used > this.buffer.length) this.buffer = new Float64Array(Math.ceil(1.25 * this.used))
    this.used = 0
  }
}
