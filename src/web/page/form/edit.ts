// Changes to the state that come from the form. After each, the page settles its own intervals again.

import type { SecondFile } from '../../../hosts/browser/options.js'
import { withIntervals } from '../intervals.js'
import { inOrder, isFolderMarker, pathsOf } from '../paths.js'
import {
  currentState,
  defined,
  type Entries,
  type Name,
  type State,
  textsOf,
  update,
} from '../state.js'
import { usualColumn } from './columns.js'
import { labelOf } from './wording.js'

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

/** An undefined entry is removed. What the visitor has edited is no longer a proposal. */
export function edit(changes: Entries, others?: Partial<State>): void {
  const { entries, hasOwnCi, proposed } = currentState()
  change({
    entries: defined({ ...entries, ...changes }),
    hasOwnCi: hasOwnCi || 'ci' in changes,
    proposed: proposed?.filter((name) => !(name in changes)),
    ...others,
  })
}

/** Enters what the page thinks likely, which the form marks until the visitor edits it. */
export function propose(changes: Entries): void {
  const names = Object.keys(changes) as Name[]
  edit(changes, { proposed: [...new Set([...(currentState().proposed ?? []), ...names])] })
}

/** `given` is a file, the files of a folder, or none. Throws if it is several loose files. */
export function setSecondFile(role: SecondFile, given: File[]): void {
  const parts = inOrder(given.filter((file) => !isFolderMarker(file)))
  const { files, leftOut = [], proposed } = currentState()
  const next = {
    files: defined({ ...files, [role]: parts.length > 0 ? parts : undefined }),
    leftOut: [...leftOut, ...given.filter(isFolderMarker)],
  }
  if (pathsOf({ ...currentState(), ...next }, role).length > 1)
    throw new Error(`“${labelOf(role)}” takes one file or one folder.`)
  // A proposed label is a column of the table that had the labels until now.
  edit(role === 'labels' && proposed?.includes('label') ? { label: undefined } : {}, next)
}
