// The internal protocol with python/rocsweep/_node.py, over standard input and output. A packet is
//
//   header length u32 | body length u32 | header, as JSON | body

import { readSync } from 'node:fs'
import { lazily } from '../../backend/lazily.js'
import { RocsweepError } from '../../errors.js'
import { bytesOf } from '../../read/binary/cursor.js'
import { fill } from '../../read/source.js'
import { writeAll } from '../node/disk.js'
import { openFile, STANDARD_INPUT } from '../node/file-source.js'

const STANDARD_OUTPUT = 1

export interface Packet<Header> {
  header: Header
  body: Uint8Array<ArrayBuffer>
}

/** Exported, since an Arrow stream may follow a packet. */
export const standardInput = lazily(() => openFile(STANDARD_INPUT))

const cutShort = () => new RocsweepError('IO_ERROR', 'Python stopped before its message was whole.')

async function take(length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length)
  if ((await fill(standardInput(), bytes)) < length) throw cutShort()
  return bytes
}

/** Undefined once Python has no more to say. */
export async function receiveAny<Header>(): Promise<Packet<Header> | undefined> {
  const lengths = new Uint32Array(2)
  const filled = await fill(standardInput(), bytesOf(lengths))
  if (filled === 0) return undefined
  if (filled < lengths.byteLength) throw cutShort()
  const header = JSON.parse(new TextDecoder().decode(await take(lengths[0])))
  return { header, body: await take(lengths[1]) }
}

export async function receive<Header>(): Promise<Packet<Header>> {
  const packet = await receiveAny<Header>()
  if (!packet) throw cutShort()
  return packet
}

const freshBytes = (length: number) => new Uint8Array(Buffer.allocUnsafeSlow(length).buffer)

function takeNow(length: number, bytes = freshBytes(length)): Uint8Array {
  for (let filled = 0; filled < length; ) {
    const count = readSync(0, bytes, filled, length - filled, null)
    if (count === 0) throw cutShort()
    filled += count
  }
  return bytes
}

/** Each request's body reuses this buffer, since fresh memory is slow to touch. */
let buffer = freshBytes(0)

export function forgetBuffer(): void {
  buffer = freshBytes(0)
}

/** Like `receiveAny`, but once the packet begins it calls `onStart` and blocks until it is read. */
export async function receiveRequest<Header>(
  onStart: () => void,
): Promise<{ header: Header; body: Uint8Array } | undefined> {
  const lengths = new Uint32Array(2)
  if ((await fill(standardInput(), bytesOf(lengths))) < lengths.byteLength) return undefined
  onStart()
  const header = JSON.parse(new TextDecoder().decode(takeNow(lengths[0])))
  if (buffer.length < lengths[1]) buffer = freshBytes(lengths[1])
  return { header, body: takeNow(lengths[1], buffer.subarray(0, lengths[1])) }
}

/** The next packet's body. It blocks, which is far quicker than waiting in the event loop. */
export function receiveBodyNow(): Uint8Array {
  const [headerLength, bodyLength] = new Uint32Array(takeNow(8).buffer)
  takeNow(headerLength)
  return takeNow(bodyLength)
}

export function send(header: object, body: Uint8Array = new Uint8Array(0)): void {
  const json = Buffer.from(JSON.stringify(header))
  writeAll(
    STANDARD_OUTPUT,
    Buffer.concat([bytesOf(Uint32Array.of(json.length, body.length)), json]),
  )
  writeAll(STANDARD_OUTPUT, body)
}
