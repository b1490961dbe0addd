import { Cursor } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, Output } from './output.js'

const LITERAL = 0
const NEAR_REPEAT = 1
const FAR_REPEAT = 2

/** Snappy's raw format. The low two bits of each tag give its kind, and the rest a length. */
export function snappy(input: Uint8Array, into: Uint8Array): void {
  const cursor = new Cursor(input)
  const output = new Output(into)
  ensure(cursor.varint() === into.length, CORRUPT)
  while (cursor.left > 0) {
    const tag = cursor.byte()
    const kind = tag & 3
    const rest = tag >> 2
    if (kind === LITERAL) {
      const count = 1 + (rest < 60 ? rest : cursor.uint(rest - 59))
      output.literal(input, cursor.skip(count), count)
    } else if (kind === NEAR_REPEAT)
      output.repeat(((tag >> 5) << 8) | cursor.byte(), 4 + (rest & 7))
    else output.repeat(cursor.uint(kind === FAR_REPEAT ? 2 : 4), rest + 1)
  }
  output.finish()
}
