// Finds ids that failed to join only because the two files write them differently, as 007 and 7.
// Left alone they would pass for late labels, and the figures would be those of a biased part.

import { type Groups, walkGroups } from '../engine/groups.js'
import { keysOfNames, nameAt } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import { PAUSE } from '../engine/work.js'

/** Between the values of a key of several columns. */
export const KEY_SEPARATOR = ' + '
/** How many unmatched ids each span samples. Keys are scrambled, so the first are a fair sample. */
const SAMPLED_IDS = 64
/** How a spreadsheet shows and saves a long number, such as 1.23E+15. */
const ROUNDED = /^\d(?:[.,]\d+)?E\+?\d\d$/i

/** The scored ids that have no label, and the labels' ids that have no scored row. */
export type Unmatched = [scored: string[], labelled: string[]]

interface Twins {
  /** The scored id, and the label's. */
  ids: [string, string]
  cause: string
}

/** Adds unmatched ids to the sample. `isLabelled` is nonzero for each id that has a label. */
export function sampleUnmatched(groups: Groups, isLabelled: Int32Array, into: Unmatched): void {
  for (let group = 0; group < groups.count; group++) {
    const isScored = groups.negatives[group] > 0
    if (isScored === (isLabelled[group] !== 0) || into[+!isScored].length === SAMPLED_IDS) continue
    const id = nameAt(groups.names, group)
    if (id !== null) into[+!isScored].push(id)
  }
}

/** Other ways to write an id. `widths` are those to which the other file pads its ids. */
function respellings(id: string, widths: number[]): [id: string, cause: string][] {
  const parts = id.split(KEY_SEPARATOR)
  if (parts.length > 1)
    return parts.flatMap((part, at) =>
      respellings(part, widths).map(([other, cause]): [string, string] => [
        parts.with(at, other).join(KEY_SEPARATOR),
        cause,
      ]),
    )
  const zeros = 'One file has lost the leading zeros'
  const cased = 'They differ in case'
  const all: [string, string][] = [
    [id.trim(), 'One has spaces around it'],
    [id.toLowerCase(), cased],
    [id.toUpperCase(), cased],
  ]
  if (/^\d+$/.test(id)) {
    all.push([id.replace(/^0+(?=.)/, ''), zeros])
    for (const width of widths) all.push([id.padStart(width, '0'), zeros])
  }
  if (/^\d{16,40}$/.test(id)) all.push([`${BigInt(+id)}`, 'One file has rounded them to floats'])
  return all.filter(([other]) => other !== id)
}

/** For each table: from the key of a respelt id to the twins that finding it there would prove. */
type Suspects = Map<number, Twins>[]

export function suspectsAmong(unmatched: Unmatched): Suspects {
  const suspects: Suspects = [new Map(), new Map()]
  for (const [side, ids] of unmatched.entries()) {
    const others = unmatched[1 - side]
    const widths = new Set(
      others
        .flatMap((id) => id.split(KEY_SEPARATOR))
        .filter((id) => /^0\d/.test(id))
        .map(({ length }) => length),
    )
    for (const id of others.length > 0 ? ids : [])
      for (const [other, cause] of respellings(id, [...widths])) {
        const [key] = keysOfNames([0], [other], new Float64Array(1)).keys
        suspects[1 - side].set(key, { ids: side === 0 ? [id, other] : [other, id], cause })
      }
  }
  return suspects
}

/** Detects ids that a spreadsheet has rounded. Their digits are lost, so no twin can be found. */
export function roundedAmong([scored, labelled]: Unmatched): Twins | undefined {
  const [ofScores, ofLabels] = [scored, labelled].map((ids) => ids.find((id) => ROUNDED.test(id)))
  if (!(ofScores ?? ofLabels) || scored.length === 0 || labelled.length === 0) return undefined
  // Among hexadecimal ids, a few have that form by chance.
  if ([...scored, ...labelled].some((id) => /[a-df]/i.test(id))) return undefined
  return {
    ids: [ofScores ?? scored[0], ofLabels ?? labelled[0]],
    cause: 'One file has rounded long ids, as a spreadsheet does',
  }
}

export const findingTwins: Pass<Suspects, Twins | undefined> = {
  name: 'twins of ids',
  stage: 'matching',
  *run({ stored, span, plan, workspace }) {
    for (const groups of walkGroups(workspace, stored, span)) {
      for (let group = 0; groups && group < groups.count; group++) {
        const isScored = groups.negatives[group] > 0
        if (isScored && groups.positives[group] > 0) continue
        const twins = plan[+!isScored].get(groups.names.keys[group])
        if (twins) return twins
      }
      yield PAUSE
    }
    return undefined
  },
}
