// Runs passes within one task of another pass, on rows that the task has stored for itself.

import type { Holding, Runner } from './pass.js'
import { type Engine, runningTotalsOf } from './ranges.js'
import { rowsAt } from './tallies.js'
import type { Steps, Work } from './work.js'
import { Workspace } from './workspace.js'

/** Runs `steps` on this thread, and then frees what its passes stored. It must not wait for I/O. */
export function* runningLocally<Result>(
  engine: Engine,
  steps: (run: Runner) => Steps<Result>,
): Work<Result> {
  const held: Pick<Holding, 'release'>[] = []
  function* run(...[pass, { inputs, shapes = {} }]: Parameters<Runner>) {
    const workspace = new Workspace(engine, shapes, true)
    held.push(workspace)
    const summaries: unknown[][] = []
    for (const { stored, plan, given } of inputs) {
      const span = { start: 0, end: stored.cuts.length + 1 }
      const isEmpty = rowsAt(runningTotalsOf(stored), 0) === 0
      summaries.push(
        isEmpty ? [] : [yield* pass.run({ stored, span, plan, given: given?.[0], workspace })],
      )
    }
    return { summaries, stores: workspace.finish(), release: () => workspace.release() }
  }
  try {
    // Steps pass on whatever a pass yields, and here that is only pauses.
    return yield* steps(run as unknown as Runner) as unknown as Work<Result>
  } finally {
    for (const each of held) each.release()
  }
}
