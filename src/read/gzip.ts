// gzip and bare Deflate, through the platform's decompressor, which checks gzip's CRCs and lengths.

import type { Gunzip } from 'node:zlib'
import { grouped } from '../text.js'
import { fileError } from './faults.js'
import { fill, type Source } from './source.js'
import { sourceOfBlocks } from './stream.js'

/** Deflate expands at most 1,032 times, so one block gives at most 34 MB. */
const BLOCK_BYTES = 1 << 15
/** Kept apart from `import`, so that bundlers for browsers leave it alone. */
const ZLIB = 'node:zlib'

type Format = 'gzip' | 'deflate-raw'
/** Takes the next block of input, or an empty one at the end. */
type Inflater = (block: Uint8Array<ArrayBuffer>) => Promise<void>

function browserInflater(format: Format, output: Uint8Array[]): Inflater {
  const { readable, writable } = new DecompressionStream(format)
  const writer = writable.getWriter()
  const ended = readable.pipeTo(new WritableStream({ write: (part) => void output.push(part) }))
  ended.catch(() => {})
  return (block) => (block.length > 0 ? writer.write(block) : writer.close().then(() => ended))
}

/** zlib reads on into a second member, as `cat a.gz b.gz` makes, but not past zeros before it. */
async function nodeInflater(format: Format, output: Uint8Array[]): Promise<Inflater> {
  const zlib: typeof import('node:zlib') = await import(/* @vite-ignore */ ZLIB)
  const create = format === 'gzip' ? zlib.createGunzip : zlib.createInflateRaw
  let stream: Gunzip | undefined
  let settle: (error?: Error | null) => void
  const until = (start: () => void) =>
    new Promise<void>((resolve, reject) => {
      settle = (error) => (error ? reject(error) : resolve())
      start()
    })
  return async function feed(block) {
    const from = stream || format !== 'gzip' ? 0 : block.findIndex((byte) => byte !== 0)
    if (from < 0) return
    stream ??= create({ chunkSize: 1 << 18 })
      .on('data', (part) => output.push(part))
      .on('error', (error) => settle(error))
    const current = stream
    const before = current.bytesWritten
    if (block.length > 0) await until(() => current.write(block.subarray(from), settle))
    const rest = block.subarray(from + current.bytesWritten - before)
    if (block.length > 0 && rest.length === 0) return
    if (!current.readableEnded) await until(() => current.on('end', settle).end())
    if (format !== 'gzip') return
    stream = undefined
    await feed(rest)
  }
}

/** Browsers do not read a second member, and only their wording tells that from damage. */
function problemOf({ message }: Error): string {
  if (/Junk found|after the end of stream/.test(message))
    return 'more follows the first gzip member. Decompress the file, or use the command line.'
  // WebKit says this of both.
  if (/Extra bytes/.test(message))
    return 'the compressed data is damaged or cut short, or more follows the first gzip member. Copy the file again, decompress it, or use the command line.'
  return 'the compressed data is damaged or cut short. Copy or write the file again.'
}

/**
 * Feeds a block at a time. Node's web streams count blocks, not bytes, and would queue far more.
 */
async function* inflated(source: Source, format: Format): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = []
  const create = globalThis.process?.versions?.node ? nodeInflater : browserInflater
  const feed = await create(format, output)
  for (let count = -1, position = 0; count !== 0; ) {
    const block = new Uint8Array(BLOCK_BYTES)
    count = await fill(source, block)
    position += count
    const ready = output.splice(0)
    // The next block inflates while the last is used.
    const failure = feed(block.subarray(0, count)).catch((error: Error) => error)
    yield* ready
    const error = await failure
    if (!error) continue
    throw fileError('MALFORMED_FILE', source.name, problemOf(error), {
      place: `by byte ${grouped(position)}`,
    })
  }
  yield* output
}

export function inflate(source: Source, format: Format): Source {
  return sourceOfBlocks(source.name, inflated(source, format))
}
