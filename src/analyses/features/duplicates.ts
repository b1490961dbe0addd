// Rows that are equal in every feature. A row is known by a fingerprint of 96 bits, of which 53
// make its key and the rest ride along. Among a billion rows, two different ones share a
// fingerprint about once in 10^11 runs. The training rows are stored as the positive class.

import { type Groups, walkGroups } from '../../engine/groups.js'
import { bitsOf, keysOfNames, keysOfNumbers, mix } from '../../engine/keys.js'
import type { Pass } from '../../engine/pass.js'
import { gather, reusable } from '../../engine/rows.js'
import { PAUSE } from '../../engine/work.js'
import type { Workspace } from '../../engine/workspace.js'
import type { FeatureValues, Frame } from '../../estimate/frame.js'
import { flagOfWord } from '../../input/features.js'
import type { ByClass, Duplicates } from './report.js'

const LANES = 3
/** The fingerprints of this many rows stay in the cache while each column is hashed in. */
const BLOCK_ROWS = 2048

/** Hashes a column into each row's three lanes. The step is invertible, so it loses no bits. */
function stir(lanes: Int32Array, bits: Int32Array): void {
  for (let row = 0; 2 * row < bits.length; row++) {
    const first = mix(lanes[LANES * row] ^ bits[2 * row])
    const second = mix((lanes[LANES * row + 1] ^ bits[2 * row + 1]) + first)
    const third = mix((lanes[LANES * row + 2] + second) ^ (first << 1))
    lanes[LANES * row] = first + third
    lanes[LANES * row + 1] = second
    lanes[LANES * row + 2] = third
  }
}

/** Equal values get equal bits: one zero, and one pattern for a missing value. */
function normalise(numbers: Float64Array, into: Float64Array): Int32Array {
  for (let row = 0; row < into.length; row++)
    into[row] = Number.isNaN(numbers[row]) ? Infinity : numbers[row] + 0
  return bitsOf(into)
}

/** Rounds to float32, as the other table may have done. Whole numbers may be ids, so they stay. */
function narrow(values: Float64Array): void {
  for (let row = 0; row < values.length; row++)
    if (values[row] % 1) values[row] = Math.fround(values[row])
}

/** Turns `false` and `true` into 0 and 1, since the other table may hold them as numbers. */
function writeFlags(
  { codes, values }: NonNullable<FeatureValues['words']>,
  start: number,
  into: Float64Array,
): void {
  const [no, yes] = ['false', 'true'].map((word) => values.indexOf(word))
  for (let row = 0; row < into.length; row++) {
    const code = codes[start + row]
    if (code >= 0 && (code === no || code === yes)) into[row] = +(code === yes)
  }
}

/** Each row's word as a key. It is 0 where the row has no word, or `true` or `false`. */
function wordKeys({ codes, values }: NonNullable<FeatureValues['words']>): Float64Array {
  const keys = new Float64Array(values.length + 1)
  keysOfNames([...values.keys()], values, keys.subarray(1))
  for (const [code, word] of values.entries()) if (flagOfWord(word) >= 0) keys[code + 1] = 0
  return gather(
    keys,
    codes.map((code) => code + 1),
    new Float64Array(codes.length),
  )
}

/** Puts each word's key in place of the number, with its top bits set so as not to match data. */
function overlay(bits: Int32Array, keys: Int32Array): void {
  for (let at = 0; at < bits.length; at += 2) {
    if (keys[at + 1] === 0) continue
    bits[at] = keys[at]
    bits[at + 1] = keys[at + 1] | 0xc0000000
  }
}

/** Splits each fingerprint into a 53-bit whole number and a rider, whose sign is the class. */
function unpack(
  lanes: Int32Array,
  classes: Uint8Array,
  wholes: Float64Array,
  riders: Float64Array,
) {
  for (let row = 0; row < classes.length; row++) {
    const shared = lanes[LANES * row + 1]
    wholes[row] = (shared >>> 11) * 2 ** 32 + (lanes[LANES * row] >>> 0)
    const rest = (shared & 0x7ff) * 2 ** 32 + (lanes[LANES * row + 2] >>> 0) + 1
    riders[row] = rest * (2 * classes[row] - 1)
  }
}

/**
 * Returns a function that stores a frame's fingerprints. `rows` takes exact values, and `copies`
 * values rounded to float32, for comparing with another table.
 */
export function rowCollector(
  workspace: Workspace,
  store: 'rows' | 'copies',
  compared: number[],
  isTraining = false,
) {
  const lanes = new Int32Array(LANES * BLOCK_ROWS)
  const [values, wholes, keys, riders] = [0, 1, 2, 3].map(() => new Float64Array(BLOCK_ROWS))
  const tables = new Uint8Array(BLOCK_ROWS).fill(+isTraining)
  return ({ classes, features = [] }: Frame): void => {
    const columns = compared.map((feature) => features[feature])
    const words = columns.map(({ words }) => words && wordKeys(words))
    for (let start = 0; start < classes.length; start += BLOCK_ROWS) {
      const rows = Math.min(BLOCK_ROWS, classes.length - start)
      lanes.fill(0)
      for (const [column, { numbers, words: own }] of columns.entries()) {
        const block = values.subarray(0, rows)
        const bits = normalise(numbers.subarray(start), block)
        if (store === 'copies') narrow(block)
        if (own?.values.includes('true') || own?.values.includes('false'))
          writeFlags(own, start, block)
        if (words[column]) overlay(bits, bitsOf(words[column].subarray(start)))
        stir(lanes, bits)
      }
      unpack(lanes, classes.subarray(start, start + rows), wholes, riders)
      workspace.add(store, {
        ...keysOfNumbers(wholes, keys.subarray(0, rows)),
        classes: tables.subarray(0, rows),
        riders: [riders.subarray(0, rows)],
      })
    }
  }
}

/** A row is a negative or a positive, of this table or of the training table. */
const KINDS = 4
const TRAINING = 2

type CopyCounts = Record<
  'repeated' | 'inTraining' | 'repeatedInTraining',
  ByClass & { all: number }
>

const emptyCounts = (): CopyCounts => ({
  repeated: { positive: 0, negative: 0, all: 0 },
  inTraining: { positive: 0, negative: 0, all: 0 },
  repeatedInTraining: { positive: 0, negative: 0, all: 0 },
})

/** Counts each fingerprint's rows of each kind. The rider separates those that share a key. */
function copiesIn({ count, members, slices }: Groups, take: (length: number) => Float64Array) {
  const room = take((KINDS + 1) * count).fill(0)
  const [copies, rests] = [room.subarray(count), room.subarray(0, count)]
  const others = new Map<string, Float64Array>()
  for (const { classes, riders: [riders] = [] } of slices()) {
    for (let row = 0; row < classes.length; row++) {
      const group = count > 1 && members ? members[row] : 0
      const kind = TRAINING * classes[row] + +(riders[row] > 0)
      const rest = Math.abs(riders[row])
      rests[group] ||= rest
      if (rests[group] === rest) copies[KINDS * group + kind]++
      else {
        const own = others.get(`${group} ${rest}`) ?? new Float64Array(KINDS)
        others.set(`${group} ${rest}`, own)
        own[kind]++
      }
    }
  }
  return [copies, ...others.values()]
}

function addRepeats(counts: CopyCounts['repeated'], negatives: number, positives: number): void {
  if (negatives + positives < 2) return
  counts.all += negatives + positives - 1
  counts.negative += Math.max(0, negatives - 1)
  counts.positive += Math.max(0, positives - 1)
}

function addCopies({ repeated, inTraining, repeatedInTraining }: CopyCounts, copies: Float64Array) {
  for (let at = 0; at < copies.length; at += KINDS) {
    addRepeats(repeated, copies[at], copies[at + 1])
    if (copies[at + TRAINING] + copies[at + TRAINING + 1] === 0) continue
    addRepeats(repeatedInTraining, copies[at + TRAINING], copies[at + TRAINING + 1])
    inTraining.negative += copies[at]
    inTraining.positive += copies[at + 1]
    inTraining.all += copies[at] + copies[at + 1]
  }
}

const newRoom = () => reusable(Float64Array)

export const duplicatesPass: Pass<undefined, CopyCounts> = {
  name: 'duplicates',
  stage: 'matching',
  *run({ stored, span, workspace }) {
    const counts = emptyCounts()
    for (const groups of walkGroups(workspace, stored, span)) {
      for (const copies of groups ? copiesIn(groups, workspace.shared(newRoom)) : [])
        addCopies(counts, copies)
      yield PAUSE
    }
    return counts
  },
}

/** `hasClasses` has an entry for this table, and one for the training table if there is one. */
export function duplicatesOf(
  [exact, rounded]: CopyCounts[][],
  columns: string[],
  hasClasses: boolean[],
) {
  const duplicates: Duplicates = { columns, repeated: 0 }
  function enter(name: keyof CopyCounts, table: number): void {
    const sum = (side: keyof CopyCounts['repeated']) =>
      (name === 'inTraining' ? rounded : exact).reduce(
        (total, counts) => total + counts[name][side],
        0,
      )
    duplicates[name] = sum('all')
    if (hasClasses[table])
      duplicates[`${name}ByClass`] = { positive: sum('positive'), negative: sum('negative') }
  }
  enter('repeated', 0)
  if (hasClasses.length > 1) {
    enter('inTraining', 0)
    enter('repeatedInTraining', 1)
  }
  return duplicates
}
