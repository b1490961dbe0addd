// The results view: it draws the tuner, the plots and the tables whenever their session changes.

import { SECOND_FILES } from '../../hosts/browser/options.js'
import { BACKEND_NAMES } from '../../report/format.js'
import type { Filtering } from '../../report/html/elements.js'
import { type AnyFindings, isBinary } from '../../report/report.js'
import { factsText, lacksLabels } from '../../report/sections/wording.js'
import { byId, setText } from './dom.js'
import { blockDownloads, offerDownloads } from './downloads.js'
import type { Engine } from './engine.js'
import { showFindings } from './findings.js'
import { tableName } from './paths.js'
import { Plots } from './plots.js'
import { keepingControls, keepingPlace } from './redraw.js'
import { ANSWERS } from './roles.js'
import { Session } from './session.js'
import { asShown } from './shown.js'
import { currentState } from './state.js'
import { Tuner } from './tuner.js'

let latest: Session | undefined

/** Replacing a status with the same words would have it read out again. */
function announce(id: string, text: string): void {
  if (byId(id).textContent !== text) setText(id, text)
}

/** Names every file that the results rest on. */
function showHeading(findings: AnyFindings, seconds: number): void {
  const state = currentState()
  const { title, backend } = findings.report
  const table = tableName(state, 'main')
  const others = SECOND_FILES.filter((role) => state.files[role]).map(
    (role) => `${ANSWERS[role]}: ${tableName(state, role)}.`,
  )
  const heading = title || findings.input
  const facts = [
    (heading === table ? '' : `${table}: `) + factsText(findings),
    ...others,
    `Evaluated in ${seconds.toFixed(2)} s with ${BACKEND_NAMES[backend]}.`,
  ]
  setText('file-name', heading)
  setText('file-facts', facts.join(' '))
}

function showStatus({ problems, hasProblems, isBehind }: Session): void {
  const [problem] = Object.values(problems)
  announce(
    'tuning-problem',
    hasProblems ? `No downloads until this entry is valid. ${problem}` : '',
  )
  announce('behind', isBehind && !hasProblems ? 'Updating the summary and tables…' : '')
  byId('results').toggleAttribute('data-behind', isBehind || hasProblems)
  blockDownloads(hasProblems)
}

/** Returns what draws them, to be called whenever they come into view. */
export function prepareResults(
  findings: AnyFindings,
  engine: Engine,
  seconds: number,
  { failed, filter }: { failed(error: Error): void; filter: Filtering },
): () => void {
  latest?.end()
  const hasThresholds = isBinary(findings) && !lacksLabels(findings)
  for (const element of document.querySelectorAll<HTMLElement>('[data-two-classes]'))
    element.hidden = !hasThresholds

  const session = new Session(findings, engine, { changed: render, failed })
  latest = session
  const tuner = hasThresholds ? new Tuner(session) : undefined
  const plots = new Plots(tuner && { tuner, vertices: () => session.vertices, setDragging })
  let drawn: AnyFindings | undefined

  function setDragging(isDragging: boolean): void {
    byId('results').toggleAttribute('data-dragging', isDragging)
    render()
  }

  function render(): void {
    keepingPlace(byId('plots'), draw)
  }

  function drawFindings(): void {
    const shown = asShown(session.findings)
    showHeading(shown, seconds)
    showFindings(shown, filter)
    plots.show(shown)
  }

  function draw(): void {
    // While they are hidden, the state may be that of other files.
    if (byId('results').hidden) return
    // Drawing anew would take the plot from under the pointer.
    if (drawn !== session.findings && !byId('results').hasAttribute('data-dragging')) {
      drawn = session.findings
      keepingControls(byId('results'), drawFindings)
    }
    tuner?.render()
    if (tuner) plots.mark(session.vertices)
    showStatus(session)
  }

  byId('results').removeAttribute('data-dragging')
  offerDownloads(session, engine, failed)
  return render
}
