// The calls to flechette, which decodes a schema, or one column of one record batch.

import type { Batch, CompressionType_, DataType, Field } from '@uwdata/flechette'
import type { BackendName } from '../../backend/backend.js'
import { ensure, fromLibrary, unsupported } from '../binary/damage.js'
import { type Codec, loadCodec } from '../codecs/load.js'
import { messageOf } from './messages.js'
import { type Metadata, prepareSchema } from './metadata.js'
import { childrenOf, TYPE } from './types.js'

export interface Flechette {
  fieldsOf(schema: Metadata): Field[]
  /** `message` holds just this column. `reserve` hears of each buffer before it is decompressed. */
  decode(
    type: DataType,
    message: Uint8Array,
    compression: number | undefined,
    reserve: (bytes: number) => void,
  ): Promise<Batch<unknown>>
}

const CODECS: Codec[] = ['lz4Frame', 'zstd']
/** No codec packs more than 128 KiB into four bytes. */
const MAX_GROWTH = 2 ** 15
const CORRUPT_BATCH = 'the batch is corrupt'

/** Given a dictionary with each batch, flechette would decode all its entries each time. */
function withIndices(type: DataType): DataType {
  if (type.typeId === TYPE.Dictionary) return type.indices
  const children = childrenOf(type).map((child) => ({ ...child, type: withIndices(child.type) }))
  return { ...type, children } as DataType
}

export async function loadFlechette(backend?: BackendName): Promise<Flechette> {
  const library = await import('@uwdata/flechette')
  const schemas = new Map<DataType, Uint8Array>()

  function schemaOf(type: DataType): Uint8Array {
    const fields = [library.field('column', withIndices(type))]
    const empty = () => new library.Table({ fields }, [new library.Column([], fields[0].type)])
    const schema = schemas.get(type) ?? (library.tableToIPC(empty(), {}) as Uint8Array)
    schemas.set(type, schema)
    return schema
  }

  const decodePlain = (type: DataType, message: Uint8Array) =>
    fromLibrary(CORRUPT_BATCH, () => {
      const options = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true }
      return library.tableFromIPC([schemaOf(type), message], options).getChildAt(0).data[0]
    })

  return {
    fieldsOf(metadata) {
      prepareSchema(metadata)
      const { schema } = fromLibrary('the schema is corrupt', () =>
        library.tableFromIPC([messageOf('schema', metadata, [])]),
      )
      if (schema.endianness) throw unsupported('big-endian Arrow', 'Write the data as Parquet.')
      return schema.fields.map((field) => ({ ...field, name: field.name ?? '' }))
    },

    async decode(type, message, compression, reserve) {
      if (compression === undefined) return decodePlain(type, message)
      ensure(CODECS[compression], CORRUPT_BATCH)
      const decompress = await loadCodec(CODECS[compression], backend)
      function decode(stored: Uint8Array, length: number): Uint8Array {
        const isPossible = length >= 0 && length <= stored.length * MAX_GROWTH
        ensure(isPossible, 'a buffer has an impossible length')
        reserve(length)
        const plain = new Uint8Array(length)
        decompress(stored, plain)
        return plain
      }
      // Codecs are registered for the whole program, which may have its own.
      const id = compression as CompressionType_
      const previous = library.getCompressionCodec(id) as import('@uwdata/flechette').Codec
      library.setCompressionCodec(id, { ...previous, decode })
      try {
        return decodePlain(type, message)
      } finally {
        library.setCompressionCodec(id, previous)
      }
    },
  }
}
