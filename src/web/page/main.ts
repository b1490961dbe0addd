// The page's entry point: it moves between choosing files, the form, working and the results.

import example from '../../../examples/breast-cancer.csv'
import type { RocsweepError } from '../../errors.js'
import { COUNTED } from '../../gates/path.js'
import { useSpelling } from '../../option-names.js'
import { onFilesChosen } from './choose-files.js'
import { setUpCommand } from './command.js'
import { byId } from './dom.js'
import { Engine, jobOf } from './engine.js'
import { previewFailure, readPreviews } from './form/previews.js'
import { FIELD_NAMES } from './form/wording.js'
import { currentView, followHistory, isTravelling, pushStep, replaceView } from './history.js'
import { explainIntervals, useBootstrap, withIntervals, withoutIntervals } from './intervals.js'
import { withMoreFiles } from './proposals/roles.js'
import { setUpRace } from './race.js'
import { prepareResults } from './results.js'
import { askForRoles } from './roles.js'
import { dropOnField, hasInvalidEntry, setUpForm, showForm } from './setup.js'
import { currentState, defined, isSame, listen, type State, textsOf, update } from './state.js'
import { hideError, show, showError, showProgress, showWorking } from './views.js'

/** Only one table is held at a time. Earlier results are evaluated again from their state. */
let engine: Engine | undefined
/** The state that the results view stands for, while `engine` holds its rows. */
let evaluated: State | undefined
let drawResults: () => void
/** Counts the visitor's moves, so that a slow answer to an earlier one is dropped. */
let moves = 0

const isEvaluated = () => !!evaluated && isSame(evaluated, currentState())

function stopEngine(): void {
  engine?.stop()
  evaluated = undefined
}

/** No entry could make the table readable, so the visitor is back where files are chosen. */
function refuseFiles(error: RocsweepError): void {
  if (Object.values(currentState().files).flat().length > 1) replaceView('roles')
  showStep()
  showError(error)
}

async function openForm(error?: RocsweepError): Promise<void> {
  const move = ++moves
  await readPreviews()
  if (move !== moves) return
  const isFirstTry = currentView() === 'start'
  const failure = previewFailure()
  if (isFirstTry && failure?.role === 'main' && !failure.error.options?.length)
    return refuseFiles(failure.error)
  replaceView('setup')
  byId('setup-back').hidden = !evaluated
  showForm(error, isFirstTry)
}

function openResults(): void {
  if (currentView() === 'setup') pushStep('results')
  else replaceView('results')
  evaluated = currentState()
  show('results')
  drawResults()
}

async function evaluate(): Promise<void> {
  moves++
  if (isEvaluated()) return openResults()
  if (hasInvalidEntry()) return openForm()
  const state = currentState()
  const start = performance.now()
  try {
    const job = jobOf(state)
    stopEngine()
    showWorking(state.files.main ?? [])
    engine = new Engine(showProgress)
    const findings = await engine.evaluate(job)
    drawResults = prepareResults(findings, engine, (performance.now() - start) / 1000, {
      filter,
      failed(error) {
        if (!byId('results').hidden) showError(error)
      },
    })
    openResults()
  } catch (thrown) {
    const error = thrown as RocsweepError
    if (!evaluated) stopEngine()
    // Only the engine knows whether the rows have the labels and scores that intervals need.
    const isOurs = !state.hasOwnCi && state.entries.ci && error.options?.join() === 'ci'
    if (!isOurs) return openForm(error)
    update(withoutIntervals(state))
    return evaluate()
  }
}

/** A weak spot's own results are a new step, so that Back returns to these. */
function filter(where: string[]): void {
  const state = currentState()
  const gate = textsOf(state.entries.gate).filter((text) => !text.includes(COUNTED))
  const entries = defined({
    ...state.entries,
    where,
    find: undefined,
    gate: gate.length > 0 ? gate : undefined,
  })
  goTo('results', { ...state, entries })
}

/** Draws the current step of the history. */
function showStep(): void {
  moves++
  if (!evaluated) stopEngine()
  const view = currentView()
  if (view === 'results') evaluate()
  else if (view === 'setup') openForm()
  else {
    if (view === 'roles') askForRoles(() => begin(currentState()))
    show(view)
  }
}

function goTo(...step: Parameters<typeof pushStep>): void {
  pushStep(...step)
  showStep()
}

/** The new step becomes the results, or else the form. */
function begin(state: State): void {
  stopEngine()
  pushStep('start', withIntervals(state))
  evaluate()
}

function open(files: File[]): void {
  stopEngine()
  if (files.length > 1) goTo('roles', withMoreFiles({ files: {}, entries: {} }, files))
  else begin({ files: { main: files }, entries: {} })
}

/** While the visitor is answering questions, a drop adds to the files, and keeps the answers. */
function receiveDrop(files: File[], target: Element): void {
  if (byId('setup').hidden && byId('roles').hidden) open(files)
  else if (!dropOnField(files, target)) goTo('roles', withMoreFiles(currentState(), files))
}

useSpelling(FIELD_NAMES)
followHistory(showStep)
listen((state) => {
  // The results follow the thresholds and costs that are set in them.
  if (evaluated && currentView() === 'results' && !isTravelling()) evaluated = state
  explainIntervals(state)
  hideError()
})
onFilesChosen({ chosen: open, dropped: receiveDrop, failed: showError })
setUpForm(evaluate)
setUpCommand()
setUpRace()

byId('example').onclick = () =>
  begin({
    files: { main: [new File([example], 'breast-cancer.csv')] },
    entries: { score: ['logistic', 'forest'] },
  })
byId('cancel').onclick = () => {
  if (currentView() === 'results') replaceView('setup')
  showStep()
}
byId('another').onclick = () => goTo('start')
byId('columns').onclick = () => goTo('setup')
byId('setup-back').onclick = () => goTo('results', evaluated)
byId('intervals-bootstrap').onclick = () => {
  if (currentView() === 'setup') return useBootstrap()
  pushStep('setup')
  useBootstrap()
  evaluate()
}
