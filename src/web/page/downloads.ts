// Every download waits for the findings of the state, so it is of what the screen shows.

import { renderHtml } from '../../report/html/render.js'
import { renderJson } from '../../report/json.js'
import type { Figure } from '../../report/plots/figure.js'
import { plotsOfFindings } from '../../report/plots/standalone.js'
import type { AnyFindings } from '../../report/report.js'
import { byId, kit, make } from './dom.js'
import type { Engine } from './engine.js'
import type { Session } from './session.js'
import { asShown } from './shown.js'

/** Long enough for the browser to have started saving. */
const KEEP_MS = 60_000

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content)
  make('a', { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS)
}

async function contentOf(name: string, findings: AnyFindings, engine: Engine): Promise<Blob> {
  if (name === 'report.html')
    return new Blob([renderHtml(asShown(findings), kit)], { type: 'text/html' })
  if (name === 'report.json')
    return new Blob([...renderJson(findings.report)], { type: 'application/json' })
  if (name.endsWith('.csv')) return engine.ask('curve', name)
  const serialize = (svg: Element) => new XMLSerializer().serializeToString(svg)
  const svg = plotsOfFindings(asShown(findings), { ...kit, serialize })[name.replace(/\.svg$/, '')]
  if (!svg) throw new Error(`These settings give no plot ${name}.`)
  return new Blob([svg], { type: 'image/svg+xml' })
}

export function svgButton({ id, title }: Pick<Figure, 'id' | 'title'>): HTMLElement {
  const attributes = { 'data-download': `${id}.svg`, 'aria-label': `Download ${title} as SVG` }
  return make('button', { type: 'button', class: 'quiet', ...attributes }, 'SVG')
}

const buttons = () => byId('results').querySelectorAll<HTMLButtonElement>('[data-download]')

export function blockDownloads(areBlocked: boolean): void {
  for (const button of buttons()) button.disabled = areBlocked
}

export function offerDownloads(
  session: Session,
  engine: Engine,
  failed: (error: Error) => void,
): void {
  for (const button of buttons()) button.removeAttribute('aria-busy')
  byId('results').onclick = async ({ target }) => {
    const button = (target as Element).closest<HTMLElement>('[data-download]')
    if (!button || button.hasAttribute('aria-busy')) return
    const name = button.dataset.download as string
    button.setAttribute('aria-busy', 'true')
    const findings = await session.settled()
    if (findings)
      await contentOf(name, findings, engine).then((content) => save(name, content), failed)
    button.removeAttribute('aria-busy')
  }
}
