// The exchange with spark/rocsweep_spark.py, which is internal. A packet is
//
//   header length u32 | body length u32 | header, as JSON | body
//
// and a body of rows is their scores, then any weights, as float64, and then their classes as bytes.

import type { Rows } from '../../engine/rows.js'
import { RocsweepError } from '../../errors.js'
import { fill, type Source } from '../../read/source.js'
import { writeAll } from '../node/disk.js'

const STANDARD_OUTPUT = 1

export interface Packet<Header> {
  header: Header
  body: Uint8Array
}

export async function* packetsOf(source: Source): AsyncGenerator<Packet<never>> {
  async function take(length: number, mayEnd = false): Promise<Uint8Array | undefined> {
    const bytes = new Uint8Array(length)
    const filled = await fill(source, bytes)
    if (filled === length) return bytes
    if (filled === 0 && mayEnd) return undefined
    throw new RocsweepError('IO_ERROR', 'The rows from Spark were cut short.')
  }
  for (let start = await take(8, true); start; start = await take(8, true)) {
    const [headerLength, bodyLength] = new Uint32Array(start.buffer)
    const header = JSON.parse(new TextDecoder().decode(await take(headerLength)))
    yield { header: header as never, body: (await take(bodyLength)) as Uint8Array }
  }
}

export function send(header: object, ...body: ArrayBufferView[]): void {
  const json = Buffer.from(JSON.stringify(header))
  const lengths = Uint32Array.of(
    json.length,
    body.reduce((sum, { byteLength }) => sum + byteLength, 0),
  )
  const parts = [lengths, json, ...body].map(
    ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
  )
  writeAll(STANDARD_OUTPUT, Buffer.concat(parts))
}

export function rowsIn(body: Uint8Array, weighted: boolean): Rows {
  const count = body.length / (weighted ? 17 : 9)
  const floats = (column: number) => new Float64Array(body.buffer, 8 * count * column, count)
  return {
    keys: floats(0),
    weights: weighted ? floats(1) : undefined,
    classes: body.subarray(body.length - count),
  }
}

export function bodyOf({ keys, weights, classes }: Rows): ArrayBufferView[] {
  return weights ? [keys, weights, classes] : [keys, classes]
}

/** Text that Python only carries. Unlike plain JSON it keeps bigints, NaN and the infinities. */
export type Sealed<Value> = string & { holds?: Value }

export function seal<Value>(value: Value): Sealed<Value> {
  return JSON.stringify(value, (_, each) => {
    if (typeof each === 'bigint') return { bigint: String(each) }
    return typeof each === 'number' && !Number.isFinite(each) ? { number: String(each) } : each
  })
}

export function unseal<Value>(text: Sealed<Value>): Value {
  return JSON.parse(text, (_, each) => {
    if (each?.bigint) return BigInt(each.bigint)
    return each?.number ? Number(each.number) : each
  })
}
