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
  /**
   * The definition level of a value that is present and, for each list around it, of an item that
   * exists.
   */
  valueLevel: number
  itemLevels: number[]
  /** The element that is read of each outer list. At most one more list is read whole. */
  elements: number[]
}

export interface Field {
  name: string
  /** One, or the four of a Spark ML vector. None if the column cannot be read. */
  leaves?: Leaf[]
  /** A struct's fields at every depth, named `a.b` and `a.b.c`. */
  nested: Field[]
  /** What a list holds, under the name ''. */
  item?: Field
}

export const listsIn = ({ itemLevels, elements }: Leaf) => itemLevels.length - elements.length

/** One element of a list, and its fields. */
export function fieldsInside({ name: list, item }: Field, element: number): Field[] {
  const chosen = ({ name, leaves, nested, item }: Field): Field => ({
    name,
    leaves: leaves?.map((leaf) => ({ ...leaf, elements: [...leaf.elements, element] })),
    nested: nested.map(chosen),
    item: item && chosen(item),
  })
  return (item ? [item, ...item.nested] : []).map((field) => ({
    ...chosen(field),
    name: `${list}[${element}]${field.name}`,
  }))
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
  if (!type) return undefined
  const isInteger = type.storage === 'fixed' && type.element.kind.endsWith('int')
  const clock = element.type === 'INT96' ? INT96 : isInteger ? clockOf(element) : undefined
  const itemLevels = levels.flatMap((each, level) => (each === 'REPEATED' ? level + 1 : []))
  return { index, type, element, clock, valueLevel: levels.length, itemLevels, elements: [] }
}

function sparkLeaves(children: Field[]): Leaf[] | undefined {
  const leaves = children.flatMap(({ leaves }) => (leaves?.length === 1 ? leaves : []))
  const depths = leaves.map((leaf) => listsIn(leaf) - listsIn(leaves[0]))
  return isSparkVector(children) && `${depths}` === '0,0,1,1' ? leaves : undefined
}

const isMarked = ({ element }: SchemaTree, kind: RegExp) =>
  kind.test(`${element.converted_type} ${element.logical_type?.type}`)

/**
 * The repeated group in a list only wraps the item, but in files from some older writers it is the
 * item.
 */
const isWrapper = ({ element, children }: SchemaTree, list: SchemaTree) =>
  children.length === 1 && !['array', `${list.element.name}_tuple`].includes(element.name)

const isRepeated = ({ element }: SchemaTree) => element.repetition_type === 'REPEATED'

/** A list of records with one field each is read as a list of that field. */
function listOf(name: string, item: Field): Field {
  const { leaves } = item.nested.length === 1 ? item.nested[0] : item
  return { name, nested: [], item, leaves: leaves?.length === 1 ? leaves : undefined }
}

export function fieldsOf(root: SchemaTree): Field[] {
  let leafCount = 0

  /** What one occurrence of `tree` holds. */
  function contentOf(tree: SchemaTree, name: string, levels: string[]): Field {
    const { element, children } = tree
    if (children.length === 0) {
      const leaf = element.type && leafOf(element, levels, leafCount++)
      return { name, nested: [], leaves: leaf && [leaf] }
    }
    const [first] = children
    if (isMarked(tree, /LIST/) && children.length === 1 && isRepeated(first)) {
      if (!isWrapper(first, tree)) return fieldOf(first, name, levels)
      return listOf(name, fieldOf(first.children[0], '', [...levels, 'REPEATED']))
    }
    const fields = children.map((child) => fieldOf(child, child.element.name ?? '', levels))
    // A Spark vector's fields are not offered as columns: sparse values are not in position.
    if (isSparkVector(fields)) return { name, nested: [], leaves: sparkLeaves(fields) }
    const nested = (isMarked(tree, /MAP/) ? [] : fields)
      .flatMap((field) => [field, ...field.nested])
      .map((field) => ({ ...field, name: `${name}.${field.name}`, nested: [] }))
    return { name, nested }
  }

  function fieldOf(tree: SchemaTree, name: string, outer: string[]): Field {
    const repetition = tree.element.repetition_type ?? 'REQUIRED'
    const levels = repetition === 'REQUIRED' ? outer : [...outer, repetition]
    return isRepeated(tree)
      ? listOf(name, contentOf(tree, '', levels))
      : contentOf(tree, name, levels)
  }

  return root.children.map((child) => fieldOf(child, child.element.name ?? '', []))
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
