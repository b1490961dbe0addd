// Snappy's raw format: by hysnappy, or by snappyjs where there is no WebAssembly.

import { snappyUncompress, snappyUncompressor } from 'hysnappy'
import type { BackendName } from '../../backend/backend.js'
import { tryWasm } from '../../backend/choose.js'
import { Cursor } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, type Expand } from './output.js'

/** WebAssembly's memory never shrinks, so a larger page gets an instance of its own. */
const MAX_SHARED_BYTES = 1 << 22

/** How many bytes the tags spell. A tag's low two bits give its kind, and 0 is a literal. */
function speltLength(cursor: Cursor): number {
  let length = 0
  while (cursor.left > 0) {
    const tag = cursor.byte()
    const kind = tag & 3
    const rest = tag >> 2
    let count = kind === 1 ? 4 + (rest & 7) : rest + 1
    if (kind === 0 && rest >= 60) count = 1 + cursor.uint(rest - 59)
    cursor.skip(kind === 0 ? count : 1 << (kind - 1))
    length += count
  }
  return length
}

/** Doubles seldom compress. Their page is then a few long literals, which need only be joined. */
function joinedLiterals(cursor: Cursor, length: number): Uint8Array | undefined {
  const literals: Uint8Array[] = []
  while (cursor.left > 0) {
    const tag = cursor.byte()
    if ((tag & 3) !== 0 || tag >> 2 < 60) return undefined
    literals.push(cursor.take(1 + cursor.uint((tag >> 2) - 59)))
  }
  ensure(literals.reduce((sum, literal) => sum + literal.length, 0) === length, CORRUPT)
  const output = new Uint8Array(length)
  for (let index = 0, at = 0; at < length; at += literals[index++].length)
    output.set(literals[index], at)
  return output
}

export async function loadSnappy(backend?: BackendName): Promise<Expand> {
  const shared = tryWasm(snappyUncompressor, backend)
  const snappyjs = shared ? undefined : (await import('snappyjs')).default
  return (input, length) => {
    const cursor = new Cursor(input)
    // hysnappy writes as much as the input claims, and returns as much as was asked for.
    ensure(cursor.varint() === length, CORRUPT)
    const joined = joinedLiterals(new Cursor(input.subarray(cursor.position)), length)
    if (joined) return joined
    if (!snappyjs)
      return (shared && length <= MAX_SHARED_BYTES ? shared : snappyUncompress)(input, length)
    // snappyjs pads short data with zeros.
    ensure(speltLength(cursor) === length, CORRUPT)
    return snappyjs.uncompress(input)
  }
}
