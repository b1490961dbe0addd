// Parquet's schema is a tree, and only its leaves hold data. A column here is a child of the root.

import { ensure, ensureShape } from '../binary/damage.js'
import { type ElementType, isReadable } from '../binary/elements.js'
import { isSparkVector } from '../binary/lists.js'
import type { Struct } from './thrift.js'

export type LeafType =
  | { storage: 'boolean' }
  | { storage: 'fixed'; element: ElementType }
  /** Text, unless it has a scale. */
  | { storage: 'bytes'; scale?: number }

export interface Leaf {
  /** Its position among all the leaves. */
  index: number
  type: LeafType
  /** The definition level of a value that is present and, in a list, of an item that exists. */
  valueLevel: number
  itemLevel?: number
}

export interface Field {
  name: string
  /** One, or the four of a Spark ML vector. None if the column cannot be read. */
  leaves?: Leaf[]
}

const ELEMENT = {
  type: 1,
  length: 2,
  repetition: 3,
  name: 4,
  children: 5,
  converted: 6,
  scale: 7,
  logical: 10,
}
const PHYSICAL = ['boolean', 'int32', 'int64', 'int96', 'float', 'double', 'bytes', 'fixed']
const CONVERTED = { decimal: 5, date: 6, uint32: 13, uint64: 14 }
const LOGICAL = { decimal: 5, date: 6, integer: 10, float16: 15 }
const DECIMAL_SCALE = 1
const INTEGER_IS_SIGNED = 2
const REQUIRED = 0
const REPEATED = 2

function leafType(element: Struct): LeafType | undefined {
  const physical = PHYSICAL[element.integer(ELEMENT.type)]
  const converted = element.integer(ELEMENT.converted, -1)
  const logical = element.struct(ELEMENT.logical)
  const scale =
    converted === CONVERTED.decimal || logical.has(LOGICAL.decimal)
      ? logical.struct(LOGICAL.decimal).integer(DECIMAL_SCALE, element.integer(ELEMENT.scale, 0))
      : undefined
  const fixed = (type: ElementType): LeafType | undefined =>
    isReadable(type) ? { storage: 'fixed', element: type } : undefined

  switch (physical) {
    case 'boolean':
      return { storage: 'boolean' }
    case 'bytes':
      return { storage: 'bytes', scale }
    case 'float':
    case 'double':
      return fixed({ kind: 'float', width: physical === 'float' ? 4 : 8 })
    case 'fixed': {
      const width = element.count(ELEMENT.length)
      if (scale !== undefined) return fixed({ kind: 'decimal', width, scale, isBigEndian: true })
      return logical.has(LOGICAL.float16) ? fixed({ kind: 'float', width }) : undefined
    }
    case 'int32':
    case 'int64': {
      const width = physical === 'int32' ? 4 : 8
      if (scale !== undefined) return fixed({ kind: 'decimal', width, scale })
      if (converted === CONVERTED.date || logical.has(LOGICAL.date))
        return fixed({ kind: 'date', width })
      const isUnsigned =
        converted === CONVERTED.uint32 ||
        converted === CONVERTED.uint64 ||
        logical.struct(LOGICAL.integer).isFalse(INTEGER_IS_SIGNED)
      return fixed({ kind: isUnsigned ? 'uint' : 'int', width })
    }
    default:
      return undefined
  }
}

function sparkLeaves(children: Field[]): Leaf[] | undefined {
  const leaves = children.flatMap(({ leaves }) => (leaves?.length === 1 ? leaves : []))
  const lists = leaves.map(({ itemLevel }) => itemLevel !== undefined)
  return isSparkVector(children) && `${lists}` === 'false,false,true,true' ? leaves : undefined
}

/** `elements` lists the tree depth first. */
export function readSchema(elements: Iterator<Struct>): Field[] {
  let [nodes, leaves] = [0, 0]

  function next(depth: number): Struct {
    ensureShape(nodes++, depth)
    const { value } = elements.next()
    ensure(value, 'the schema is incomplete')
    return value
  }

  function childrenOf(parent: Struct, depth: number, level: number, itemLevels: number[]): Field[] {
    const children: Field[] = []
    while (children.length < parent.count(ELEMENT.children, 0))
      children.push(readField(depth + 1, level, itemLevels))
    return children
  }

  function readField(depth: number, parentLevel: number, parentItemLevels: number[]): Field {
    const element = next(depth)
    const name = element.text(ELEMENT.name)
    const repetition = element.count(ELEMENT.repetition, REQUIRED)
    const level = parentLevel + +(repetition !== REQUIRED)
    const itemLevels = repetition === REPEATED ? [...parentItemLevels, level] : parentItemLevels
    const children = childrenOf(element, depth, level, itemLevels)
    if (children.length > 1) return { name, leaves: sparkLeaves(children) }
    if (children.length === 1) {
      // A list wraps its items in one or two groups.
      const isList = children[0].leaves?.every(({ itemLevel }) => itemLevel !== undefined)
      return { name, leaves: isList ? children[0].leaves : undefined }
    }
    if (!element.has(ELEMENT.type)) return { name }
    const index = leaves++
    const type = itemLevels.length <= 1 && leafType(element)
    return {
      name,
      leaves: type ? [{ index, type, valueLevel: level, itemLevel: itemLevels[0] }] : undefined,
    }
  }

  return childrenOf(next(0), 0, 0, [])
}
