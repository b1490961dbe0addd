// Which features are missing together. A pattern is named by a bit for each feature.

import { reusable } from '../../engine/rows.js'
import type { Workspace } from '../../engine/workspace.js'
import type { FeatureValues, Frame } from '../../estimate/frame.js'
import { countCodes, type LevelSummary, rowsOf, storeCounts } from './levels.js'
import type { MissingPattern } from './report.js'

/** The tag that patterns have in the store of levels. */
export const PATTERN_TAG = 0

const MAX_PATTERNS = 100
const BITS_PER_CHARACTER = 8

const lacks = ({ numbers, words }: FeatureValues, row: number) =>
  Number.isNaN(numbers[row]) && (words === undefined || words.codes[row] < 0)

/** Gives new codes to the rows that lack this feature. `firsts` gets each new code's first row. */
function split(featureValues: FeatureValues, codes: Int32Array, firsts: number[]): void {
  const successors = new Int32Array(firsts.length)
  for (let row = 0; row < codes.length; row++) {
    if (!lacks(featureValues, row)) continue
    successors[codes[row]] ||= firsts.push(row) - 1
    codes[row] = successors[codes[row]]
  }
}

/** Numbers the codes that are still in use from 0, and returns a row of each. */
function renumber(codes: Int32Array, size: number): number[] {
  const places = new Int32Array(size).fill(-1)
  const firsts: number[] = []
  for (let row = 0; row < codes.length; row++) {
    if (places[codes[row]] < 0) places[codes[row]] = firsts.push(row) - 1
    codes[row] = places[codes[row]]
  }
  return firsts
}

/** Returns a function that counts a frame's patterns. `incomplete` has the features with gaps. */
export function patternCollector(workspace: Workspace) {
  const take = reusable(Int32Array)
  return ({ classes, features = [] }: Frame, incomplete: readonly number[]): void => {
    const codes = take(classes.length).fill(0)
    let firsts = [0]
    for (const feature of incomplete) {
      split(features[feature], codes, firsts)
      if (firsts.length > 2 * codes.length) firsts = renumber(codes, firsts.length)
    }
    const bits = new Uint8Array(Math.ceil(features.length / BITS_PER_CHARACTER))
    const names = renumber(codes, firsts.length).map((row) => {
      bits.fill(0)
      for (const feature of incomplete)
        bits[feature >> 3] |= +lacks(features[feature], row) << (feature & 7)
      return String.fromCharCode(...bits)
    })
    const [negatives, positives] = countCodes(codes, classes, names.length)
    storeCounts(workspace, { tag: PATTERN_TAG }, names, negatives, positives)
  }
}

export function patternsOf({ commonest }: LevelSummary, names: string[]): MissingPattern[] {
  return commonest.slice(0, MAX_PATTERNS).map((counted) => ({
    columns: names.filter(
      (_, feature) => (counted.level.charCodeAt(feature >> 3) >> (feature & 7)) & 1,
    ),
    rows: rowsOf(counted),
  }))
}
