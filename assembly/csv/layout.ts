// The scanner's memory is scratch with a fixed layout. Positions count bytes from TEXT.
//
//   POWERS      the leading 64 bits of each power of ten
//   TEXT        whole records, ending in a line break
//   ENDS        for each field, the position of the separator after it
//   ROWS        for each regular record, its first field
//   ODD         for each other record: first field, number of fields, rows before it
//   NUMBERS     one column as float64, with the undecided rows in CODES
//   CODES       one column as codes, with the first row of each code in FIRSTS
//   KEYS        for JSON Lines, in the place of ODD: the wanted keys, and then PATTERN

export const MAX_BYTES: i32 = (1 << 20) + 1
/** A record that is not empty takes two bytes at the least. */
export const MAX_RECORDS: i32 = MAX_BYTES / 2
export const MIN_POWER: i32 = -342
export const MAX_POWER: i32 = 308

// Vector loads reach a little before and after the text.
const SLACK = 1088
const TEXT_REGION: usize = (MAX_BYTES & ~63) + SLACK
const I32_REGION: usize = MAX_RECORDS * 4 + SLACK

export const POWERS: usize = 0x10000
export const TEXT: usize = POWERS + 0x2000
export const ENDS: usize = TEXT + TEXT_REGION
export const ROWS: usize = ENDS + TEXT_REGION * 4
export const ODD: usize = ROWS + I32_REGION
export const KEYS: usize = ODD
export const PATTERN: usize = KEYS + I32_REGION
export const NUMBERS: usize = ODD + I32_REGION * 3
export const CODES: usize = NUMBERS + I32_REGION * 2
export const FIRSTS: usize = CODES + I32_REGION
export const BYTE_CODES: usize = FIRSTS + I32_REGION
export const HASH_TABLE: usize = BYTE_CODES + 1024
export const END: usize = HASH_TABLE + I32_REGION * 2
