import { viewOf } from './cursor.js'

const POLYNOMIAL = 0xedb88320
let tables: Int32Array | undefined

/** Table k, of 256 entries, has the effect of a byte that k more bytes follow. */
function createTables(): Int32Array {
  const entries = new Int32Array(8 * 256)
  for (let index = 0; index < entries.length; index++) {
    let crc = index < 256 ? index : entries[index - 256]
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? POLYNOMIAL : 0)
    entries[index] = crc
  }
  return entries
}

/** The checksum of gzip and of Parquet's pages, eight bytes at a time. */
export function crc32(bytes: Uint8Array): number {
  tables ??= createTables()
  const table = tables
  const view = viewOf(bytes)
  let crc = -1
  let position = 0
  for (; position + 8 <= bytes.length; position += 8) {
    const low = crc ^ view.getInt32(position, true)
    const high = view.getInt32(position + 4, true)
    crc =
      table[0x700 + (low & 255)] ^
      table[0x600 + ((low >> 8) & 255)] ^
      table[0x500 + ((low >> 16) & 255)] ^
      table[0x400 + (low >>> 24)] ^
      table[0x300 + (high & 255)] ^
      table[0x200 + ((high >> 8) & 255)] ^
      table[0x100 + ((high >> 16) & 255)] ^
      table[high >>> 24]
  }
  for (; position < bytes.length; position++)
    crc = (crc >>> 8) ^ table[(crc ^ bytes[position]) & 255]
  return ~crc >>> 0
}
