// The regions of the module's memory. src/backend/wasm/printer.ts fills all but ABOVE and TEXT.

import { requireMemory } from '../memory'

export const MAX_ROWS: usize = 4096
export const MAX_COLUMNS: usize = 5
export const MAX_PREFIX_BYTES: usize = 256
export const MIN_POWER: i32 = -292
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
/** For each column, where the text that it last printed starts and ends. */
export const ABOVE: usize = PREFIX + MAX_PREFIX_BYTES
export const COLUMNS: usize = ABOVE + MAX_COLUMNS * 8
export const TEXT: usize = COLUMNS + MAX_COLUMNS * COLUMN_BYTES

requireMemory(TEXT + MAX_ROWS * MAX_ROW_BYTES + SPARE_BYTES)
