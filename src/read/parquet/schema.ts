// Which columns can be read, and as what. Only the leaves of Parquet's schema hold data.

import type { SchemaElement, SchemaTree } from 'hyparquet'
import { ensure, ensureShape } from '../binary/damage.js'
import { type ElementType, isReadable } from '../binary/elements.js'
import { isSparkVector } from '../binary/lists.js'

export type LeafType =
  | { storage: 'boolean' }
  | { storage: 'fixed'; element: ElementType }
  /** Text, unless it has a scale. */
  | { storage: 'bytes'; scale?: number }

export interface Leaf {
  /** Its position among all the leaves. */
  index: number
  type: LeafType
  /** From the root down to the leaf. */
  path: SchemaElement[]
  /** The definition level of a value that is present and, in a list, of an item that exists. */
  valueLevel: number
  itemLevel?: number
}

export interface Field {
  name: string
  /** One, or the four of a Spark ML vector. None if the column cannot be read. */
  leaves?: Leaf[]
}

const fixed = (element: ElementType): LeafType | undefined =>
  isReadable(element) ? { storage: 'fixed', element } : undefined

function leafType(element: SchemaElement): LeafType | undefined {
  const { type, converted_type: converted, logical_type: logical } = element
  const oldScale = converted === 'DECIMAL' ? (element.scale ?? 0) : undefined
  const scale = logical?.type === 'DECIMAL' ? (logical.scale ?? 0) : oldScale
  ensure(Number.isInteger(scale ?? 0), 'a decimal has an impossible scale')
  switch (type) {
    case 'BOOLEAN':
      return { storage: 'boolean' }
    case 'BYTE_ARRAY':
      return { storage: 'bytes', scale }
    case 'FLOAT':
    case 'DOUBLE':
      return fixed({ kind: 'float', width: type === 'FLOAT' ? 4 : 8 })
    case 'FIXED_LEN_BYTE_ARRAY': {
      const width = Number(element.type_length)
      if (scale !== undefined) return fixed({ kind: 'decimal', width, scale, isBigEndian: true })
      return logical?.type === 'FLOAT16' ? fixed({ kind: 'float', width }) : undefined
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

function leafOf(path: SchemaElement[], index: number): Leaf | undefined {
  const levels = path
    .slice(1)
    .map(({ repetition_type }) => repetition_type)
    .filter((repetition) => repetition !== 'REQUIRED')
  const isListOfLists = levels.indexOf('REPEATED') !== levels.lastIndexOf('REPEATED')
  const type = isListOfLists ? undefined : leafType(path[path.length - 1])
  const itemLevel = levels.indexOf('REPEATED') + 1 || undefined
  return type && { index, type, path, valueLevel: levels.length, itemLevel }
}

function sparkLeaves(children: Field[]): Leaf[] | undefined {
  const leaves = children.flatMap(({ leaves }) => (leaves?.length === 1 ? leaves : []))
  const lists = leaves.map(({ itemLevel }) => itemLevel !== undefined)
  return isSparkVector(children) && `${lists}` === 'false,false,true,true' ? leaves : undefined
}

export function fieldsOf(root: SchemaTree): Field[] {
  let leafCount = 0
  function fieldOf({ element, children }: SchemaTree, parents: SchemaElement[]): Field {
    const name = element.name ?? ''
    const path = [
      ...parents,
      { ...element, repetition_type: element.repetition_type ?? 'REQUIRED' },
    ]
    const fields = children.map((child) => fieldOf(child, path))
    if (fields.length > 1) return { name, leaves: sparkLeaves(fields) }
    if (fields.length === 1) {
      // A list wraps its items in one or two groups.
      const isList = fields[0].leaves?.every(({ itemLevel }) => itemLevel !== undefined)
      return { name, leaves: isList ? fields[0].leaves : undefined }
    }
    const leaf = element.type && leafOf(path, leafCount++)
    return { name, leaves: leaf && [leaf] }
  }
  return root.children.map((child) => fieldOf(child, [root.element]))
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
