// The views in the browser's history. Each step keeps the state that it was left with.

import { currentState, isSame, listen, type State, update } from './state.js'

export type View = 'start' | 'roles' | 'setup' | 'results'

interface Step {
  view: View
  state: State
}

/** Files cannot outlive the page, so the browser's history holds only a key to this. */
const steps = new Map<number, Step>()
let step: Step = { view: 'start', state: currentState() }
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
  const next = { view, state }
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
    const next = steps.get(key) ?? { view: 'start', state: { files: {}, entries: {} } }
    // The form of these results shows the thresholds and costs that were set in them since.
    if (step.view === 'results' && next.view === 'setup' && isSame(next.state, stateOnArrival))
      next.state = step.state
    arriveAt(next)
    moved()
  })
}
