// Finds the rows that share a name, in a store whose keys are those of names.

import type { StudyKernels } from '../backend/study-kernels.js'
import { bitsOf, hasText, haveSameText, type Keys, nameAt, type Texts } from './keys.js'
import { type Span, type StoredRange, walkRanges } from './ranges.js'
import { areAll, gather, indicesWhere, pickRows, type Rows, reusable } from './rows.js'
import type { Slice } from './slices.js'
import type { Stored } from './store.js'
import { PAUSE, type Pause } from './work.js'
import type { Workspace } from './workspace.js'

/** A batch of whole groups. The next batch overwrites its arrays. */
export interface Groups {
  count: number
  /** One for each group. */
  names: Keys
  negatives: ArrayLike<number>
  positives: ArrayLike<number>
  /** Their rows, which are one slice unless a single group is too large for that. */
  slices(): Iterable<Rows>
  /** Where the rows are one slice: the group of each, if there are several. */
  members?: Int32Array
}

/**
 * Numbers the distinct names, and returns how many there are. `table` is a hash table filled with
 * -1. Rows with equal keys are compared by text too. `firsts` gets each name's first row.
 */
function numberNames(
  bits: Int32Array,
  texts: Texts | undefined,
  table: Int32Array,
  members: Int32Array,
  firsts: Int32Array,
): number {
  const mask = table.length - 1
  const shift = Math.clz32(mask)
  let count = 0
  for (let row = 0; row < members.length; row++) {
    const low = bits[2 * row]
    const high = bits[2 * row + 1]
    let place = Math.imul(low ^ high, 0x9e3779b1) >>> shift
    let first = table[place]
    while (
      first >= 0 &&
      !(
        bits[2 * first] === low &&
        bits[2 * first + 1] === high &&
        (texts === undefined || haveSameText(texts, first, row))
      )
    ) {
      place = (place + 1) & mask
      first = table[place]
    }
    if (first >= 0) members[row] = members[first]
    else {
      table[place] = row
      firsts[count] = row
      members[row] = count++
    }
  }
  return count
}

function countMembers(members: Int32Array, counts: Int32Array): void {
  for (let row = 0; row < members.length; row++) counts[members[row]]++
}

class Grouper {
  private readonly tables = reusable(Int32Array)
  private readonly members = reusable(Int32Array)
  private readonly firsts = reusable(Int32Array)
  private readonly keys = reusable(Float64Array)
  private readonly counts = reusable(Int32Array)

  /** `kernels` may be given only if their backend's columns hold the slice. */
  group(slice: Slice, kernels?: StudyKernels): Groups {
    const { texts, negatives: firstPositive } = slice
    const keys = slice.keys as Float64Array
    const rows = keys.length
    const members = this.members(rows)
    let firsts: Int32Array = Int32Array.of(0)
    if (kernels && !texts) {
      const found = kernels.numberKeys(rows)
      members.set(found.members)
      firsts = found.firsts
    } else if (texts || !areAll(keys, keys[0])) {
      const table = this.tables(2 ** (33 - Math.clz32(rows))).fill(-1)
      firsts = this.firsts(rows)
      firsts = firsts.subarray(0, numberNames(bitsOf(keys), texts, table, members, firsts))
    }
    const count = firsts.length
    const counts = this.counts(2 * count).fill(0)
    const [negatives, positives] = [counts.subarray(0, count), counts.subarray(count)]
    if (count === 1) counts.set([firstPositive, rows - firstPositive])
    else {
      countMembers(members.subarray(0, firstPositive), negatives)
      countMembers(members.subarray(firstPositive), positives)
    }
    const names = {
      keys: gather(keys, firsts, this.keys(count)),
      texts: texts && {
        words: texts.words,
        starts: gather(texts.starts, firsts, new Int32Array(count)),
      },
    }
    return { count, names, negatives, positives, members, slices: () => [slice] }
  }
}

/** A range of one key is one group, unless different names share its hash. */
function* groupsInTie(
  range: StoredRange,
  key: number,
  grouper: Grouper,
): Generator<Groups | Pause> {
  const keys = Float64Array.of(key)
  if (!hasText(key)) {
    const { negatives, positives, slices } = range
    return yield {
      count: 1,
      names: { keys },
      negatives: [negatives],
      positives: [positives],
      slices,
    }
  }
  const found = new Map<
    string | null,
    Pick<Groups, 'names'> & Record<'negatives' | 'positives', number[]>
  >()
  for (const slice of range.slices()) {
    const { count, names, negatives, positives } = grouper.group(slice)
    for (let group = 0; group < count; group++) {
      const name = nameAt(names, group)
      const own = found.get(name) ?? {
        names: {
          keys,
          texts: names.texts && {
            words: names.texts.words.slice(),
            starts: names.texts.starts.slice(group, group + 1),
          },
        },
        negatives: [0],
        positives: [0],
      }
      own.negatives[0] += negatives[group]
      own.positives[0] += positives[group]
      found.set(name, own)
    }
    yield PAUSE
  }
  for (const [name, own] of found) {
    function* named(): Generator<Rows> {
      for (const slice of range.slices())
        yield pickRows(
          slice,
          indicesWhere(slice.keys.length, (row) => nameAt(slice as Keys, row) === name),
        )
    }
    yield { ...own, count: 1, slices: found.size === 1 ? range.slices : named }
  }
}

const newGrouper = () => new Grouper()

export function* walkGroups(
  workspace: Workspace,
  stored: Stored,
  span: Span,
): Generator<Groups | Pause> {
  const grouper = workspace.shared(newGrouper)
  for (const range of walkRanges(workspace.engine, stored, span)) {
    if (!range) yield PAUSE
    else if (range.tie !== undefined) yield* groupsInTie(range, range.tie, grouper)
    else
      for (const slice of range.slices()) yield grouper.group(slice, workspace.engine.backend.study)
  }
}

/** The rows of each batch of `most` consecutive groups. `members` has each row's group. */
export function rowsOfBatches(
  members: ArrayLike<number>,
  most: number,
  batches: number,
): Uint32Array[] {
  const sizes = new Uint32Array(batches)
  for (let row = 0; row < members.length; row++) sizes[(members[row] / most) | 0]++
  const lists = Array.from(sizes, (size) => new Uint32Array(size))
  sizes.fill(0)
  for (let row = 0; row < members.length; row++) {
    const batch = (members[row] / most) | 0
    lists[batch][sizes[batch]++] = row
  }
  return lists
}

/** For each of the rows, its group's place in a batch that starts at the group `start`. */
function placesIn(rows: Uint32Array, members: Int32Array, start: number): Int32Array {
  const places = new Int32Array(rows.length)
  for (let at = 0; at < rows.length; at++) places[at] = members[rows[at]] - start
  return places
}

/** Splits the groups into batches of at most `most`, copying the rows if there are several. */
export function inBatches(groups: Groups, most: number): Groups[] {
  const { count, names, members } = groups
  if (count <= most || !members) return [groups]
  const [rows] = groups.slices()
  return rowsOfBatches(members, most, Math.ceil(count / most)).map((own, batch) => {
    const [start, end] = [batch * most, Math.min(count, (batch + 1) * most)]
    const slice = pickRows(rows, own)
    return {
      count: end - start,
      names: {
        keys: names.keys.subarray(start, end),
        texts: names.texts && { ...names.texts, starts: names.texts.starts.subarray(start, end) },
      },
      negatives: (groups.negatives as Int32Array).subarray(start, end),
      positives: (groups.positives as Int32Array).subarray(start, end),
      members: placesIn(own, members, start),
      slices: () => [slice],
    }
  })
}
