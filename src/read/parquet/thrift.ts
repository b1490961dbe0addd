// Thrift's compact protocol, in which Parquet describes itself. No length is taken on trust.

import { Cursor } from '../binary/cursor.js'
import { damage, ensure, MAX_NESTING } from '../binary/damage.js'
import { stringOf } from '../binary/strings.js'

const TYPE = {
  stop: 0,
  true: 1,
  false: 2,
  byte: 3,
  i16: 4,
  i32: 5,
  i64: 6,
  double: 7,
  binary: 8,
  list: 9,
  set: 10,
  struct: 12,
}
const MISDESCRIBED = 'the metadata is corrupt'

/** Fields by their numbers in parquet.thrift. */
export class Struct {
  constructor(private readonly fields: unknown[]) {}

  has(id: number): boolean {
    return this.fields[id] !== undefined
  }

  /** A field without a fallback is required. */
  integer(id: number, fallback?: number): number {
    const value = this.fields[id] ?? fallback
    ensure(typeof value === 'number', MISDESCRIBED)
    return value
  }

  count(id: number, fallback?: number): number {
    const value = this.integer(id, fallback)
    ensure(value >= 0 && Number.isSafeInteger(value), MISDESCRIBED)
    return value
  }

  isFalse(id: number): boolean {
    return this.fields[id] === false
  }

  text(id: number): string {
    const value = this.fields[id]
    ensure(value instanceof Uint8Array, MISDESCRIBED)
    return stringOf(value)
  }

  struct(id: number): Struct {
    const value = this.fields[id] ?? new Struct([])
    ensure(value instanceof Struct, MISDESCRIBED)
    return value
  }

  /** Reads one at a time: decoded whole, the footer of a wide file takes many times its size. */
  *structs(id: number): Generator<Struct> {
    const list = this.fields[id]
    ensure(list instanceof Cursor, MISDESCRIBED)
    const cursor = new Cursor(list.bytes)
    const { type, length } = listHeader(cursor)
    ensure(type === TYPE.struct || length === 0, MISDESCRIBED)
    for (let index = 0; index < length; index++) yield readStruct(cursor)
  }
}

function zigzag(cursor: Cursor): number {
  const folded = cursor.varint()
  return folded % 2 ? -(folded + 1) / 2 : folded / 2
}

function listHeader(cursor: Cursor): { type: number; length: number } {
  const header = cursor.byte()
  const length = header >> 4 === 15 ? cursor.varint() : header >> 4
  // In a list, a boolean takes a byte.
  return { type: (header & 15) <= TYPE.false ? TYPE.byte : header & 15, length }
}

/** Passes over a list, and returns its bytes. */
function skipList(cursor: Cursor, depth: number): Cursor {
  const start = cursor.position
  const { type, length } = listHeader(cursor)
  for (let index = 0; index < length; index++) readValue(cursor, type, depth + 1)
  return new Cursor(cursor.bytes.subarray(start, cursor.position))
}

function readValue(cursor: Cursor, type: number, depth: number): unknown {
  ensure(depth < MAX_NESTING, MISDESCRIBED)
  switch (type) {
    case TYPE.true:
    case TYPE.false:
      return type === TYPE.true
    case TYPE.byte:
      return cursor.byte()
    case TYPE.i16:
    case TYPE.i32:
    case TYPE.i64:
      return zigzag(cursor)
    case TYPE.double:
      return cursor.take(8)
    case TYPE.binary:
      return cursor.take(cursor.varint())
    case TYPE.list:
    case TYPE.set:
      return skipList(cursor, depth)
    case TYPE.struct:
      return readStruct(cursor, depth + 1)
    default:
      throw damage(MISDESCRIBED)
  }
}

export function readStruct(cursor: Cursor, depth = 0): Struct {
  const fields: unknown[] = []
  for (let id = 0, header = cursor.byte(); header !== TYPE.stop; header = cursor.byte()) {
    id = header >> 4 ? id + (header >> 4) : zigzag(cursor)
    const value = readValue(cursor, header & 15, depth)
    if (id >= 0 && id < 32) fields[id] = value
  }
  return new Struct(fields)
}
