// Reads the parts of Arrow's metadata that frame a message. flechette decodes the schema, but it
// trusts the length of each vector, and stops at a type that it does not know.

import { ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure, ensureShape } from '../binary/damage.js'
import { int64At } from '../binary/elements.js'
import { TYPE } from './types.js'

/**
 * A FlatBuffers table. Fields go by their order in Arrow's .fbs files, a union taking two places.
 */
export class Metadata {
  readonly view: DataView

  constructor(
    readonly bytes: Uint8Array,
    readonly position = viewOf(bytes).getUint32(0, true),
  ) {
    this.view = viewOf(bytes)
  }

  byte(field: number): number {
    const place = this.placeOf(field)
    return place ? this.view.getUint8(place) : 0
  }

  long(field: number): number {
    const place = this.placeOf(field)
    return place ? int64At(this.view, place) : 0
  }

  table(field: number): Metadata | undefined {
    const place = this.placeOf(field)
    return place ? this.tableAt(place) : undefined
  }

  tables(field: number): Metadata[] {
    return this.items(field, 4).map((place) => this.tableAt(place))
  }

  /** Where each item of a vector starts. */
  items(field: number, stride: number): number[] {
    const place = this.placeOf(field)
    if (!place) return []
    const start = this.follow(place) + 4
    const length = this.view.getUint32(start - 4, true)
    ensure(start + length * stride <= this.bytes.length, ENDS_EARLY)
    return Array.from({ length }, (_, index) => start + index * stride)
  }

  count(place: number): number {
    const count = int64At(this.view, place)
    ensure(count >= 0, 'a length or offset is negative')
    return count
  }

  /** 0 if the field is absent. */
  placeOf(field: number): number {
    const { view, position } = this
    const layout = position - view.getInt32(position, true)
    const slot = 4 + 2 * field
    const offset = slot < view.getInt16(layout, true) ? view.getInt16(layout + slot, true) : 0
    return offset && position + offset
  }

  private follow(pointer: number): number {
    return pointer + this.view.getUint32(pointer, true)
  }

  private tableAt(pointer: number): Metadata {
    return new Metadata(this.bytes, this.follow(pointer))
  }
}

const SCHEMA = { fields: 1, notes: 2 }
const FIELD = { typeId: 2, type: 3, children: 5, notes: 6 }
const UNION = { members: 1 }
const INT = { bits: 0 }

/** Checks a schema's lengths, and replaces each type that flechette would refuse. */
export function prepareSchema(schema: Metadata): void {
  // Vectors may share their items, so their total length is limited here by the schema's size.
  let [columns, room] = [0, schema.bytes.length]
  function spend(items: unknown[]): void {
    room -= items.length
    ensure(room >= 0, 'the schema is corrupt')
  }
  function visit(field: Metadata, depth: number): void {
    ensureShape(++columns, depth)
    spend(field.items(FIELD.notes, 4))
    const [typeId, type] = [field.byte(FIELD.typeId), field.table(FIELD.type)]
    ensure(type, 'the schema is corrupt')
    if (typeId === TYPE.Union) spend(type.items(UNION.members, 4))
    if (typeId > TYPE.LargeListView) field.bytes[field.placeOf(FIELD.typeId)] = TYPE.NONE
    if (typeId === TYPE.Int && ![8, 16, 32, 64].includes(type.byte(INT.bits))) {
      // Polars writes 128-bit integers. An interval has the same buffers, and is not read either.
      field.bytes[field.placeOf(FIELD.typeId)] = TYPE.Interval
      if (type.placeOf(INT.bits)) type.view.setInt32(type.placeOf(INT.bits), 0)
    }
    for (const child of field.tables(FIELD.children)) visit(child, depth + 1)
  }
  spend(schema.items(SCHEMA.notes, 4))
  for (const field of schema.tables(SCHEMA.fields)) visit(field, 1)
}
