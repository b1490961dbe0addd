// Arrow's types, reduced to how their buffers are laid out.

import { ensure, ensureShape, unsupported } from '../binary/damage.js'
import type { ElementType } from '../binary/elements.js'
import { isSparkVector } from '../binary/lists.js'
import type { FlatTable } from './flatbuffer.js'

export type Layout =
  | { kind: 'null' | 'boolean' | 'view' | 'struct' }
  | { kind: 'fixed'; element: ElementType }
  | { kind: 'text' | 'list'; offsetWidth: number }
  | { kind: 'fixedList'; size: number }
  | { kind: 'dictionary'; id: number; index: ElementType; entries: Field }
  /** One that can only be passed over. */
  | { kind: 'other'; buffers: number }

export interface Field {
  name: string
  layout: Layout
  children: Field[]
}

const SCHEMA = { endianness: 0, fields: 1 }
const FIELD = { name: 0, typeId: 2, type: 3, dictionary: 4, children: 5 }
const DICTIONARY = { id: 0, index: 1 }
// biome-ignore format: a table
const TYPES = [
  'none', 'null', 'int', 'float', 'binary', 'utf8', 'bool', 'decimal', 'date', 'time', 'timestamp',
  'interval', 'list', 'struct', 'union', 'fixedBinary', 'fixedList', 'map', 'duration',
  'largeBinary', 'largeUtf8', 'largeList', 'runEnds', 'binaryView', 'utf8View', 'listView',
  'largeListView',
] as const

function integerType(type: FlatTable | undefined): ElementType {
  if (!type) return { kind: 'int', width: 4 }
  return { kind: type.integer(1, 1) ? 'int' : 'uint', width: type.integer(0, 4) / 8 }
}

const fixed = (element: ElementType): Layout => ({ kind: 'fixed', element })

function layoutOf(field: FlatTable): Layout {
  const name = TYPES[field.integer(FIELD.typeId, 1)]
  const type = field.table(FIELD.type)
  ensure(name && name !== 'none' && type, 'a column has an unknown type')
  switch (name) {
    case 'null':
    case 'struct':
      return { kind: name }
    case 'bool':
      return { kind: 'boolean' }
    case 'int':
      return fixed(integerType(type))
    case 'float':
      return fixed({ kind: 'float', width: 2 << type.integer(0, 2) })
    case 'decimal':
      return fixed({
        kind: 'decimal',
        scale: type.integer(1, 4),
        width: type.integer(2, 4, 128) / 8,
      })
    case 'date':
      return fixed(
        type.integer(0, 2, 1) === 0 ? { kind: 'date', width: 4 } : { kind: 'int', width: 8 },
      )
    case 'time':
      return fixed({ kind: 'int', width: type.integer(1, 4, 32) / 8 })
    case 'timestamp':
    case 'duration':
      return fixed({ kind: 'int', width: 8 })
    case 'binary':
    case 'utf8':
      return { kind: 'text', offsetWidth: 4 }
    case 'largeBinary':
    case 'largeUtf8':
      return { kind: 'text', offsetWidth: 8 }
    case 'binaryView':
    case 'utf8View':
      return { kind: 'view' }
    case 'list':
    case 'largeList':
      return { kind: 'list', offsetWidth: name === 'list' ? 4 : 8 }
    case 'fixedList':
      return { kind: 'fixedList', size: type.integer(0, 4) }
    case 'union':
      return { kind: 'other', buffers: type.integer(0, 2) === 0 ? 1 : 2 }
    case 'runEnds':
      return { kind: 'other', buffers: 0 }
    case 'listView':
    case 'largeListView':
      return { kind: 'other', buffers: 3 }
    default:
      return { kind: 'other', buffers: 2 }
  }
}

export function readSchema(schema: FlatTable): Field[] {
  if (schema.integer(SCHEMA.endianness, 2) !== 0)
    throw unsupported('big-endian Arrow', 'Write the data as Parquet.')
  let count = 0
  function readField(table: FlatTable, depth: number): Field {
    ensureShape(++count, depth)
    const children = table.tables(FIELD.children).map((child) => readField(child, depth + 1))
    const field = { name: table.text(FIELD.name), layout: layoutOf(table), children }
    const dictionary = table.table(FIELD.dictionary)
    if (!dictionary) return field
    const [id, index] = [
      dictionary.integer(DICTIONARY.id, 8),
      integerType(dictionary.table(DICTIONARY.index)),
    ]
    return {
      name: field.name,
      layout: { kind: 'dictionary', id, index, entries: field },
      children: [],
    }
  }
  return schema.tables(SCHEMA.fields).map((field) => readField(field, 1))
}

function isScalar({ layout, children }: Field): boolean {
  if (layout.kind === 'dictionary') return isScalar(layout.entries)
  return children.length === 0 && ['null', 'boolean', 'fixed', 'text', 'view'].includes(layout.kind)
}

const isList = ({ layout, children }: Field) =>
  (layout.kind === 'list' || layout.kind === 'fixedList') &&
  children.length === 1 &&
  isScalar(children[0])

export function canRead(field: Field): boolean {
  if (field.layout.kind !== 'struct') return isScalar(field) || isList(field)
  const { children } = field
  return (
    isSparkVector(children) &&
    children.every((child, index) => (index < 2 ? isScalar : isList)(child))
  )
}

/** The type of each dictionary's entries, by its id. */
export function dictionariesIn(fields: Field[]): [number, Field][] {
  return fields.flatMap(({ layout, children }): [number, Field][] =>
    layout.kind === 'dictionary' ? [[layout.id, layout.entries]] : dictionariesIn(children),
  )
}
