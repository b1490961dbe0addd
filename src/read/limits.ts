// The limits that all formats share.

export const MAX_COLUMNS = 100_000
export const MAX_NESTING = 64
