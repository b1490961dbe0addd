// What an Arrow vector looks like, in apache-arrow and in flechette.

/** A `Vector` of apache-arrow, as DuckDB-Wasm returns, or a `Column` of flechette. */
export interface ArrowVector extends Iterable<unknown> {
  readonly length: number
  readonly nullCount: number
  readonly type: { readonly typeId: number }
  readonly data: readonly unknown[]
}

// The Arrow format's type ids. It has none for a dictionary, and both libraries use -1.
export const DICTIONARY = -1
export const INT = 2
export const FLOAT = 3
export const DECIMAL = 7

/** Each field is set only for the types that use it. */
export interface ChunkType {
  typeId: number
  /** Of a float: 0 for 16 bits, 1 for 32 and 2 for 64. */
  precision: number
  bitWidth: number
  scale: number
  dictionary?: ChunkType
}

export interface Chunk {
  length: number
  nullCount: number
  /** A typed array of any kind. */
  values: Int32Array
  dictionary: ArrowVector
  /** apache-arrow's bit for each row that is not null, and the first row's place in it. */
  nullBitmap: Uint8Array
  offset?: number
  /** flechette's name for the bitmap. */
  validity?: Uint8Array
}

export function isVector(value: unknown): value is ArrowVector {
  const { data, type } = Object(value)
  return Array.isArray(data) && typeof type?.typeId === 'number' && Symbol.iterator in Object(value)
}
