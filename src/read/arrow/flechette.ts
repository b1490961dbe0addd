// Decodes a schema with flechette.

import { fromLibrary, unsupported } from '../binary/damage.js'
import { type Metadata, prepareSchema } from './metadata.js'
import type { Field } from './types.js'

// biome-ignore format: a table
/**
 * The continuation mark and a length, then a Message table that points past itself for its schema.
 */
const ENVELOPE = {
  bytes: 48, metadataBytes: 4, header: 28,
  words: [-1, 0, 16, 0x18000c, 0x120010, 0x80004, 12, 0, 0, 0, 0x10004],
}

/** flechette takes only whole messages, and the schema in a file's footer is not one. */
function messageOf({ bytes, position }: Metadata): Uint8Array {
  const message = new Uint8Array(ENVELOPE.bytes + 8 * Math.ceil(bytes.length / 8))
  const words = new Int32Array(message.buffer)
  words.set(ENVELOPE.words)
  words[ENVELOPE.metadataBytes / 4] = message.length - 8
  words[ENVELOPE.header / 4] = ENVELOPE.bytes - ENVELOPE.header + position
  message.set(bytes, ENVELOPE.bytes)
  return message
}

export async function fieldsOf(metadata: Metadata): Promise<Field[]> {
  const { tableFromIPC } = await import('@uwdata/flechette')
  prepareSchema(metadata)
  const { schema } = fromLibrary('the schema is corrupt', () => tableFromIPC([messageOf(metadata)]))
  if (schema.endianness) throw unsupported('big-endian Arrow', 'Write the data as Parquet.')
  return schema.fields.map((field) => ({ ...field, name: field.name ?? '' }))
}
