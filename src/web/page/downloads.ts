import type { Drawn } from '../../report/plots/figure.js'
import { make } from './dom.js'

/** Long enough for the browser to have started saving. */
const KEEP_MS = 60_000

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content)
  make('a', { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS)
}

/** The plot as it now looks, with the page's colours written into it. */
export function svgFile(svg: Drawn): Blob {
  const style = getComputedStyle(svg)
  const copy = svg.cloneNode(true) as SVGSVGElement
  for (const element of copy.querySelectorAll('*')) {
    for (const attribute of element.attributes) {
      attribute.value = attribute.value.replace(/^var\((--[\w-]+)\)$/, (_, name) =>
        style.getPropertyValue(name).trim(),
      )
    }
  }
  copy.setAttribute(
    'style',
    `color: ${style.color}; background: ${style.getPropertyValue('--card')}`,
  )
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' })
}
