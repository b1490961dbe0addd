// gzip files that must be refused, each with the words that say why.

import { gzipSync } from 'node:zlib'
import { noise } from './noise.js'

const rows = Array.from({ length: 40_000 }, (_, row) => `${row % 2},${noise(row)}\n`)
const whole = gzipSync(`label,score\n${rows.join('')}`)
const small = gzipSync(`label,score\n${rows.slice(0, 20).join('')}`)
const changed = (bytes: Buffer, at: number, value: number) =>
  Buffer.from(bytes).fill(value, at, at + 1)
const DAMAGED = 'the compressed data is damaged or cut short'

export const BAD_GZIPS: [name: string, bytes: Buffer, words: string][] = [
  ['half.csv.gz', whole.subarray(0, whole.length >> 1), DAMAGED],
  ['small-half.csv.gz', small.subarray(0, small.length >> 1), DAMAGED],
  ['header.csv.gz', whole.subarray(0, 10), DAMAGED],
  ['no-trailer.csv.gz', whole.subarray(0, -8), DAMAGED],
  ['checksum.csv.gz', changed(whole, whole.length - 8, whole[whole.length - 8] ^ 1), DAMAGED],
  ['block.csv.gz', changed(whole, 10, 0xff), DAMAGED],
  ['joined.csv.gz', Buffer.concat([small, small]), 'more follows the first gzip member'],
]
