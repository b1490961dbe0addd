// Which of Arrow's types can be read, as what, and how many buffers each has in a record batch.

import type { DataType, Field, Type } from '@uwdata/flechette'
import type { Clock } from '../binary/clocks.js'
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

const isText = isOneOf(TYPE.Binary, TYPE.Utf8, TYPE.LargeBinary, TYPE.LargeUtf8)
export const isView = isOneOf(TYPE.BinaryView, TYPE.Utf8View)
export const isUtf8 = isOneOf(TYPE.Utf8, TYPE.LargeUtf8, TYPE.Utf8View)
export const isLarge = isOneOf(TYPE.LargeBinary, TYPE.LargeUtf8, TYPE.LargeList)
const isOtherScalar = isOneOf(TYPE.Null, TYPE.Bool, TYPE.FixedSizeBinary)
export const isList = isOneOf(TYPE.List, TYPE.LargeList, TYPE.FixedSizeList)

export const childrenOf = (type: DataType): Field[] => ('children' in type ? type.children : [])

/** Views also have buffers of text, not counted here. NONE is an unknown type, and counts as 0. */
export function bufferCount(type: DataType, isVersion4: boolean): number {
  switch (type.typeId) {
    case TYPE.NONE:
    case TYPE.Null:
    case TYPE.RunEndEncoded:
      return 0
    case TYPE.Struct:
    case TYPE.FixedSizeList:
      return 1
    case TYPE.Union:
      return 1 + type.mode + Number(isVersion4)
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

export function isScalar(type: DataType): boolean {
  if (type.typeId === TYPE.Dictionary) return isScalar(type.dictionary)
  const element = elementTypeOf(type)
  if (element) return isReadable(element)
  return isText(type) || isView(type) || isOtherScalar(type)
}

const isVector = (type: DataType) => isList(type) && isScalar(childrenOf(type)[0].type)

export function canRead(type: DataType): boolean {
  if (type.typeId !== TYPE.Struct) return isScalar(type) || isVector(type)
  return (
    isSparkVector(type.children) &&
    type.children.every((child, index) => (index < 2 ? isScalar : isVector)(child.type))
  )
}

/** The field of a column's values, inside any list or Spark ML vector. */
export function leafOf(field: Field): Field {
  const child = childrenOf(field.type).at(-1)
  if (child) return leafOf(child)
  return field.type.typeId === TYPE.Dictionary ? { ...field, type: field.type.dictionary } : field
}

const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const

export function clockOf({ type }: Field): Clock | undefined {
  if (type.typeId === TYPE.Time) return { since: 'midnight', unit: TIME_UNITS[type.unit] }
  const isStamp = type.typeId === TYPE.Timestamp || (type.typeId === TYPE.Date && type.unit === 1)
  const isUtc = type.typeId === TYPE.Timestamp && !!type.timezone
  return isStamp ? { since: 'epoch', unit: TIME_UNITS[type.unit], isUtc } : undefined
}

/** The field of each dictionary's entries, by its id. */
export function dictionariesIn(field: Field): [number, Field][] {
  if (field.type.typeId === TYPE.Dictionary) return [[field.type.id, leafOf(field)]]
  return childrenOf(field.type).flatMap(dictionariesIn)
}

/** A column, or a field with the structs and lists around it, outermost first. */
export interface Path {
  name: string
  /** Of a list, one element is read. */
  parents: { field: Field; element?: number }[]
  field: Field
}

/** The fields inside a struct, at any depth. A Spark ML vector is one value, and has none. */
export function pathsIn({ name, parents, field }: Path): Path[] {
  if (field.type.typeId !== TYPE.Struct || canRead(field.type)) return []
  return field.type.children.flatMap((child) => {
    const path = {
      name: `${name}.${child.name ?? ''}`,
      parents: [...parents, { field }],
      field: child,
    }
    return [path, ...pathsIn(path)]
  })
}

/** One element of a list of structs or of lists, and its fields. */
export function pathsInside({ name, parents, field }: Path, element: number): Path[] {
  if (!isList(field.type) || isVector(field.type)) return []
  const [item] = childrenOf(field.type)
  const path = {
    name: `${name}[${element}]`,
    parents: [...parents, { field, element }],
    field: item,
  }
  return [path, ...pathsIn(path)]
}
