// The module's memory is scratch with a fixed layout, so nothing is allocated, moved or freed.
//
//   columns     SCORES WEIGHTS COSTS EXTRA NARROW   one run or one range of rows
//   partition   INPUT CLASSES SLOTS OFFSETS CURSORS CUTS NODES TRIE ROOT
//   sort        CELLS COUNTS RECORDS ORDER SORTED SPARE_SCORES SPARE_ORDER
//   sweep       TP FP TP_COST FP_COST AREAS TOTAL
//
// The kernels that file rows instead of sorting them borrow regions of the last two lines.

export const ROW_BITS: i32 = 18
export const MAX_ROWS: i32 = 1 << ROW_BITS
export const MAX_CUTS: i32 = 2047

// Vector loops run a little past the last row. The odd size also keeps the regions from
// competing for the same cache sets.
const SLACK = 1088
const F64_REGION: usize = MAX_ROWS * 8 + SLACK
const I32_REGION: usize = MAX_ROWS * 4 + SLACK
const CUT_REGION: usize = (MAX_CUTS + 1) * 8 + SLACK

/** Below this lie the compiler's static data. */
const START: usize = 0x10000

export const SCORES: usize = START
export const WEIGHTS: usize = SCORES + F64_REGION
export const COSTS: usize = WEIGHTS + F64_REGION
export const EXTRA: usize = COSTS + F64_REGION
/** The scores, where they stay float32. */
export const NARROW: usize = EXTRA + F64_REGION

export const INPUT: usize = NARROW + I32_REGION
export const CLASSES: usize = INPUT + F64_REGION
export const SLOTS: usize = CLASSES + MAX_ROWS + SLACK
export const OFFSETS: usize = SLOTS + I32_REGION
export const CURSORS: usize = OFFSETS + CUT_REGION
export const CUTS: usize = CURSORS + CUT_REGION
export const NODES: usize = CUTS + CUT_REGION
export const TRIE: usize = NODES + CUT_REGION * 4
export const TRIE_CELLS: i32 = 1 << 20
export const ROOT: usize = TRIE + TRIE_CELLS * 2 + SLACK

export const CELLS: usize = ROOT + (MAX_CUTS + 1) * 64 + SLACK
export const COUNTS: usize = CELLS + I32_REGION
export const RECORDS: usize = COUNTS + I32_REGION
export const ORDER: usize = RECORDS + I32_REGION
export const SORTED: usize = ORDER + I32_REGION
export const SPARE_SCORES: usize = SORTED + F64_REGION
export const SPARE_ORDER: usize = SPARE_SCORES + F64_REGION

/** Point p has the score of rank p - 1, so the sorted scores are the thresholds, without a copy. */
export const THRESHOLDS: usize = SORTED - 8
export const TP: usize = SPARE_ORDER + I32_REGION
export const FP: usize = TP + F64_REGION
export const TP_COST: usize = FP + F64_REGION
export const FP_COST: usize = TP_COST + F64_REGION

export const AREAS: usize = FP_COST + F64_REGION

export const TOTAL: usize = AREAS + 32

export const END: usize = TOTAL + 32
