// Changes to the state that come from the form. After each, the page settles its own intervals again.

import type { SecondFile } from '../../../hosts/browser/options.js'
import { withIntervals } from '../intervals.js'
import { currentState, type Entries, update } from '../state.js'

function defined<Values extends object>(values: Values): Values {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== undefined),
  ) as Values
}

/** An undefined entry is removed. */
export function edit(changes: Entries): void {
  const state = currentState()
  const entries = defined({ ...state.entries, ...changes })
  update(withIntervals({ ...state, entries, hasOwnCi: state.hasOwnCi || 'ci' in changes }))
}

export function setSecondFile(role: SecondFile, files: File[] | undefined): void {
  const state = currentState()
  update(withIntervals({ ...state, files: defined({ ...state.files, [role]: files }) }))
}
