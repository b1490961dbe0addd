// The results view: it draws the tuner, the plots and the tables whenever their session changes.

import { BACKEND_NAMES } from '../../report/format.js'
import type { Filtering } from '../../report/html/elements.js'
import { type AnyFindings, isBinary } from '../../report/report.js'
import { factsText, lacksLabels } from '../../report/sections/wording.js'
import { byId, setText } from './dom.js'
import { blockDownloads, offerDownloads } from './downloads.js'
import type { Engine } from './engine.js'
import { showFeatures, showFindings } from './findings.js'
import { Plots } from './plots.js'
import { Session } from './session.js'
import { Tuner } from './tuner.js'

let latest: Session | undefined

/** Replacing a status with the same words would have it read out again. */
function announce(id: string, text: string): void {
  if (byId(id).textContent !== text) setText(id, text)
}

/** The words above an element grow and shrink, which must not move it once they are out of sight. */
function keepingPlace(element: HTMLElement, change: () => void): void {
  const { top } = element.getBoundingClientRect()
  change()
  const shift = element.getBoundingClientRect().top - top
  if (top < 0 && shift !== 0) scrollBy(0, shift)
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

export function showResults(
  findings: AnyFindings,
  engine: Engine,
  seconds: number,
  { failed, filter }: { failed(error: Error): void; filter: Filtering },
): void {
  latest?.end()
  const { title } = findings.report
  setText('file-name', title || findings.input)
  setText(
    'file-facts',
    `${title ? `${findings.input}: ` : ''}${factsText(findings)} Evaluated in ${seconds.toFixed(2)} s with ${BACKEND_NAMES[findings.report.backend]}.`,
  )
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

  function draw(): void {
    // Drawing anew would take the plot from under the pointer.
    if (drawn !== session.findings && !byId('results').hasAttribute('data-dragging')) {
      drawn = session.findings
      const focused = document.activeElement?.closest('#plots [aria-label]')?.ariaLabel
      showFindings(drawn, filter)
      plots.show(drawn)
      for (const button of byId('plots').querySelectorAll('button'))
        if (button.ariaLabel === focused) button.focus()
    }
    tuner?.render()
    if (tuner) plots.mark(session.vertices)
    showStatus(session)
  }

  byId('results').removeAttribute('data-dragging')
  showFeatures(findings)
  offerDownloads(session, engine, failed)
  render()
}
