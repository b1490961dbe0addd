// A page of one or more gzip members, by fflate, which checks no checksums.

import { crc32 } from '../binary/crc32.js'
import { viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, type Expand, filling } from './output.js'

/** A member ends with its checksum and its length. */
const TRAILER_BYTES = 8
/** Deflate expands at most 1,032 times, which bounds what a damaged page can allocate. */
const STEP_BYTES = 1 << 16

export async function loadGzip(): Promise<Expand> {
  const { Gunzip } = await import('fflate')
  return filling((input, output) => {
    let checked = 0
    function checkMember(end: number): void {
      const member = output.bytes.subarray(checked, output.length)
      ensure(crc32(member) === viewOf(input).getUint32(end - TRAILER_BYTES, true), CORRUPT)
      checked = output.length
    }
    const stream = new Gunzip((block) => output.literal(block, 0, block.length))
    stream.onmember = checkMember
    for (let start = 0; start < input.length; start += STEP_BYTES)
      stream.push(input.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= input.length)
    checkMember(input.length)
  })
}
