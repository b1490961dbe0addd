// gzip, through the platform's decompressor, which checks each member's CRC and length.

import type { RocsweepError } from '../errors.js'
import { grouped } from '../text.js'
import { fileError } from './faults.js'
import { fill, type Source } from './source.js'
import { sourceOfBlocks } from './stream.js'

/** Deflate expands at most 1,032 times, so one block gives at most 34 MB. */
const BLOCK_BYTES = 1 << 15

function damagedData(file: string, position: number, cause: string): RocsweepError {
  const problem = `the compressed data is damaged or cut short (${cause}). Copy or write the file again.`
  return fileError('MALFORMED_FILE', file, problem, `by byte ${grouped(position)}`)
}

/** The standard stream refuses a second member, as `cat a.gz b.gz` makes. Node's zlib reads on. */
function createInflater(): ReadableWritablePair<Uint8Array, BufferSource> {
  const zlib = globalThis.process?.getBuiltinModule?.('node:zlib')
  if (!zlib) return new DecompressionStream('gzip')
  return process
    .getBuiltinModule('node:stream')
    .Duplex.toWeb(zlib.createGunzip()) as ReadableWritablePair
}

/**
 * Feeds the stream only while it has nothing to give. A pipe would be simpler, but Node's queues
 * count blocks in place of bytes, and would hold hundreds of megabytes.
 */
async function* inflated(source: Source): AsyncGenerator<Uint8Array> {
  const { readable, writable } = createInflater()
  const reader = readable.getReader()
  const writer = writable.getWriter()
  let position = 0
  let hunger: Promise<'hungry'> | undefined = Promise.resolve('hungry')
  // The reader reports every failure that the writer does.
  const ignore = () => {}
  writer.closed.catch(ignore)

  while (true) {
    const reading = reader.read().catch((error: Error) => ({ error }))
    let result = await (hunger ? Promise.race([reading, hunger]) : reading)
    while (result === 'hungry') {
      const block = new Uint8Array(BLOCK_BYTES)
      const count = await fill(source, block)
      position += count
      if (count === 0) writer.close().catch(ignore)
      const written = count === 0 ? undefined : writer.write(block.subarray(0, count))
      hunger = written?.then(
        () => 'hungry' as const,
        () => new Promise<never>(ignore),
      )
      result = await (hunger ? Promise.race([reading, hunger]) : reading)
    }
    if ('error' in result) {
      const { message, cause } = result.error
      // Chromium's and Firefox's words for a second member, which browsers do not read.
      if (/Junk found|after the end of stream/.test(message)) {
        throw fileError(
          'MALFORMED_FILE',
          source.name,
          'more follows the first gzip member. Decompress the file, or use the command line.',
        )
      }
      throw damagedData(
        source.name,
        position,
        message || (cause as Error | undefined)?.message || 'invalid data',
      )
    }
    if (result.done) return
    yield result.value
  }
}

export function gunzip(source: Source): Source {
  return sourceOfBlocks(source.name, inflated(source))
}
