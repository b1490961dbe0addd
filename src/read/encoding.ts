// Brings text to bytes that agree with ASCII. Windows-1252 already does, and is decoded by the
// field.

import { fileError } from './faults.js'
import { fill, type Source } from './source.js'
import { sourceOfBlocks } from './stream.js'

const BLOCK_BYTES = 1 << 18

/** Tells UTF-16 by its byte order mark or, without one, by the zero half of ASCII characters. */
export function utf16Of(head: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (head[0] === 0xff && head[1] === 0xfe)
    return head[2] === 0 && head[3] === 0 ? undefined : 'utf-16le'
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be'
  const zeros = [0, 0]
  for (const [position, byte] of head.entries()) zeros[position & 1] += +(byte === 0)
  if (zeros[0] === 0 && zeros[1] > 0.4 * head.length) return 'utf-16le'
  if (zeros[1] === 0 && zeros[0] > 0.4 * head.length) return 'utf-16be'
  return undefined
}

async function* utf8Blocks(source: Source, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding, { fatal: true })
  const encoder = new TextEncoder()
  const block = new Uint8Array(BLOCK_BYTES)
  for (let count = -1, position = 0; count !== 0; position += count) {
    count = await source.read(block)
    let text: string
    try {
      text = decoder.decode(block.subarray(0, count), { stream: count > 0 })
    } catch {
      const problem = 'the UTF-16 text is damaged or cut short. Save the file again, as UTF-8.'
      throw fileError('MALFORMED_FILE', source.name, problem, { place: `after byte ${position}` })
    }
    yield encoder.encode(text)
  }
}

/** The text without a byte order mark, and in UTF-8 if it was in UTF-16. */
export async function plainText(source: Source, head: Uint8Array): Promise<Source> {
  const encoding = utf16Of(head)
  if (encoding) return sourceOfBlocks(source.name, utf8Blocks(source, encoding))
  if (head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf)
    await fill(source, new Uint8Array(3))
  return source
}
