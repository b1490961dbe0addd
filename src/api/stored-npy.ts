// NumPy's .npy, version 1.0, for the few kinds of array that a saved accumulator holds.

import { RocsweepError } from '../errors.js'
import { Dictionary } from '../input/dictionary.js'
import { quoted } from '../text.js'
import type { RowGroups } from './row-groups.js'
import { asciiBytes, checkFits, damaged, holdsAt, joined, u16 } from './stored-zip.js'

const MAGIC = '\x93NUMPY\x01\x00'
/** The longest description fits, and NumPy wants a multiple of 64. */
export const HEADER_BYTES = 128
const MAX_CODE_POINT = 0x10ffff

/** `type` is NumPy's name for it, such as `<f4`. Without `rows`, the array is a single value. */
function headerOf(type: string, rows?: number): Uint8Array {
  const shape = rows === undefined ? '()' : `(${rows},)`
  const text = `{'descr': '${type}', 'fortran_order': False, 'shape': ${shape}, }`
  const length = HEADER_BYTES - MAGIC.length - 2
  const padded = `${text.padEnd(length - 1)}\n`
  return Uint8Array.of(...asciiBytes(MAGIC), ...u16(length), ...asciiBytes(padded))
}

export function npyOf(values: ArrayBufferView, type: string, rows?: number): Uint8Array {
  const { buffer, byteOffset, byteLength } = values
  return joined([headerOf(type, rows), new Uint8Array(buffer, byteOffset, byteLength)])
}

/** A copy of the values, which is aligned. `width` is the bytes of one row. */
export function valuesIn(npy: Uint8Array, type: string, rows: number, width: number): ArrayBuffer {
  if (npy.length !== HEADER_BYTES + rows * width || !holdsAt(npy, 0, headerOf(type, rows)))
    throw damaged('an array has the wrong type or length')
  return new Uint8Array(npy.subarray(HEADER_BYTES)).buffer
}

function codePointsOf(name: string | null): number[] {
  if (name?.endsWith('\0')) {
    const message = `The group ${quoted(name)} ends in a NUL character, which NumPy's text cannot hold. Rename it.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  return Array.from(name ?? '', (character) => character.codePointAt(0) as number)
}

/** NumPy's text is code points, padded with zeros to the longest. A missing group is empty. */
export function npyOfGroups({ codes, names }: RowGroups): Uint8Array {
  const spelt = names.map(codePointsOf)
  const width = spelt.reduce((longest, { length }) => Math.max(longest, length), 1)
  checkFits(4 * width * codes.length)
  const points = new Uint32Array(width * codes.length)
  for (let row = 0; row < codes.length; row++) points.set(spelt[codes[row]], row * width)
  return npyOf(points, `<U${width}`, codes.length)
}

export function groupsIn(npy: Uint8Array, rows: number): RowGroups {
  const width = Math.floor((npy.length - HEADER_BYTES) / (4 * rows))
  const points = new Uint32Array(valuesIn(npy, `<U${width}`, rows, 4 * width))
  if (points.some((point) => point > MAX_CODE_POINT)) throw damaged('a group is not text')
  const dictionary = new Dictionary()
  const codes = new Int32Array(rows).map((_, row) => {
    const start = row * width
    let end = start + width
    while (end > start && points[end - 1] === 0) end--
    let name = ''
    for (let at = start; at < end; at++) name += String.fromCodePoint(points[at])
    return dictionary.codeOf(name || null)
  })
  return { codes, names: dictionary.names }
}
