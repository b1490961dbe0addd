// Which of Arrow's types can be read, as what, and how many buffers each has in a record batch.

import type { DataType, Field, Type } from '@uwdata/flechette'
import { type ElementType, isReadable } from '../binary/elements.js'
import { isSparkVector } from '../binary/lists.js'

export type { Field }

// biome-ignore format: a table
/** A copy that the compiler checks, since flechette itself loads only when it is needed. */
export const TYPE = {
  Dictionary: -1, NONE: 0, Null: 1, Int: 2, Float: 3, Binary: 4, Utf8: 5, Bool: 6, Decimal: 7,
  Date: 8, Time: 9, Timestamp: 10, Interval: 11, List: 12, Struct: 13, Union: 14,
  FixedSizeBinary: 15, FixedSizeList: 16, Map: 17, Duration: 18, LargeBinary: 19, LargeUtf8: 20,
  LargeList: 21, RunEndEncoded: 22, BinaryView: 23, Utf8View: 24, ListView: 25, LargeListView: 26,
} as const satisfies typeof Type

const isOneOf =
  (...ids: number[]) =>
  ({ typeId }: DataType) =>
    ids.includes(typeId)

export const isText = isOneOf(TYPE.Binary, TYPE.Utf8, TYPE.LargeBinary, TYPE.LargeUtf8)
export const isView = isOneOf(TYPE.BinaryView, TYPE.Utf8View)
export const isList = isOneOf(TYPE.List, TYPE.LargeList, TYPE.FixedSizeList)

export const childrenOf = (type: DataType): Field[] => ('children' in type ? type.children : [])

/** Views have buffers of text as well. */
export function bufferCount(type: DataType): number {
  switch (type.typeId) {
    case TYPE.Null:
    case TYPE.RunEndEncoded:
      return 0
    case TYPE.Struct:
    case TYPE.FixedSizeList:
      return 1
    case TYPE.Union:
      return 1 + type.mode
    case TYPE.ListView:
    case TYPE.LargeListView:
      return 3
    default:
      return isText(type) ? 3 : 2
  }
}

export function elementTypeOf(type: DataType): ElementType | undefined {
  switch (type.typeId) {
    case TYPE.Int:
      return { kind: type.signed ? 'int' : 'uint', width: type.bitWidth / 8 }
    case TYPE.Float:
      return { kind: 'float', width: 2 << type.precision }
    case TYPE.Decimal:
      return { kind: 'decimal', width: type.bitWidth / 8, scale: type.scale }
    case TYPE.Date:
      return type.unit === 0 ? { kind: 'date', width: 4 } : { kind: 'int', width: 8 }
    case TYPE.Time:
      return { kind: 'int', width: type.bitWidth / 8 }
    case TYPE.Timestamp:
    case TYPE.Duration:
      return { kind: 'int', width: 8 }
    default:
      return undefined
  }
}

function isScalar(type: DataType): boolean {
  if (type.typeId === TYPE.Dictionary) return isScalar(type.dictionary)
  const element = elementTypeOf(type)
  if (element) return isReadable(element)
  return isText(type) || isView(type) || type.typeId === TYPE.Null || type.typeId === TYPE.Bool
}

const isVector = (type: DataType) => isList(type) && isScalar(childrenOf(type)[0].type)

export function canRead(type: DataType): boolean {
  if (type.typeId !== TYPE.Struct) return isScalar(type) || isVector(type)
  return (
    isSparkVector(type.children) &&
    type.children.every((child, index) => (index < 2 ? isScalar : isVector)(child.type))
  )
}

/** The type of each dictionary's entries, by its id. */
export function dictionariesIn(type: DataType): [number, DataType][] {
  if (type.typeId === TYPE.Dictionary) return [[type.id, type.dictionary]]
  return childrenOf(type).flatMap((child) => dictionariesIn(child.type))
}
