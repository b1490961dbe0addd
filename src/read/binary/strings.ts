import { hexText } from '../spelling.js'
import { ENDS_EARLY } from './cursor.js'
import { ensure } from './damage.js'

/** About what a string, and the array's place for it, take beyond its characters. */
export const STRING_OVERHEAD = 40

const MAX_CACHED_LENGTH = 32
const recent = new Array<string>(256).fill('')
let decoder: TextDecoder | undefined

function spells(text: string, bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < text.length; index++) {
    const byte = bytes[start + index]
    if (byte > 127 || byte !== text.charCodeAt(index)) return false
  }
  return true
}

/** Decodes UTF-8. Short strings are cached: labels repeat, and a TextDecoder is slow. */
function stringAt(bytes: Uint8Array, start: number, length: number): string {
  ensure(start >= 0 && length >= 0 && start + length <= bytes.length, ENDS_EARLY)
  decoder ??= new TextDecoder()
  if (length > MAX_CACHED_LENGTH) return decoder.decode(bytes.subarray(start, start + length))
  let slot = length
  for (let index = 0; index < length; index++) slot = (slot * 31 + bytes[start + index]) & 255
  if (recent[slot].length !== length || !spells(recent[slot], bytes, start))
    recent[slot] = decoder.decode(bytes.subarray(start, start + length))
  return recent[slot]
}

export const stringOf = (bytes: Uint8Array) => stringAt(bytes, 0, bytes.length)

const hexAt = (bytes: Uint8Array, start: number, length: number) =>
  `\\x${hexText(bytes.subarray(start, start + length))}`

/** Like `stringAt`, but bytes that are not UTF-8, and would merge as U+FFFD, are spelt `\xff00`. */
export function utf8At(bytes: Uint8Array, start: number, length: number): string {
  const text = stringAt(bytes, start, length)
  if (!text.includes('\ufffd')) return text
  const encoded = new TextEncoder().encode(text)
  const isExact =
    encoded.length === length && encoded.every((byte, at) => byte === bytes[start + at])
  return isExact ? text : hexAt(bytes, start, length)
}

/** Like `utf8At`, but no two values share a spelling. */
export function binaryAt(bytes: Uint8Array, start: number, length: number): string {
  const text = utf8At(bytes, start, length)
  const looksLikeHex = bytes[start] === 0x5c && text.startsWith('\\x')
  // Decoding drops a byte order mark.
  const hasMark = bytes[start] === 0xef && hexAt(bytes, start, 3) === '\\xefbbbf'
  return length > 0 && (looksLikeHex || hasMark) ? hexAt(bytes, start, length) : text
}
