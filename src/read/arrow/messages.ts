// Arrow is a sequence of messages. A stream ends with a mark, and a file with an index of them.

import { Cursor } from '../binary/cursor.js'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import type { ReadAt } from '../binary/reader.js'
import { stringOf } from '../binary/strings.js'
import { Metadata } from './metadata.js'

export interface Message {
  kind: 'schema' | 'dictionary' | 'batch'
  header: Metadata
  /** Before version 5, a union had a buffer of nulls. */
  isVersion4: boolean
  bodyStart: number
  end: number
}

export interface Contents {
  schema: Metadata
  /** Those after the schema. */
  messages(): AsyncGenerator<Message, void>
}

export const FILE_MAGIC = 'ARROW1'

const MESSAGE = { version: 0, kind: 1, header: 2, bodyBytes: 3 }
const FOOTER = { schema: 1, dictionaries: 2, batches: 3 }
const KINDS = [undefined, 'schema', 'dictionary', 'batch'] as const
const CONTINUATION = 0xffffffff
const END_MARK_BYTES = 8
const VERSION_4 = 3
const BLOCK_BYTES = 24
const MAX_METADATA_BYTES = 1 << 26

async function readMetadata(read: ReadAt, start: number, length: number, memory: number) {
  ensure(length <= MAX_METADATA_BYTES, 'the metadata is too long')
  ensureRoom(length, memory, 'the metadata', 'write fewer columns')
  return new Metadata(await read(start, length))
}

async function readMessage(
  read: ReadAt,
  position: number,
  memory: number,
): Promise<Message | undefined> {
  const wordAt = async (at: number) => new Cursor(await read(at, 4)).uint(4)
  const first = await wordAt(position)
  const length = first === CONTINUATION ? await wordAt(position + 4) : first
  if (length === 0) return undefined
  const start = position + (first === CONTINUATION ? 8 : 4)
  const message = await readMetadata(read, start, length, memory)
  const version = message.byte(MESSAGE.version)
  if (version < VERSION_4)
    throw unsupported('this version of Arrow', 'Write the file with a newer library.')
  const [kind, header] = [KINDS[message.byte(MESSAGE.kind)], message.table(MESSAGE.header)]
  const bodyBytes = message.long(MESSAGE.bodyBytes)
  ensure(kind && header && bodyBytes >= 0, 'a message is corrupt')
  const bodyStart = start + length
  return { kind, header, isVersion4: version === VERSION_4, bodyStart, end: bodyStart + bodyBytes }
}

/** `isLast` tells whether nothing follows a position. */
export async function streamContents(
  read: ReadAt,
  memory: number,
  isLast: (end: number) => Promise<boolean>,
): Promise<Contents> {
  const schema = await readMessage(read, 0, memory)
  ensure(schema?.kind === 'schema', 'the stream does not start with a schema')
  return {
    schema: schema.header,
    async *messages() {
      for (let { end } = schema; ; ) {
        const message = await readMessage(read, end, memory)
        ensure(
          message || (await isLast(end + END_MARK_BYTES)),
          'more data follows the end of the stream',
        )
        if (!message) return
        yield message
        end = message.end
      }
    },
  }
}

export async function fileContents(read: ReadAt, memory: number, size: number): Promise<Contents> {
  const tailStart = size - 4 - FILE_MAGIC.length
  ensure(tailStart > 0, 'the file is too short to be Arrow')
  const tail = new Cursor(await read(tailStart, size - tailStart))
  const length = tail.uint(4)
  ensure(stringOf(tail.take(tail.left)) === FILE_MAGIC, "the file does not end with Arrow's mark")
  ensure(length <= tailStart, 'the footer is longer than the file')
  const footer = await readMetadata(read, tailStart - length, length, memory)
  const schema = footer.table(FOOTER.schema)
  ensure(schema, 'the file has no schema')
  const positions = [FOOTER.dictionaries, FOOTER.batches].flatMap((list) =>
    footer.items(list, BLOCK_BYTES).map((block) => footer.count(block)),
  )
  ensure(new Set(positions).size === positions.length, 'the footer lists a batch twice')
  return {
    schema,
    async *messages() {
      for (const position of positions) {
        const message = await readMessage(read, position, memory)
        ensure(message, 'a batch is absent')
        yield message
      }
    },
  }
}
