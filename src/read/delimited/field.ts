import type { Syntax } from '../../backend/scanner.js'

const SHORT_BYTES = 32
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** Text that is not UTF-8 is taken for Windows-1252, which is what Excel saves in the West. */
export function decode(bytes: Uint8Array): string {
  if (bytes.length <= SHORT_BYTES && bytes.every((byte) => byte < 0x80)) {
    return String.fromCharCode.apply(null, bytes as unknown as number[])
  }
  try {
    // A copy, because browsers do not decode shared memory.
    return utf8.decode(new Uint8Array(bytes))
  } catch {
    // Without `stream`, some versions of Node decode this as ISO 8859-1.
    return new TextDecoder('windows-1252').decode(new Uint8Array(bytes), { stream: true })
  }
}

/** A field's value, without its quotes or the blanks around it. */
export function fieldText(bytes: Uint8Array, { backslashEscapes }: Syntax): string {
  const text = decode(bytes).trim()
  if (text.length < 2 || text[0] !== '"' || text.at(-1) !== '"') return text
  const escaped = backslashEscapes ? /\\(["\\])|"(")/g : /"(")()/g
  return text.slice(1, -1).replace(escaped, '$1$2').trim()
}
