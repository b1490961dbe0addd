// Columns of lists, and Spark ML's vectors, which are made of two.

import { Indexed, MISSING, numbersOf, type Scalars, type Values, Vectors } from '../columnar.js'
import { RowFault } from '../table.js'
import { elementFault } from '../values.js'

/** Row r is `lengths[r]` items from `starts[r]`. A missing list has the length `MISSING`. */
export class Lists {
  constructor(
    readonly starts: Int32Array,
    readonly lengths: Int32Array,
    readonly items: Scalars,
  ) {}
}

const SPARK_VECTOR_FIELDS = ['type', 'size', 'indices', 'values']

export const isSparkVector = (fields: readonly { name: string }[]) =>
  fields.length === 4 && fields.every(({ name }, index) => name === SPARK_VECTOR_FIELDS[index])

/** The values at `codes`, which it overwrites. */
export function picked(codes: Int32Array, values: Scalars): Indexed {
  if (!(values instanceof Indexed)) return new Indexed(codes, values)
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] !== MISSING) codes[row] = values.codes[codes[row]]
  }
  return new Indexed(codes, values.entries)
}

function listElement({ starts, lengths, items }: Lists, element: number): Scalars {
  const codes = new Int32Array(starts.length)
  for (let row = 0; row < codes.length; row++) {
    if (lengths[row] === MISSING) codes[row] = MISSING
    else if (element < lengths[row]) codes[row] = starts[row] + element
    else throw elementFault(row, element, lengths[row])
  }
  return picked(codes, items)
}

const allNumbers = (values: Scalars) =>
  numbersOf(values, values instanceof Indexed ? values.codes.length : values.length)

function sparkElement(parts: (Scalars | Lists)[], element: number): Scalars {
  const [types, sizes] = (parts.slice(0, 2) as Scalars[]).map(allNumbers)
  const [indices, values] = parts.slice(2) as Lists[]
  const [places, items] = [allNumbers(indices.items), allNumbers(values.items)]
  const numbers = new Float64Array(types.length)
  for (let row = 0; row < numbers.length; row++) {
    const start = values.starts[row]
    const length = values.lengths[row]
    const isSparse = types[row] === 0
    const size = isSparse ? sizes[row] : length
    if (length === MISSING || Number.isNaN(types[row])) numbers[row] = NaN
    else if (!(element < size)) throw elementFault(row, element, size)
    else if (!isSparse) numbers[row] = items[start + element]
    else if (indices.lengths[row] !== length) {
      const problem = 'a sparse vector has unequal numbers of indices and values. Write it again.'
      throw new RowFault('MALFORMED_FILE', row, problem)
    } else {
      for (let item = 0; item < length; item++) {
        if (places[indices.starts[row] + item] === element) numbers[row] = items[start + item]
      }
    }
  }
  return numbers
}

/** A column from its parts: one, or the four fields of a Spark ML vector. */
export function assembled(parts: (Scalars | Lists)[]): Values {
  const [first] = parts
  if (parts.length > 1) return new Vectors((element) => sparkElement(parts, element))
  if (!(first instanceof Lists)) return first
  const isSingle = () => first.lengths.every((length) => length === 1 || length === MISSING)
  return new Vectors((element) => listElement(first, element), isSingle)
}

/** A copy that shares no memory with the rows around it, so that theirs can be freed. */
export function detached(part: Scalars | Lists): Scalars | Lists {
  if (part instanceof Lists) {
    const { starts, lengths, items } = part
    const [first, last] = [starts[0], starts.length - 1]
    const used = rowsBetween(items, first, starts[last] + Math.max(0, lengths[last]))
    return new Lists(
      starts.map((start) => start - first),
      lengths.slice(),
      detached(used) as Scalars,
    )
  }
  if (!(part instanceof Indexed)) return (part as unknown[]).slice()
  const [codes, entries] = [part.codes.slice(), part.entries as unknown[]]
  if (entries.length <= codes.length) return new Indexed(codes, entries.slice())
  // The slice makes an array of the right type, with an entry for each row.
  const own = entries.slice(0, codes.length)
  const places = new Int32Array(codes.length).fill(MISSING)
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] === MISSING) continue
    own[row] = entries[codes[row]]
    places[row] = row
  }
  return new Indexed(places, own)
}

export function rowsBetween(part: Scalars | Lists, start: number, end: number): Scalars | Lists {
  if (part instanceof Lists)
    return new Lists(
      part.starts.subarray(start, end),
      part.lengths.subarray(start, end),
      part.items,
    )
  if (part instanceof Indexed) return new Indexed(part.codes.subarray(start, end), part.entries)
  return Array.isArray(part) ? part.slice(start, end) : (part as Uint8Array).subarray(start, end)
}
