// Values that name groups and ids: text, bytes and times.

import { stringOf } from '../binary/strings.js'
import { hexText, type TimeUnit, timestampText, timeText } from '../spelling.js'
import type { Coded } from '../table.js'

/** What an integer counts: the time since 1970, or since midnight. */
export interface Clock {
  since: 'epoch' | 'midnight'
  unit: TimeUnit
}

const HEX_MARK = '\\x'
const JULIAN_DAY_OF_1970 = 2_440_588n
const NANOSECONDS_PER_DAY = 86_400_000_000_000n
let strictDecoder: TextDecoder | undefined

/** The text that bytes spell. Those that are not UTF-8 become `\x` and their hexadecimal digits. */
export function stringText(bytes: Uint8Array): string {
  const text = stringOf(bytes)
  if (!text.includes('\ufffd')) return text
  strictDecoder ??= new TextDecoder('utf-8', { fatal: true })
  try {
    return strictDecoder.decode(bytes)
  } catch {
    return HEX_MARK + hexText(bytes)
  }
}

/** Like `stringText`, but no two values share a spelling. */
export function binaryText(bytes: Uint8Array): string {
  const startsWithMark = bytes[0] === 0x5c && bytes[1] === 0x78
  // Decoding would drop a byte order mark.
  const startsWithBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf
  return startsWithMark || startsWithBom ? HEX_MARK + hexText(bytes) : stringText(bytes)
}

/** The low 64 bits count nanoseconds into a Julian day, which the rest give. */
export function int96Text(bits: bigint): string {
  const days = (bits >> 64n) - JULIAN_DAY_OF_1970
  return timestampText(days * NANOSECONDS_PER_DAY + BigInt.asIntN(64, bits), 'ns')
}

/** Respells a column of integers as the times that they count. */
export function clockTexts(integers: Coded, { since, unit }: Clock): Coded {
  const spell = since === 'epoch' ? timestampText : timeText
  return { ...integers, values: integers.values.map((text) => text && spell(BigInt(text), unit)) }
}
