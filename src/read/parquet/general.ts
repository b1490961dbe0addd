// Text and the rarer encodings. hyparquet decodes the values, raw, since its own decimals are
// rounded twice. Levels and dictionary indices do not go through it, as it fails on a last run
// without padding and on indices of over 24 bits.

import type { ColumnDecoder, DataPageHeader } from 'hyparquet/src/types.js'
import { bytesOf, ENDS_EARLY, joinedBytes } from '../binary/cursor.js'
import { ensure, fromLibrary, unsupported } from '../binary/damage.js'
import { decimalAt, MAX_DECIMAL_BYTES } from '../binary/elements.js'
import { binaryAt, utf8At } from '../binary/strings.js'
import { Indexed } from '../columnar.js'
import { int96Ticks, uuidText } from '../spelling.js'
import { numbersIn } from './flat.js'
import { countDeltas, ensurePrefixes } from './guards.js'
import { type Page, usesDictionary } from './pages.js'
import { countUp, readIndices } from './runs.js'
import type { BytesType, Leaf } from './schema.js'
import type { Decode } from './slots.js'

const CORRUPT_PAGE = 'a page is corrupt'
const SPELLINGS = { string: utf8At, binary: binaryAt, uuid: uuidText }

function entryOf(bytes: unknown, { meaning, scale }: BytesType): unknown {
  if (meaning === 'int96') return int96Ticks(bytes as bigint)
  ensure(bytes instanceof Uint8Array, CORRUPT_PAGE)
  const width = bytes.length
  if (meaning !== 'decimal') return SPELLINGS[meaning](bytes, 0, width)
  ensure(width > 0 && width <= MAX_DECIMAL_BYTES, 'a decimal has an impossible length')
  return decimalAt(bytes, 0, { kind: 'decimal', width, scale, isBigEndian: true })
}

export async function generalDecoder({ type, element }: Leaf, memory: number): Promise<Decode> {
  const { readDataPage } = await import('hyparquet/src/datapage.js')
  const { deltaBinaryUnpack } = await import('hyparquet/src/delta.js')
  // With no path, hyparquet looks for no levels.
  const column = { type: element.type, element, schemaPath: [] } as unknown as ColumnDecoder
  const readValues = ({ encoding, slots }: Page, bytes: Uint8Array, count: number) =>
    fromLibrary(CORRUPT_PAGE, () => {
      if (encoding === 'DELTA_BYTE_ARRAY') ensurePrefixes(bytes, slots, memory, deltaBinaryUnpack)
      if (encoding?.startsWith('DELTA')) ensure(countDeltas(bytes, slots) >= count, ENDS_EARLY)
      else if (encoding !== 'PLAIN' && encoding !== 'BYTE_STREAM_SPLIT')
        throw unsupported('this encoding', 'Write the file with the plain or dictionary encoding.')
      const header = { num_values: count, encoding } as DataPageHeader
      // hyparquet reads as far as the buffer goes, so it gets an exact copy.
      return readDataPage(new Uint8Array(bytes), header, column).dataPage
    })

  if (type.storage === 'fixed')
    return numbersIn(type.element, (page, bytes, count) => {
      const values = readValues(page, bytes, count)
      const plain = ArrayBuffer.isView(values)
        ? bytesOf(values)
        : fromLibrary(CORRUPT_PAGE, () => joinedBytes(values))
      ensure(plain.length === count * type.element.width, 'a value has the wrong length')
      return plain
    })

  return (slots, dictionary) => {
    const size = dictionary?.slots ?? 0
    const spelt = dictionary ? [readValues(dictionary, dictionary.unpack().values, size)] : []
    const codes = slots.codesFor(size + slots.count)
    let entryCount = size
    slots.read(codes, (page, bytes, count, into = codes) => {
      if (usesDictionary(page)) readIndices(page, bytes, size, into)
      else {
        spelt.push(readValues(page, bytes, count))
        countUp(into, entryCount)
        entryCount += count
      }
    })
    const raw = ([] as unknown[]).concat(...spelt)
    const entries = () => raw.map((bytes) => entryOf(bytes, type as BytesType))
    return new Indexed(codes, fromLibrary(CORRUPT_PAGE, entries))
  }
}
