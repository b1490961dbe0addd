// A zip archive without compression or dates, so its bytes depend only on its members. The reader
// can therefore check every byte: it rebuilds the headers, and compares them.

import { RocsweepError } from '../errors.js'
import { crc32 } from '../read/binary/crc32.js'

interface Member {
  /** In ASCII. */
  name: string
  data: Uint8Array
}

const LOCAL_MARK = 0x04034b50
const DIRECTORY_MARK = 0x02014b50
const END_MARK = 0x06054b50
const ZIP_VERSION = 20
/** 1 January 1980, the first date that zip has. */
const DATE = 0x21
const SIZE_AT = 18
const NAME_LENGTH_AT = 26
const NAME_AT = 30
/** More would need zip64. */
const MAX_BYTES = 2 ** 32 - 2

export const asciiBytes = (text: string) => Uint8Array.from(text, (each) => each.charCodeAt(0))
export const asciiText = (bytes: Uint8Array) =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')
export const u16 = (value: number) => [value & 0xff, (value >>> 8) & 0xff]
const u32 = (value: number) => [...u16(value), ...u16(value >>> 16)]
const zeros = (count: number) => new Uint8Array(count)
const sizeOf = (parts: readonly Uint8Array[]) => parts.reduce((sum, { length }) => sum + length, 0)

export function damaged(cause: string): RocsweepError {
  const message = `The saved accumulator is damaged: ${cause}. Copy or save it again.`
  return new RocsweepError('MALFORMED_FILE', message)
}

function cutShort(): RocsweepError {
  const message = 'The saved accumulator is cut short or damaged. Copy or save it again.'
  return new RocsweepError('MALFORMED_FILE', message)
}

export function checkFits(bytes: number): void {
  if (bytes <= MAX_BYTES) return
  const message =
    'A saved accumulator holds at most 4 GiB. Save the rows in several, and merge them.'
  throw new RocsweepError('LIMIT_EXCEEDED', message)
}

export function joined(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  checkFits(sizeOf(parts))
  const bytes = new Uint8Array(sizeOf(parts))
  let at = 0
  for (const part of parts) {
    bytes.set(part, at)
    at += part.length
  }
  return bytes
}

export function holdsAt(bytes: Uint8Array, start: number, part: Uint8Array): boolean {
  return part.every((byte, index) => bytes[start + index] === byte)
}

/** The fields that a member's header shares with its entry in the directory. */
function fieldsOf({ name, data }: Member): number[] {
  const flagsMethodAndTime = zeros(6)
  const size = u32(data.length)
  const noExtra = u16(0)
  const lengths = [...size, ...size, ...u16(name.length), ...noExtra]
  return [...u16(ZIP_VERSION), ...flagsMethodAndTime, ...u16(DATE), ...u32(crc32(data)), ...lengths]
}

function headerOf(name: string, fields: number[]): Uint8Array {
  return Uint8Array.of(...u32(LOCAL_MARK), ...fields, ...asciiBytes(name))
}

/** `fields` has those of each member. */
function directoryOf(members: readonly Member[], fields: number[][]): Uint8Array {
  const entries: number[] = []
  let offset = 0
  for (const [index, { name, data }] of members.entries()) {
    const commentDiskAndAttributes = zeros(10)
    entries.push(...u32(DIRECTORY_MARK), ...u16(ZIP_VERSION), ...fields[index])
    entries.push(...commentDiskAndAttributes, ...u32(offset), ...asciiBytes(name))
    offset += NAME_AT + name.length + data.length
  }
  const count = u16(members.length)
  const disks = zeros(4)
  const place = [...u32(entries.length), ...u32(offset)]
  const noComment = u16(0)
  const end = [...u32(END_MARK), ...disks, ...count, ...count, ...place, ...noComment]
  return Uint8Array.of(...entries, ...end)
}

export function zip(members: readonly Member[]): Uint8Array<ArrayBuffer> {
  const fields = members.map(fieldsOf)
  const parts = members.flatMap(({ name, data }, index) => [headerOf(name, fields[index]), data])
  return joined([...parts, directoryOf(members, fields)])
}

/**
 * Whether the bytes, as far as they go, are those of an archive whose first member has this name.
 */
export function startsWithMember(bytes: Uint8Array, name: string): boolean {
  const fits = (start: number, part: Uint8Array) =>
    holdsAt(part, 0, bytes.subarray(start, start + part.length))
  return fits(0, Uint8Array.from(u32(LOCAL_MARK))) && fits(NAME_AT, asciiBytes(name))
}

/** Reads the members in order. Each is a view of `bytes`, and has passed its checksum. */
export class ZipReader {
  private readonly members: Member[] = []
  private readonly fields: number[][] = []
  private at = 0

  constructor(private readonly bytes: Uint8Array) {}

  next(name: string): Uint8Array {
    const { bytes, at } = this
    if (at + NAME_AT > bytes.length) throw cutShort()
    const view = new DataView(bytes.buffer, bytes.byteOffset + at, NAME_AT)
    const start = at + NAME_AT + view.getUint16(NAME_LENGTH_AT, true)
    this.at = start + view.getUint32(SIZE_AT, true)
    if (this.at > bytes.length) throw cutShort()
    const member = { name, data: bytes.subarray(start, this.at) }
    const fields = fieldsOf(member)
    if (!holdsAt(bytes, at, headerOf(name, fields))) throw damaged(`${name} fails its checksum`)
    this.members.push(member)
    this.fields.push(fields)
    return member.data
  }

  /** Checks that the directory, and nothing else, follows. */
  finish(): void {
    const directory = directoryOf(this.members, this.fields)
    const left = this.bytes.length - this.at
    if (left < directory.length) throw cutShort()
    if (!holdsAt(this.bytes, this.at, directory)) throw damaged('its directory is wrong')
    if (left > directory.length) throw damaged('other data follows it')
  }
}
