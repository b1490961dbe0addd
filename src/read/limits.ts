// The limits that all formats share.

export const MAX_COLUMNS = 100_000
export const MAX_NESTING = 64
/** The largest typed array that every runtime allows. */
export const MAX_BYTES = 2 ** 31 - 1
