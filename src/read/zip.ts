// The members of a zip archive, each as a stream. Offsets follow PKWARE's APPNOTE, section 4.3.

import { grouped } from '../text.js'
import { bytesOf, viewOf } from './binary/cursor.js'
import { decode } from './delimited/field.js'
import { fileError } from './faults.js'
import { gunzip } from './gzip.js'
import type { Source } from './source.js'
import { sourceOfBlocks } from './stream.js'
import type { Seekable } from './whole.js'

const LOCAL_HEADER = 0x04034b50
const DIRECTORY_ENTRY = 0x02014b50
const DIRECTORY_END = 0x06054b50
const DIRECTORY_END_64 = 0x06064b50
const LOCATOR_64 = 0x07064b50
/** Stands in a 32-bit field whose value is in a zip64 record. */
const SEE_64 = 0xffffffff
const END_BYTES = 22
const LOCATOR_BYTES = 20
const ENTRY_BYTES = 46
const LOCAL_BYTES = 30
const MAX_COMMENT_BYTES = 0xffff
const MAX_DIRECTORY_BYTES = 16 << 20
const BLOCK_BYTES = 1 << 18
const STORED = 0
const DEFLATED = 8
const GZIP_HEADER = [0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff]

export interface Member {
  name: string
  /** Once unpacked. */
  size: number
  open(): Promise<Source>
}

interface Entry {
  name: string
  isEncrypted: boolean
  method: number
  crc: number
  size: number
  packedSize: number
  offset: number
}

function damaged(file: string, position: number, cause: string) {
  const problem = `the zip archive is damaged or cut short (${cause}). Copy or write the file again.`
  return fileError('MALFORMED_FILE', file, problem, `byte ${grouped(position)}`)
}

async function viewAt(archive: Seekable, start: number, length: number): Promise<DataView> {
  if (start + length > archive.size) throw damaged(archive.name, archive.size, 'it ends too soon')
  const bytes = await archive.slice(start, start + length)
  if (bytes.length < length) throw damaged(archive.name, start + bytes.length, 'it ends too soon')
  return viewOf(bytes)
}

const u16 = (view: DataView, at: number) => view.getUint16(at, true)
const u32 = (view: DataView, at: number) => view.getUint32(at, true)
const u64 = (view: DataView, at: number) => Number(view.getBigUint64(at, true))

async function findDirectory(archive: Seekable): Promise<{ start: number; length: number }> {
  const tailStart = Math.max(0, archive.size - LOCATOR_BYTES - END_BYTES - MAX_COMMENT_BYTES)
  const tail = await viewAt(archive, tailStart, archive.size - tailStart)
  let end = tail.byteLength - END_BYTES
  while (end >= 0 && u32(tail, end) !== DIRECTORY_END) end--
  if (end < 0) throw damaged(archive.name, archive.size, 'its directory is missing')
  if (end < LOCATOR_BYTES || u32(tail, end - LOCATOR_BYTES) !== LOCATOR_64) {
    return { start: u32(tail, end + 16), length: u32(tail, end + 12) }
  }
  const position = u64(tail, end - LOCATOR_BYTES + 8)
  const record = await viewAt(archive, position, 56)
  if (u32(record, 0) !== DIRECTORY_END_64) throw damaged(archive.name, position, 'bad directory')
  return { start: u64(record, 48), length: u64(record, 40) }
}

/** Replaces the sizes and offset that overflowed, from the extra fields in [start, end). */
function widen(entry: Entry, view: DataView, start: number, end: number): void {
  for (let field = start; field + 4 <= end; field += 4 + u16(view, field + 2)) {
    if (u16(view, field) !== 1) continue
    let at = field + 4
    for (const key of ['size', 'packedSize', 'offset'] as const) {
      if (entry[key] !== SEE_64 || at + 8 > end) continue
      entry[key] = u64(view, at)
      at += 8
    }
  }
}

async function entriesOf(archive: Seekable): Promise<Entry[]> {
  const { start, length } = await findDirectory(archive)
  if (length > MAX_DIRECTORY_BYTES) {
    const problem = 'the zip archive lists too many files. Unpack it, and name the one to read.'
    throw fileError('LIMIT_EXCEEDED', archive.name, problem)
  }
  const view = await viewAt(archive, start, length)
  const entries: Entry[] = []
  for (let at = 0; at < length; ) {
    const isEntry = at + ENTRY_BYTES <= length && u32(view, at) === DIRECTORY_ENTRY
    const nameEnd = isEntry ? at + ENTRY_BYTES + u16(view, at + 28) : Infinity
    const extraEnd = isEntry ? nameEnd + u16(view, at + 30) : Infinity
    if (extraEnd > length) throw damaged(archive.name, start + at, 'bad directory')
    const entry: Entry = {
      name: decode(bytesOf(view).subarray(at + ENTRY_BYTES, nameEnd)),
      isEncrypted: (u16(view, at + 8) & 1) === 1,
      method: u16(view, at + 10),
      crc: u32(view, at + 16),
      packedSize: u32(view, at + 20),
      size: u32(view, at + 24),
      offset: u32(view, at + 42),
    }
    widen(entry, view, nameEnd, extraEnd)
    entries.push(entry)
    at = extraEnd + u16(view, at + 32)
  }
  return entries
}

/** A member as gzip would frame it, so that the decompressor checks its CRC and its length. */
async function* framed(archive: Seekable, entry: Entry, start: number): AsyncGenerator<Uint8Array> {
  yield Uint8Array.from(GZIP_HEADER)
  const isStored = entry.method === STORED
  const step = isStored ? 0xffff : BLOCK_BYTES
  for (let done = 0; done < entry.packedSize; done += step) {
    const length = Math.min(step, entry.packedSize - done)
    // Deflate's header for bytes that are not compressed: their length, and its complement.
    if (isStored) yield Uint8Array.of(0, length, length >> 8, ~length, ~length >> 8)
    yield bytesOf(await viewAt(archive, start + done, length))
  }
  if (isStored) yield Uint8Array.of(1, 0, 0, 0xff, 0xff)
  const trailer = new DataView(new ArrayBuffer(8))
  trailer.setUint32(0, entry.crc, true)
  trailer.setUint32(4, entry.size % 2 ** 32, true)
  yield bytesOf(trailer)
}

async function openEntry(archive: Seekable, entry: Entry): Promise<Source> {
  const name = `${archive.name} (${entry.name})`
  if (entry.isEncrypted || (entry.method !== STORED && entry.method !== DEFLATED)) {
    const cause = entry.isEncrypted ? 'has a password' : 'uses a compression other than Deflate'
    throw fileError('MALFORMED_FILE', name, `the zip archive ${cause}. Unpack it first.`)
  }
  const header = await viewAt(archive, entry.offset, LOCAL_BYTES)
  if (u32(header, 0) !== LOCAL_HEADER) throw damaged(name, entry.offset, 'bad header')
  const start = entry.offset + LOCAL_BYTES + u16(header, 26) + u16(header, 28)
  const unpacked = gunzip(sourceOfBlocks(name, framed(archive, entry, start)))
  let left = entry.size
  return {
    name,
    size: entry.size,
    async read(into) {
      const count = await unpacked.read(into)
      left -= count
      // A reader that knows the size stops here, short of the check that ends the stream.
      if (left === 0 && count > 0) left -= await unpacked.read(new Uint8Array(1))
      if (left < 0) throw damaged(name, entry.offset, 'a file is longer than it says')
      return count
    },
  }
}

/** Leaves out folders, and the hidden files that macOS, Windows and Spark add. */
export async function membersOf(archive: Seekable): Promise<Member[]> {
  const isClutter = /\/$|^__MACOSX\/|(?:^|\/)(?:\.[^/]*|_SUCCESS|Thumbs\.db|desktop\.ini)$/
  return (await entriesOf(archive))
    .filter(({ name }) => !isClutter.test(name))
    .map((entry) => ({ name: entry.name, size: entry.size, open: () => openEntry(archive, entry) }))
}
