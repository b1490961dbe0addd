// Counts the rows at or above given scores, with no sort. It reads only the ranges they fall in.

import type { Tally } from '../backend/backend.js'
import { talliesInStore } from '../engine/above.js'
import type { Pass, Runner } from '../engine/pass.js'
import type { Span } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import { PAUSE, type Steps } from '../engine/work.js'
import type { Counting } from '../metrics/fold.js'

export const tallyingPass: Pass<undefined, Tally[], number[]> = {
  name: 'tallying',
  stage: 'sweeping',
  *run({ stored, given, workspace }) {
    yield PAUSE
    return talliesInStore(workspace.engine, stored, Float64Array.from(given))
  },
}

/** Counts in many stores at once. */
export function* countAll<Result>(
  run: Runner,
  wanted: (Counting<Result> & { stored: Stored })[],
): Steps<Result[]> {
  const inputs = wanted.map(({ stored, scores }) => {
    const [spans, given]: [Span[], number[][]] = [[], []]
    let range = 0
    for (const score of scores) {
      while (score >= stored.cuts[range]) range++
      if (spans.at(-1)?.start !== range) {
        spans.push({ start: range, end: range + 1 })
        given.push([])
      }
      given[given.length - 1].push(score)
    }
    return { stored, plan: undefined, spans, given }
  })
  const { summaries } = yield* run(tallyingPass, { inputs })
  return wanted.map(({ finish }, input) => finish(summaries[input].flat()))
}
