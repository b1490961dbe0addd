// The one option that the page enters by itself: DeLong's intervals, wherever they are valid.

import { byId, setText } from './dom.js'
import { currentState, type Entries, type State, update } from './state.js'

interface Obstacle {
  reason: string
  allowsBootstrap?: boolean
}

/** The entries alone do not show this one. */
const UNSCORED: Obstacle = { reason: 'There are no intervals, since they need labels and scores.' }

function obstacleIn({ classes, predicted, weight }: Entries): Obstacle | undefined {
  if (predicted && !classes)
    return { reason: 'There are no intervals, since DeLong’s need scores.', allowsBootstrap: true }
  if (!weight) return undefined
  return {
    reason: 'There are no intervals and no paired test, since DeLong’s method cannot take weights.',
    allowsBootstrap: true,
  }
}

export function withoutIntervals(state: State): State {
  const { ci, ...entries } = state.entries
  return { ...state, entries }
}

/** `isUnscored` says that the rows are known to lack labels or scores. */
export function withIntervals(state: State, isUnscored = false): State {
  if (state.hasOwnCi) return state
  if (isUnscored || obstacleIn(state.entries)) return withoutIntervals(state)
  return { ...state, entries: { ...state.entries, ci: ['delong'] } }
}

export function useBootstrap(): void {
  const state = currentState()
  update({ ...state, entries: { ...state.entries, ci: ['bootstrap'] }, hasOwnCi: true })
}

/** Says why the page has entered none. */
export function explainIntervals({ entries, hasOwnCi }: State): void {
  const obstacle = entries.ci || hasOwnCi ? undefined : (obstacleIn(entries) ?? UNSCORED)
  byId('intervals').hidden = !obstacle
  byId('intervals-bootstrap').hidden = !obstacle?.allowsBootstrap
  setText('intervals-reason', obstacle?.reason ?? '')
}
