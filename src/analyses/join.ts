// Joins labels to scored rows by id. Both tables' ids are partitioned alike, with the labels as the
// positive class. A pass matches them, and stores each label under the number of its scored row.
// The scored table is then read as if it had those labels, so no other column goes through the
// join.

import { MAX_CUTS } from '../backend/backend.js'
import type { Disk } from '../engine/arena.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts, MISSING_KEY, nameAt, withoutTexts } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import { gather, type Rows, reusable } from '../engine/rows.js'
import { slicesOf } from '../engine/slices.js'
import type { Stored, StoreShape } from '../engine/store.js'
import { PAUSE } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { rowMarker, writeRowNumbers } from '../estimate/frame.js'
import { MAX_CLASSES } from '../input/classes.js'
import { spell } from '../option-names.js'
import { grouped } from '../text.js'
import type { Analysis } from './analysis.js'
import type { Unmatched } from './id-twins.js'
import { findingTwins, sampleUnmatched } from './id-twins.js'
import { UNSCORED, unscoredRows } from './queries.js'

/** A stored label is its row's number times this, plus its code. */
const CODES = 32_768
/** With several labels a row, each combination of them gets one code. */
const MAX_COMBINATIONS = 30_000
const NO_LABEL = 0
/** Every thread holds the long texts of the carried columns. */
const MAX_LONG_TEXTS = 100_000
const LEAST_RANGE_ROWS = 1 << 16

/** Each label that a thread has seen, by its key. */
export type LabelNames = Map<number, string | null>

export interface SeenInLabels {
  names: LabelNames
  /** The carried columns' texts that are too long to fit in a key, by key. */
  longTexts: Map<number, string>
}

interface JoinPlan {
  /** How many of the last riders are further columns from the table of labels. */
  carried: number
  /** From a label's key to its code, which counts from 1. A blank has 0. */
  codes: Map<number, number>
  /** Where labels bring their query: the codes of the positive class, and the number of models. */
  relevant?: { codes: number[]; models: number }
  /**
   * The number of the first row of each frame of the scored table, and then how many rows it has.
   */
  firstRows: Float64Array
}

interface Matches {
  labelled: number
  unusedLabels: number
  /** For each code, whether a label with that code has no scored row. */
  isUnused: boolean[]
  /** A sample of the ids that found no match. */
  unmatched: Unmatched
  /** Whether two scored rows share a label. */
  sharesIds: boolean
  /** The first id with two different labels, or with two values in a carried column. */
  conflict?: { id: string | null; codes: number[]; carried?: number }
}

/** Plain data, from which any thread can find a frame's labels. */
export interface JoinedLabels extends Pick<JoinPlan, 'firstRows'> {
  stored: Stored
  /** The labels, in the order of their codes. */
  names: (string | null)[]
  /** Whether their format has a null of its own. */
  hasNulls: boolean
  longTexts: SeenInLabels['longTexts']
}

function addNames({ keys, texts, coded }: Keys, names: LabelNames, most: number): void {
  if (coded?.names.keys.every((key) => names.has(key))) return
  // Most files have two labels, which then need no look-up.
  for (let row = 0, last = NaN, other = NaN; row < keys.length; row++) {
    const key = keys[row]
    if ((+(key === last) | +(key === other)) === 1) continue
    other = last
    last = key
    if (!names.has(key) && names.size <= most + 1) names.set(key, nameAt({ keys, texts }, row))
  }
}

/** Gives each group its label's code, and counts the labels that have no scored row. */
function noteLabels(
  { classes, riders = [] }: Rows,
  groups: Groups,
  { codes }: JoinPlan,
  ofGroup: Int32Array,
  matches: Matches,
  nameless: number,
): void {
  const members = groups.count > 1 ? groups.members : undefined
  const [[firstKey, firstCode] = [NaN, 0], [secondKey, secondCode] = [NaN, 0]] = codes
  const [keys] = riders
  const { negatives } = groups
  for (let row = classes.indexOf(1); row >= 0 && row < classes.length; row++) {
    const key = keys[row]
    // Arithmetic picks between the two usual labels, since a branch would often be mispredicted.
    const code = (+(key === firstKey) * firstCode + +(key === secondKey) * secondCode ||
      codes.get(key)) as number
    if (code === NO_LABEL) continue
    const group = members ? members[row] : 0
    if (negatives[group] === 0 || group === nameless) {
      matches.unusedLabels++
      matches.isUnused[code] = true
    } else if (negatives[group] > 1) matches.sharesIds = true
    if (group === nameless) continue
    if (ofGroup[group] !== NO_LABEL && ofGroup[group] !== code)
      matches.conflict ??= { id: nameAt(groups.names, group), codes: [ofGroup[group], code] }
    ofGroup[group] = code
  }
}

/** The query of each relevant item that has no scored row, once for each item. */
function unscoredQueries(groups: Groups, ofGroup: Int32Array, relevant: number[]): Float64Array {
  const queries = new Map<number, number>()
  for (const { classes, riders = [] } of groups.slices()) {
    for (let row = 0; row < classes.length; row++) {
      const group = groups.count > 1 && groups.members ? groups.members[row] : 0
      if (groups.negatives[group] === 0 && relevant.includes(ofGroup[group]))
        queries.set(group, riders[1][row])
    }
  }
  return Float64Array.from(queries.values())
}

/** For each carried column, each group's value. */
function carriedByGroup(
  groups: Groups,
  { codes, carried }: JoinPlan,
  matches: Matches,
  nameless: number,
): Float64Array[] {
  const values = Array.from({ length: carried }, () => new Float64Array(groups.count))
  const isKnown = new Uint8Array(carried > 0 ? groups.count : 0)
  for (const { classes, riders = [] } of carried > 0 ? groups.slices() : []) {
    for (let row = 0; row < classes.length; row++) {
      const group = groups.count > 1 && groups.members ? groups.members[row] : 0
      if (!classes[row] || group === nameless || codes.get(riders[0][row]) === NO_LABEL) continue
      for (const [at, column] of riders.slice(-carried).entries()) {
        if (isKnown[group] && !Object.is(values[at][group], column[row]))
          matches.conflict ??= { id: nameAt(groups.names, group), codes: [], carried: at }
        values[at][group] = column[row]
      }
      isKnown[group] = 1
    }
  }
  return values
}

/** Turns the numbers of the scored rows that have a label into stored labels. Returns how many. */
function packLabels(
  numbers: Float64Array,
  members: Int32Array | undefined,
  ofGroup: Int32Array,
): number {
  let count = 0
  for (let row = 0; row < numbers.length; row++) {
    const code = ofGroup[members ? members[row] : 0]
    if (code !== NO_LABEL) numbers[count++] = numbers[row] * CODES + code
  }
  return count
}

const newScratch = () => ({
  codes: reusable(Int32Array),
  numbers: reusable(Float64Array),
  classes: reusable(Uint8Array),
})

export const joining: Pass<JoinPlan, Matches> = {
  name: 'join',
  stage: 'matching',
  *run({ stored, span, plan, workspace }) {
    const scratch = workspace.shared(newScratch)
    const matches: Matches = {
      labelled: 0,
      unusedLabels: 0,
      isUnused: [],
      unmatched: [[], []],
      sharesIds: false,
    }
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const ofGroup = scratch.codes(groups.count).fill(NO_LABEL)
      const nameless = groups.names.keys.indexOf(MISSING_KEY)
      for (const rows of groups.slices()) noteLabels(rows, groups, plan, ofGroup, matches, nameless)
      const carried = carriedByGroup(groups, plan, matches, nameless)
      sampleUnmatched(groups, ofGroup, matches.unmatched)
      if (plan.relevant)
        workspace.add(
          UNSCORED,
          unscoredRows(unscoredQueries(groups, ofGroup, plan.relevant.codes), plan.relevant.models),
        )
      for (const { classes, riders = [] } of groups.slices()) {
        // Within a slice, the scored rows come first.
        const firstLabel = classes.indexOf(1)
        const numbers = scratch.numbers(firstLabel < 0 ? classes.length : firstLabel)
        writeRowNumbers(riders[0], plan.firstRows, numbers)
        const members = groups.count > 1 ? groups.members : undefined
        const labelled =
          carried.length > 0
            ? (members?.slice(0, numbers.length) ?? new Int32Array(numbers.length)).filter(
                (group) => ofGroup[group] !== NO_LABEL,
              )
            : undefined
        const count = packLabels(numbers, members, ofGroup)
        workspace.add('labels', {
          classes: scratch.classes(count),
          keys: numbers.subarray(0, count),
          riders:
            labelled && carried.map((values) => gather(values, labelled, new Float64Array(count))),
        })
        matches.labelled += count
      }
    }
    return matches
  },
}

/** Cuts only between frames, so that a frame's labels are in one range. */
export function labelShapeOf(firstRows: Float64Array, riders: number): StoreShape {
  const rows = firstRows[firstRows.length - 1]
  const least = Math.max(LEAST_RANGE_ROWS, (2 * rows) / MAX_CUTS)
  const cuts: number[] = []
  for (const first of firstRows)
    if (first >= (cuts.at(-1) ?? 0) + least && first < rows) cuts.push(first)
  return { fields: ['keys'], riders, cuts: Float64Array.from(cuts, (row) => row * CODES) }
}

function unpackLabels(keys: ArrayLike<number>, first: number, into: Int16Array): void {
  for (let at = 0; at < keys.length; at++) {
    const row = Math.floor(keys[at] / CODES)
    into[row - first] = keys[at] - row * CODES - 1
  }
}

/**
 * Returns a function from a frame's number to its rows' labels and carried columns. A label is an
 * index into `names`, or -1 for none.
 */
export function labelFinder(
  disk: Disk,
  { stored, firstRows }: JoinedLabels,
): (frame: number) => { codes: Int16Array; columns: Float64Array[] } {
  const starts = [
    0,
    ...Array.from(stored.cuts, (cut) => cut / CODES),
    firstRows[firstRows.length - 1],
  ]
  let held = { range: -1, codes: new Int16Array(0), columns: [] as Float64Array[] }
  return (frame) => {
    const [first, end] = firstRows.subarray(frame)
    const range = starts.findLastIndex((start, at) => start <= first && at < starts.length - 1)
    if (range < 0 || end === undefined) return { codes: new Int16Array(0), columns: [] }
    if (range !== held.range) {
      const rows = starts[range + 1] - starts[range]
      const columns = Array.from({ length: stored.riders ?? 0 }, () =>
        new Float64Array(rows).fill(NaN),
      )
      held = { range, codes: new Int16Array(rows).fill(-1), columns }
      for (const { keys, riders = [] } of slicesOf(disk, stored, range)) {
        unpackLabels(keys, starts[range], held.codes)
        for (const [at, values] of riders.entries())
          for (let row = 0; row < keys.length; row++)
            columns[at][Math.floor(keys[row] / CODES) - starts[range]] = values[row]
      }
    }
    const [from, to] = [first - starts[range], end - starts[range]]
    return {
      codes: held.codes.subarray(from, to),
      columns: held.columns.map((column) => column.subarray(from, to)),
    }
  }
}

/** Scans the ids of either table. The table of labels passes its labels in `frame.by`. */
export const join: Analysis<SeenInLabels> = {
  isWanted: ({ joinRanges }) => joinRanges !== undefined,
  passes: [joining, findingTwins],
  scanStores: ({ joinRanges = 1, settings, carried = 0 }) => ({
    ids: {
      fields: ['keys'],
      riders: (settings.hasUnscored ? 2 : 1) + carried,
      cuts: keyCuts(joinRanges),
    },
  }),

  collect({ settings, carried = 0 }, workspace) {
    const [take, marksOf] = [reusable(Uint8Array), rowMarker()]
    const names: LabelNames = new Map()
    const [longTexts, takeZeros] = [new Map<number, string>(), reusable(Float64Array)]
    return {
      add(frame) {
        const labels = frame.by?.[0]
        const most = settings.multilabel ? MAX_COMBINATIONS : MAX_CLASSES
        if (labels) addNames(labels, names, most)
        if (names.size > most + 1) {
          const [problem, option] = settings.multilabel
            ? ['combinations of them. Put them in the file of scores.', 'multilabel']
            : [`ones. Check that ${spell('label')} names its column of classes.`, 'label']
          const message = `The file of labels has more than ${grouped(most)} different ${problem}`
          throw new RocsweepError('TOO_MANY_CLASSES', message, { options: [option] })
        }
        const classes = take(frame.classes.length).fill(+!!labels)
        const riders = [labels?.keys ?? marksOf(frame)]
        if (settings.hasUnscored) riders.push(frame.query ? withoutTexts(frame.query) : riders[0])
        for (let at = 0; at < carried; at++)
          riders.push(frame.carried?.[at].numbers ?? takeZeros(classes.length))
        for (const [key, text] of frame.carried?.flatMap((each) => each.longTexts) ?? [])
          longTexts.set(key, text)
        if (longTexts.size > MAX_LONG_TEXTS) {
          const message = `The columns that are taken from the file of labels have more than ${grouped(MAX_LONG_TEXTS)} different texts. Put them in the file of scores.`
          throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['labels'] })
        }
        workspace.add('ids', { ...(frame.id as Keys), classes, riders })
      },
      finish: () => ({ names, longTexts }),
    }
  },

  conclude() {},
}
