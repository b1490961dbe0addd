// A pass that sweeps a store through one fold. Its caller joins the spans' summaries.

import type { Pass } from '../engine/pass.js'
import { runningTotalsOf, walkRanges } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import { pointsOf } from '../engine/sweep.js'
import { tallyAt } from '../engine/tallies.js'
import { PAUSE } from '../engine/work.js'
import { type Fold, type Totals, totalsOf } from '../metrics/fold.js'

export function foldingPass<Plan, Summary>(
  name: string,
  foldOf: (plan: Plan) => Fold<unknown, Summary>,
): Pass<Plan, Summary> {
  return {
    name,
    stage: 'sweeping',
    *run({ stored, span, plan, workspace: { engine } }) {
      const fold = foldOf(plan)
      let summary: Summary | undefined
      for (const range of walkRanges(engine, stored, span)) {
        yield PAUSE
        if (!range) continue
        const block = fold.of(pointsOf(engine.backend, range))
        summary = summary === undefined ? block : fold.join(summary, block)
      }
      // Every span has rows.
      return summary as Summary
    },
  }
}

export function totalsOfStore(stored: Stored): Totals {
  return totalsOf(tallyAt(runningTotalsOf(stored), 0), stored.fields.includes('weights'))
}

const SPACED_SCORES = 4096

/**
 * The scores of the negatives at evenly spaced ranks, descending: all of them, where they are few.
 */
export const spacedScores = foldingPass(
  'spaced scores',
  ({ negative }: Totals): Fold<number[], number[]> => {
    const step = Math.max(1, negative / SPACED_SCORES)
    return {
      of({ thresholds, fp, size }) {
        const scores: number[] = []
        for (let point = 1, next = Math.round(fp[0] / step) + 0.5; point <= size; point++)
          for (; next * step <= fp[point]; next++) scores.push(thresholds[point])
        return scores
      },
      join: (upper, lower) => upper.concat(lower),
      finish: (scores) => scores,
    }
  },
)
