// Fresh memory costs more than decoding into it does, so each row group reuses the last one's.

/** The buffers of the lease that this thread released last, kept for reuse. */
let spare: ArrayBuffer[] = []

export function dropSpareMemory(): void {
  spare = []
}

export class Lease {
  private held: ArrayBuffer[] = []

  /** Memory that is not cleared, and is valid until `release`. */
  bytes(length: number): Uint8Array<ArrayBuffer> {
    const fitting = spare.findIndex(
      ({ byteLength }) => byteLength >= length && byteLength <= 2 * length,
    )
    // Row groups differ a little in size.
    const buffer =
      fitting < 0 ? new ArrayBuffer(length + (length >> 5)) : spare.splice(fitting, 1)[0]
    this.held.push(buffer)
    return new Uint8Array(buffer, 0, length)
  }

  release(): void {
    if (this.held.length > 0) spare = this.held
    this.held = []
  }
}
