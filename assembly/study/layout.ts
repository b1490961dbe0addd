// The regions that follow those of assembly/sweep/layout.ts.
//
//   cells     CELL_THRESHOLDS CELL_TP CELL_FP     every cell's points, one cell after another
//             FIRSTS LASTS ABOVE                  for each cell
//             MEMBERS DEALT                       each row's cell, and the rows in order of cell
//   others    GIVEN RESULT SUMS                   an input column, an output column, a few totals
//             BOUNDS BINS                         how to bin a column
//
// The table of counts by bin reuses the memory of the points.

import { END, MAX_ROWS } from '../sweep/layout'

const SLACK = 1088
const ROWS: usize = MAX_ROWS
/**
 * A cell has a point for each row, and one for what lies above. There are no more cells than rows.
 */
const POINT_REGION: usize = 2 * ROWS * 8 + SLACK

export const CELL_THRESHOLDS: usize = END + SLACK
export const CELL_TP: usize = CELL_THRESHOLDS + POINT_REGION
export const CELL_FP: usize = CELL_TP + POINT_REGION
export const FIRSTS: usize = CELL_FP + POINT_REGION
export const LASTS: usize = FIRSTS + ROWS * 4 + SLACK
/** Two counts a cell: of its negatives, and of its positives. */
export const ABOVE: usize = LASTS + ROWS * 4 + SLACK
export const MEMBERS: usize = ABOVE + 2 * ROWS * 8 + SLACK
export const DEALT: usize = MEMBERS + ROWS * 4 + SLACK
export const GIVEN: usize = DEALT + ROWS * 4 + SLACK
export const RESULT: usize = GIVEN + ROWS * 8 + SLACK
export const SUMS: usize = RESULT + ROWS * 8 + SLACK
export const BOUNDS: usize = SUMS + 64
export const BINS: usize = BOUNDS + 256 * 8
export const STUDY_END: usize = BINS + 256
