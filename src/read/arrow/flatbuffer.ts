// FlatBuffers, in which Arrow describes itself. The DataView refuses any offset that is too far.

import { ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { int64At } from '../binary/elements.js'
import { stringAt } from '../binary/strings.js'

/** Fields by their order in Arrow's .fbs files, where a union takes two places. */
export class FlatTable {
  private constructor(
    private readonly bytes: Uint8Array,
    private readonly view: DataView,
    private readonly position: number,
  ) {}

  static root(bytes: Uint8Array): FlatTable {
    const view = viewOf(bytes)
    return new FlatTable(bytes, view, view.getUint32(0, true))
  }

  integer(field: number, width: 1 | 2 | 4 | 8, fallback = 0): number {
    const { view } = this
    const at = this.placeOf(field)
    if (at === undefined) return fallback
    if (width === 8) return int64At(view, at)
    return width === 4
      ? view.getInt32(at, true)
      : width === 2
        ? view.getInt16(at, true)
        : view.getUint8(at)
  }

  table(field: number): FlatTable | undefined {
    const at = this.placeOf(field)
    return at === undefined ? undefined : this.tableAt(at)
  }

  text(field: number): string {
    const { start, length } = this.vector(field, 1)
    return stringAt(this.bytes, start, length)
  }

  tables(field: number): FlatTable[] {
    const { start, length } = this.vector(field, 4)
    return Array.from({ length }, (_, index) => this.tableAt(start + 4 * index))
  }

  /** Of each struct of `stride` bytes, the 64-bit count at `offset`. */
  counts(field: number, stride: number, offset = 0): number[] {
    const { start, length } = this.vector(field, stride)
    return Array.from({ length }, (_, index) => {
      const count = int64At(this.view, start + stride * index + offset)
      ensure(count >= 0, 'a length or offset is negative')
      return count
    })
  }

  private placeOf(field: number): number | undefined {
    const { view, position } = this
    const layout = position - view.getInt32(position, true)
    const slot = 4 + 2 * field
    const offset = slot < view.getUint16(layout, true) ? view.getUint16(layout + slot, true) : 0
    return offset === 0 ? undefined : position + offset
  }

  private tableAt(pointer: number): FlatTable {
    return new FlatTable(this.bytes, this.view, pointer + this.view.getUint32(pointer, true))
  }

  private vector(field: number, stride: number): { start: number; length: number } {
    const pointer = this.placeOf(field)
    if (pointer === undefined) return { start: 0, length: 0 }
    const at = pointer + this.view.getUint32(pointer, true)
    const length = this.view.getUint32(at, true)
    ensure(at + 4 + length * stride <= this.bytes.length, ENDS_EARLY)
    return { start: at + 4, length }
  }
}
