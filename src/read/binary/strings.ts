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

/** Decodes UTF-8. Labels repeat, and finding one again is far quicker than a TextDecoder. */
export function stringAt(bytes: Uint8Array, start: number, length: number): string {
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

const HEX_SPELLING = /^\\x[0-9a-f]+$/

/** UTF-8 as text, and other bytes as `\xff00`. Text of that form is spelt in hex too, so none merge. */
export function binaryAt(bytes: Uint8Array, start: number, length: number): string {
  let text = stringAt(bytes, start, length)
  // Decoding drops a byte order mark, and turns what is not UTF-8 into U+FFFD.
  if (bytes[start] !== 0xef && !text.includes('\ufffd') && !HEX_SPELLING.test(text)) return text
  const value = bytes.subarray(start, start + length)
  if (hexText(value.subarray(0, 3)) === 'efbbbf') text = `\ufeff${text}`
  const encoded = new TextEncoder().encode(text)
  const isExact = encoded.length === length && encoded.every((byte, at) => byte === value[at])
  return isExact && !HEX_SPELLING.test(text) ? text : `\\x${hexText(value)}`
}
