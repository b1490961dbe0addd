// The regions of the module's memory. src/backend/wasm/printer.ts fills POWERS, PREFIX and COLUMNS.

import { requireMemory } from '../memory'

export const MAX_ROWS: usize = 4096
/** This many rows' cells stay in the cache. */
export const BLOCK_ROWS: i32 = 64
export const CELL_BYTES: usize = 32
export const MAX_COLUMNS: usize = 5
export const MAX_PREFIX_BYTES: usize = 256
export const MIN_POWER: i32 = -293
export const MAX_POWER: i32 = 324
/** A number and its comma take at most 26 bytes. */
const MAX_ROW_BYTES: usize = MAX_PREFIX_BYTES + MAX_COLUMNS * 26 + 1
/** Text is stored in whole words, which may reach this far beyond its end. */
const SPARE_BYTES: usize = 64
/** The odd size keeps the columns from competing for the same cache sets. */
export const COLUMN_BYTES: usize = MAX_ROWS * 8 + 192

/** The leading 128 bits of each power of ten, rounded up: the high word, then the low. */
export const POWERS: usize = 0x10000
export const PREFIX: usize = POWERS + <usize>(MAX_POWER - MIN_POWER + 1) * 16
/** For each row of a block, in one column: 17 digits, and how many stand before the point. */
export const DIGITS: usize = PREFIX + MAX_PREFIX_BYTES
export const PLACES: usize = DIGITS + <usize>BLOCK_ROWS * 8
const BLOCK_FIELDS: usize = <usize>BLOCK_ROWS * MAX_COLUMNS
/**
 * For each field of a block, row by row: a cell for its text, and where that text starts and ends.
 */
export const CELLS: usize = PLACES + <usize>BLOCK_ROWS * 4
export const STARTS: usize = CELLS + BLOCK_FIELDS * CELL_BYTES
export const ENDS: usize = STARTS + BLOCK_FIELDS * 4
export const COLUMNS: usize = ENDS + BLOCK_FIELDS * 4
export const TEXT: usize = COLUMNS + MAX_COLUMNS * COLUMN_BYTES

requireMemory(TEXT + MAX_ROWS * MAX_ROW_BYTES + SPARE_BYTES)
