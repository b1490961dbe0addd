// The module's memory is scratch with a fixed layout. Only the part that a page needs is touched.
//
//   PACKED    a page as it lies in the file
//   PLAIN     the same without its compression
//   RUNS      runs of integers, where they do not lie in PLAIN
//   CODES     those integers, a byte or four bytes each

export const REGION_BYTES: usize = 8 << 20
/** Loops read and write a little past their end. */
const REGION: usize = REGION_BYTES + 1088

/** Below this lie the compiler's static data. */
export const PACKED: usize = 0x10000
export const PLAIN: usize = PACKED + REGION
export const RUNS: usize = PLAIN + REGION
export const CODES: usize = RUNS + REGION
export const END: usize = CODES + REGION
