// The views in the browser's history. Each step keeps the state that it was left with.

import { currentState, isSame, listen, type State, update } from './state.js'

export type View = 'start' | 'roles' | 'setup' | 'results'

interface Step {
  view: View
  state: State
  /** How many steps lie before it. */
  depth: number
  following?: Step
}

/** Files cannot outlive the page, so the browser's history holds only a key to this. */
const steps = new Map<number, Step>()
let step: Step = { view: 'start', state: currentState(), depth: 0 }
let stateOnArrival = step.state
let travelling = false

function keyOf(next: Step): number {
  const key = Math.random()
  steps.set(key, next)
  return key
}

function arriveAt(next: Step): void {
  step = next
  stateOnArrival = next.state
  travelling = true
  if (next.state !== currentState()) update(next.state)
  travelling = false
}

export const currentView = (): View => step.view

/** Whether the state is changing because the step is, and not because of an entry. */
export const isTravelling = (): boolean => travelling

export function pushStep(view: View, state = currentState()): void {
  const next = { view, state, depth: step.depth + 1 }
  step.following = next
  history.pushState(keyOf(next), '')
  arriveAt(next)
}

export function replaceView(view: View): void {
  step.view = view
  stateOnArrival = step.state
}

/** `moved` is called after each Back and Forward. */
export function followHistory(moved: () => void): void {
  history.replaceState(keyOf(step), '')
  listen((state) => {
    step.state = state
  })
  addEventListener('popstate', ({ state: key }) => {
    const next = steps.get(key) ?? { view: 'start', state: { files: {}, entries: {} }, depth: 0 }
    // Going back to the roles keeps what has been entered since.
    if (next.view === 'roles' && next.following && next.depth < step.depth)
      next.state = next.following.state
    // The form of these results shows the thresholds and costs that were set in them since.
    if (step.view === 'results' && next.view === 'setup' && isSame(next.state, stateOnArrival))
      next.state = step.state
    arriveAt(next)
    moved()
  })
}
