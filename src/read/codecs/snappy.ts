// Snappy's raw format: the twin of assembly/decode/snappy.ts.

import type { BackendName } from '../../backend/backend.js'
import { decoderFor } from '../../backend/choose-decoder.js'
import { Cursor } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, type Expand, filling } from './output.js'

const expandTags = filling((tags, output) => {
  const cursor = new Cursor(tags)
  while (cursor.left > 0) {
    const tag = cursor.byte()
    const kind = tag & 3
    const rest = tag >> 2
    if (kind === 0) {
      const count = 1 + (rest < 60 ? rest : cursor.uint(rest - 59))
      output.literal(tags, cursor.skip(count), count)
    } else if (kind === 1) output.repeat(((rest >> 3) << 8) | cursor.byte(), 4 + (rest & 7))
    else output.repeat(cursor.uint(2 * (kind - 1)), rest + 1)
  }
})

export function snappyFor(backend?: BackendName): Expand {
  const decoder = decoderFor(backend)
  return (input, length) => {
    const cursor = new Cursor(input)
    ensure(cursor.varint() === length, CORRUPT)
    const tags = cursor.take(cursor.left)
    return decoder?.expandSnappy(tags, length) ?? expandTags(tags, length)
  }
}
