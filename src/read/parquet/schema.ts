// Which columns can be read, and as what. Only the leaves of Parquet's schema hold data.

import type { SchemaElement, SchemaTree } from 'hyparquet'
import type { Clock } from '../binary/clocks.js'
import { ensureShape } from '../binary/damage.js'
import { type ElementType, isReadable } from '../binary/elements.js'
import { isSparkVector } from '../binary/lists.js'

export interface BytesType {
  storage: 'bytes'
  meaning: 'string' | 'binary' | 'uuid' | 'int96' | 'decimal'
  scale?: number
}

type LeafType = { storage: 'boolean' } | { storage: 'fixed'; element: ElementType } | BytesType

export interface Leaf {
  /** Its position among all the leaves. */
  index: number
  type: LeafType
  element: SchemaElement
  clock?: Clock
  /** The definition level of a value that is present and, in a list, of an item that exists. */
  valueLevel: number
  itemLevel?: number
}

export interface Field {
  name: string
  /** One, or the four of a Spark ML vector. None if the column cannot be read. */
  leaves?: Leaf[]
  /** A struct's fields at every depth, named `a.b` and `a.b.c`. */
  nested: Field[]
}

const fixed = (element: ElementType): LeafType | undefined =>
  isReadable(element) ? { storage: 'fixed', element } : undefined

const UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' } as const

const INT96: Clock = { since: 'epoch', unit: 'ns', isUtc: true }

function clockOf({ converted_type, logical_type: logical }: SchemaElement): Clock | undefined {
  const name = logical && 'unit' in logical ? `${logical.type}_${logical.unit}` : converted_type
  const [, stamp, unit] = /^TIME(STAMP)?_(.+)/.exec(name ?? '') ?? []
  // The older kind of type is always in UTC.
  const isUtc = logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC
  return unit
    ? { since: stamp ? 'epoch' : 'midnight', unit: UNITS[unit as keyof typeof UNITS], isUtc }
    : undefined
}

function leafType(element: SchemaElement): LeafType | undefined {
  const { type, converted_type: converted, logical_type: logical } = element
  const oldScale = converted === 'DECIMAL' ? (element.scale ?? 0) : undefined
  const scale = logical?.type === 'DECIMAL' ? (logical.scale ?? 0) : oldScale
  if (!Number.isInteger(scale ?? 0)) return undefined
  switch (type) {
    case 'BOOLEAN':
      return { storage: 'boolean' }
    case 'BYTE_ARRAY':
      if (scale !== undefined) return { storage: 'bytes', meaning: 'decimal', scale }
      return {
        storage: 'bytes',
        meaning: converted === 'UTF8' || logical?.type === 'STRING' ? 'string' : 'binary',
      }
    case 'INT96':
      return { storage: 'bytes', meaning: 'int96' }
    case 'FLOAT':
    case 'DOUBLE':
      return fixed({ kind: 'float', width: type === 'FLOAT' ? 4 : 8 })
    case 'FIXED_LEN_BYTE_ARRAY': {
      const width = Number(element.type_length)
      if (scale !== undefined) return fixed({ kind: 'decimal', width, scale, isBigEndian: true })
      if (logical?.type === 'FLOAT16') return fixed({ kind: 'float', width })
      return { storage: 'bytes', meaning: logical?.type === 'UUID' ? 'uuid' : 'binary' }
    }
    case 'INT32':
    case 'INT64': {
      const width = type === 'INT32' ? 4 : 8
      if (scale !== undefined) return fixed({ kind: 'decimal', width, scale })
      if (converted === 'DATE' || logical?.type === 'DATE') return fixed({ kind: 'date', width })
      const isUnsigned =
        converted?.startsWith('UINT') || (logical?.type === 'INTEGER' && !logical.isSigned)
      return fixed({ kind: isUnsigned ? 'uint' : 'int', width })
    }
    default:
      return undefined
  }
}

/** `levels` has the repetition of each optional or repeated element on the way to the leaf. */
function leafOf(element: SchemaElement, levels: string[], index: number): Leaf | undefined {
  const type = leafType(element)
  const isListOfLists = levels.indexOf('REPEATED') !== levels.lastIndexOf('REPEATED')
  if (!type || isListOfLists) return undefined
  const isInteger = type.storage === 'fixed' && type.element.kind.endsWith('int')
  const clock = element.type === 'INT96' ? INT96 : isInteger ? clockOf(element) : undefined
  const itemLevel = levels.indexOf('REPEATED') + 1 || undefined
  return { index, type, element, clock, valueLevel: levels.length, itemLevel }
}

function sparkLeaves(children: Field[]): Leaf[] | undefined {
  const leaves = children.flatMap(({ leaves }) => (leaves?.length === 1 ? leaves : []))
  const lists = leaves.map(({ itemLevel }) => itemLevel !== undefined)
  return isSparkVector(children) && `${lists}` === 'false,false,true,true' ? leaves : undefined
}

/** Lists and maps are groups too, but what they hold is not one value a row. */
const isStruct = ({ element, children }: SchemaTree) =>
  element.repetition_type !== 'REPEATED' &&
  !/LIST|MAP/.test(`${element.converted_type} ${element.logical_type?.type}`) &&
  // The values of a sparse vector are not in their places.
  !isSparkVector(children.map((child) => child.element))

export function fieldsOf(root: SchemaTree): Field[] {
  let leafCount = 0
  function fieldOf(tree: SchemaTree, outer: string[]): Field {
    const { element, children } = tree
    const name = element.name ?? ''
    const repetition = element.repetition_type ?? 'REQUIRED'
    const levels = repetition === 'REQUIRED' ? outer : [...outer, repetition]
    const fields = children.map((child) => fieldOf(child, levels))
    const nested = (isStruct(tree) ? fields : [])
      .flatMap((field) => [field, ...field.nested])
      .map(({ name: inner, leaves }) => ({ name: `${name}.${inner}`, leaves, nested: [] }))
    if (fields.length > 1) return { name, nested, leaves: sparkLeaves(fields) }
    if (fields.length === 1) {
      // A list wraps its items in one or two groups.
      const isList = fields[0].leaves?.every(({ itemLevel }) => itemLevel !== undefined)
      return { name, nested, leaves: isList ? fields[0].leaves : undefined }
    }
    const leaf = element.type && leafOf(element, levels, leafCount++)
    return { name, nested, leaves: leaf && [leaf] }
  }
  return root.children.map((child) => fieldOf(child, []))
}

/** `elements` lists the tree depth first. */
export function ensureSchemaShape(elements: SchemaElement[]): void {
  const childrenLeft: number[] = []
  for (const { num_children = 0 } of elements) {
    while (childrenLeft.at(-1) === 0) childrenLeft.pop()
    ensureShape(elements.length - 1, childrenLeft.length)
    if (childrenLeft.length > 0) childrenLeft[childrenLeft.length - 1]--
    childrenLeft.push(num_children)
  }
}
