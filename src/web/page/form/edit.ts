// Changes to the state that come from the form. After each, the page settles its own intervals again.

import type { SecondFile } from '../../../hosts/browser/options.js'
import { withIntervals } from '../intervals.js'
import { currentState, defined, type Entries, type State, textsOf, update } from '../state.js'
import { usualColumn } from './columns.js'

/** Features need neither labels nor scores, and drift needs no labels. */
function isUnscored({ files, entries: { features, label, score } }: State): boolean {
  const hasLabels = label || files.labels || usualColumn('label')
  const hasScores = textsOf(score).length > 0 || usualColumn('score')
  return !!(features || files.reference) && !(hasLabels && hasScores)
}

function change(changes: Partial<State>): void {
  const state = { ...currentState(), ...changes }
  update(withIntervals(state, isUnscored(state)))
}

/** An undefined entry is removed. */
export function edit(changes: Entries): void {
  const { entries, hasOwnCi } = currentState()
  change({ entries: defined({ ...entries, ...changes }), hasOwnCi: hasOwnCi || 'ci' in changes })
}

export function setSecondFile(role: SecondFile, files: File[] | undefined): void {
  change({ files: defined({ ...currentState().files, [role]: files }) })
}
