// Shows the findings, and keeps the plots, tables and downloads in step with the threshold.

import { BACKEND_NAMES } from '../../report/format.js'
import { headlineOf, sectionCards, warningList } from '../../report/html/elements.js'
import { renderHtml } from '../../report/html/render.js'
import { renderJson } from '../../report/json.js'
import { type AnyFindings, type Findings, isBinary } from '../../report/report.js'
import { covariateSections } from '../../report/sections/covariates.js'
import { covariatesOf } from '../../report/sections/feature-findings.js'
import { sectionsOf } from '../../report/sections/index.js'
import { warningsOnce } from '../../report/sections/warnings.js'
import { factsText } from '../../report/sections/wording.js'
import { byId, kit, make, setText } from './dom.js'
import { download } from './downloads.js'
import type { Engine } from './engine.js'
import { Plots } from './plots.js'
import { Tuner } from './tuner.js'

/** The tables wait until the threshold has rested this long. */
const REST_MS = 200

let resting: number | undefined

function showTables(findings: AnyFindings): void {
  const { main, further } = sectionsOf(findings)
  const covariates = covariatesOf(findings)
  const data = covariates ? covariateSections(covariates) : []
  byId('tables').replaceChildren(...sectionCards(make, [...main, ...further, ...data]))
  byId('warnings').replaceChildren(warningList(make, warningsOnce(findings.report)) ?? '')
}

/** Returns what gives the findings at the thresholds then set. */
function explore(
  findings: Findings,
  engine: Engine,
  failed: (error: Error) => void,
): () => Promise<Findings> {
  const revised = () => engine.ask('revise', tuner.tuning)
  function showPlots(redraw: boolean): void {
    if (redraw) plots.show({ ...findings, plan: tuner.plan })
    plots.mark(tuner.tuning.points.map(({ vertex }) => vertex))
  }
  const tuner = new Tuner(findings, engine, {
    failed,
    changed(repriced) {
      showPlots(repriced)
      clearTimeout(resting)
      resting = window.setTimeout(() => revised().then(showTables, failed), REST_MS)
    },
  })
  const plots = new Plots({
    target: ({ model = tuner.model }) => ({ model, stops: tuner.stopsOf(model) }),
    moveTo: (model, vertex) => tuner.moveTo(model, vertex),
  })
  showPlots(true)
  return revised
}

export function showResults(
  findings: AnyFindings,
  engine: Engine,
  seconds: number,
  failed: (error: Error) => void,
): void {
  clearTimeout(resting)
  setText('file-name', findings.input)
  setText(
    'file-facts',
    `${factsText(findings)} Evaluated in ${seconds.toFixed(2)} s with ${BACKEND_NAMES[findings.report.backend]}.`,
  )
  byId('headline').replaceChildren(headlineOf(make, findings))
  showTables(findings)
  for (const element of document.querySelectorAll<HTMLElement>('[data-two-classes]'))
    element.hidden = !isBinary(findings)

  let current: () => Promise<AnyFindings> = async () => findings
  if (!isBinary(findings)) new Plots().show(findings)
  else current = explore(findings, engine, failed)

  const files: Record<string, () => Promise<Blob>> = {
    'report.html': async () => new Blob([renderHtml(await current(), kit)], { type: 'text/html' }),
    'report.json': async () =>
      new Blob([...renderJson((await current()).report)], { type: 'application/json' }),
  }
  for (const button of document.querySelectorAll<HTMLButtonElement>('[data-download]')) {
    const name = button.dataset.download as string
    button.removeAttribute('aria-busy')
    button.onclick = async () => {
      if (button.hasAttribute('aria-busy')) return
      button.setAttribute('aria-busy', 'true')
      await (files[name]?.() ?? engine.ask('curve', name)).then(
        (content) => download(name, content),
        failed,
      )
      button.removeAttribute('aria-busy')
    }
  }
}
