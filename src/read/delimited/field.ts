import { CR, QUOTE, SPACE, type Syntax } from '../../backend/scanner.js'

const SHORT_BYTES = 32
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** Text that is not UTF-8 is taken for Windows-1252, which is what Excel saves in the West. */
export function decode(bytes: Uint8Array): string {
  if (bytes.length <= SHORT_BYTES && bytes.every((byte) => byte < 0x80)) {
    return String.fromCharCode.apply(null, bytes as unknown as number[])
  }
  return decodeUtf8(bytes) ?? decodeWindows(bytes)
}

export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    // A copy, because browsers do not decode shared memory.
    return utf8.decode(new Uint8Array(bytes))
  } catch {
    return undefined
  }
}

export function decodeWindows(bytes: Uint8Array): string {
  // Without `stream`, some versions of Node decode this as ISO 8859-1.
  return new TextDecoder('windows-1252').decode(new Uint8Array(bytes), { stream: true })
}

/**
 * The plain integer in a field, NaN if the field is empty, or Infinity if only its text can tell.
 */
export function integerBetween(text: Uint8Array, from: number, to: number): number {
  let start = from
  let end = to > from && text[to - 1] === CR ? to - 1 : to
  while (start < end && text[start] === SPACE) start++
  if (text[start] === QUOTE && end - start > 1 && text[end - 1] === QUOTE) {
    start++
    end--
  }
  if (start === end) return NaN
  const isNegative = text[start] === 0x2d
  if (isNegative) start++
  if (start === end || (text[start] === 0x30 && (isNegative || end - start > 1))) return Infinity
  let size = 0
  for (; start < end; start++) {
    const digit = text[start] - 0x30
    if (digit >>> 0 > 9) return Infinity
    size = 10 * size + digit
  }
  return isNegative ? -size : size
}

/** A field's value, without its quotes or the blanks around it. */
export function fieldText(bytes: Uint8Array, { backslashEscapes }: Syntax): string {
  const text = decode(bytes).trim()
  if (text.length < 2 || text[0] !== '"' || text.at(-1) !== '"') return text
  const escaped = backslashEscapes ? /\\(["\\])|"(")/g : /"(")()/g
  return text.slice(1, -1).replace(escaped, '$1$2').trim()
}
