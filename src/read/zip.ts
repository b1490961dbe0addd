// The members of a zip archive, each as a stream. zip.js finds their bytes and gzip.ts inflates
// them. zip.js's own streams share a small pool, and wait for ever if several are left half read.

import type { FileEntry } from '@zip.js/zip.js'
import { RocsweepError } from '../errors.js'
import { fileError } from './faults.js'
import { inflate } from './gzip.js'
import type { Source } from './source.js'
import { sourceOfBlocks } from './stream.js'
import type { Seekable } from './whole.js'

const MAX_DIRECTORY_BYTES = 16 << 20
const BLOCK_BYTES = 1 << 18
const STORED = 0
const DEFLATED = 8
/** The hidden files that macOS, Windows and Spark add. */
const CLUTTER = /^__MACOSX\/|(?:^|\/)(?:\.[^/]*|_SUCCESS|Thumbs\.db|desktop\.ini)$/

export interface Member {
  name: string
  /** Once unpacked. */
  size: number
  open(): Promise<Source>
}

function damaged(file: string, cause: string, error?: unknown): RocsweepError {
  if (error instanceof RocsweepError) return error
  const problem = `the zip archive is damaged or cut short (${cause}). Copy or write the file again.`
  return fileError('MALFORMED_FILE', file, problem)
}

async function* packedBlocks(archive: Seekable, entry: FileEntry, name: string) {
  // With this option zip.js only finds the data, and checks that no other member shares it.
  await entry
    .getData(new WritableStream(), { checkOverlappingEntryOnly: true })
    .catch((error) => Promise.reject(damaged(name, 'a file is not in place', error)))
  const start = entry.localDirectory?.dataOffset ?? archive.size
  const end = Math.min(start + entry.compressedSize, archive.size)
  for (let at = start; at < end; at += BLOCK_BYTES)
    yield await archive.slice(at, Math.min(at + BLOCK_BYTES, end))
}

async function openEntry(archive: Seekable, entry: FileEntry): Promise<Source> {
  const name = `${archive.name} (${entry.filename})`
  const { encrypted, compressionMethod: method, uncompressedSize: size } = entry
  if (encrypted || (method !== STORED && method !== DEFLATED)) {
    const cause = encrypted ? 'has a password' : 'uses a compression other than Deflate'
    throw fileError('MALFORMED_FILE', name, `the zip archive ${cause}. Unpack it first.`)
  }
  const { default: crc32 } = await import('crc-32')
  const packed = sourceOfBlocks(name, packedBlocks(archive, entry, name))
  const unpacked = method === STORED ? packed : inflate(packed, 'deflate-raw')
  let left = size
  let crc = 0
  async function read(into: Uint8Array): Promise<number> {
    const count = await unpacked.read(into)
    crc = crc32.buf(into.subarray(0, count), crc)
    left -= count
    // Checked with the last byte, since a reader that knows the size asks for no more.
    const isWrong = left > 0 ? count === 0 : left < 0 || crc >>> 0 !== entry.crc32
    if (isWrong) throw damaged(name, 'a file fails its checksum')
    return count
  }
  return { name, size, read }
}

export async function membersOf(archive: Seekable): Promise<Member[]> {
  const { Reader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-custom.js')
  const reader = Object.assign(new Reader(archive), {
    size: archive.size,
    async readUint8Array(start: number, length: number) {
      const end = Math.min(start + length, archive.size)
      if (start < 0 || start > end) throw damaged(archive.name, 'it ends too soon')
      // A copy, since zip.js may take the buffer over.
      if (end - start <= MAX_DIRECTORY_BYTES) return new Uint8Array(await archive.slice(start, end))
      const problem = 'the zip archive lists too many files. Unpack it, and name the one to read.'
      throw fileError('LIMIT_EXCEEDED', archive.name, problem)
    },
  })
  // No name is used as a path, so none is unsafe.
  const entries = await new ZipReader(reader, { strictness: 'tolerant' })
    .getEntries()
    .catch((error) => Promise.reject(damaged(archive.name, 'its directory is missing', error)))
  return entries
    .filter((entry): entry is FileEntry => !entry.directory && !CLUTTER.test(entry.filename))
    .map((entry) => ({
      name: entry.filename,
      size: entry.uncompressedSize,
      open: () => openEntry(archive, entry),
    }))
}
