// gzip files that must be refused, each with the words that say why.

import { gzipSync } from 'node:zlib'
import { noise } from './noise.js'

const rows = Array.from({ length: 40_000 }, (_, row) => `${row % 2},${noise(row)}\n`)
const whole = gzipSync(`label,score\n${rows.join('')}`)
const small = gzipSync(`label,score\n${rows.slice(0, 20).join('')}`)
const changed = (bytes: Buffer, at: number, value: number) =>
  Buffer.from(bytes).fill(value, at, at + 1)
/** A member that ends just where a block of input does, padded by the file's name in its header. */
const fitted = Buffer.concat([
  changed(small, 3, 8).subarray(0, 10),
  Buffer.alloc(2 ** 15 - small.length - 1, 'a'),
  Buffer.of(0),
  small.subarray(10),
])
const JOINED = 'more follows the first gzip member'
const DAMAGED = 'the compressed data is damaged or cut short'

export const BAD_GZIPS: [name: string, bytes: Buffer, words: string][] = [
  ['half.csv.gz', whole.subarray(0, whole.length >> 1), DAMAGED],
  ['small-half.csv.gz', small.subarray(0, small.length >> 1), DAMAGED],
  ['header.csv.gz', whole.subarray(0, 10), DAMAGED],
  ['no-trailer.csv.gz', whole.subarray(0, -8), DAMAGED],
  ['checksum.csv.gz', changed(whole, whole.length - 8, whole[whole.length - 8] ^ 1), DAMAGED],
  ['block.csv.gz', changed(whole, 10, 0xff), DAMAGED],
  ['joined.csv.gz', Buffer.concat([small, small]), JOINED],
  ['joined-at-a-block.csv.gz', Buffer.concat([fitted, small]), JOINED],
]
