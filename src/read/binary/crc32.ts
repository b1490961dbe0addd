import checksums from 'crc-32'

/** The checksum of gzip and of Parquet's pages, unsigned. */
export const crc32 = (bytes: Uint8Array): number => checksums.buf(bytes) >>> 0
