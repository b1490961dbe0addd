// A figure as an SVG file for a journal: titled, on white, legible in grey, and with no style sheet.

import style from '../html/style.css'
import { create, draw, type Figure, type Kit, mark, setAll } from './figure.js'
import type { Plotted } from './plotted.js'

const TITLE_HEIGHT = 26
const PADDING = 10
/** One for each model. None is like the short, even dashes of a baseline. */
const DASHES = ['none', '9 4', '2 3', '10 3 2 3', '18 5', '8 3 2 3 2 3', '2 7']

/** The style sheet gives each colour first for a light page. */
function plainColour(value: string): string {
  return value
    .replace('currentColor', 'var(--ink)')
    .replace('--plot-background', '--card')
    .replace(/var\((--[\w-]+)\)/, (_, name) => style.split(`${name}: `)[1].split(';')[0])
}

/** Curves and their keys in the legend. Error bars stay solid. */
function dashModels(svg: Element): void {
  for (const line of svg.querySelectorAll('g[fill="none"], line[data-key]')) {
    const model = /--model-(\d)/.exec(line.getAttribute('stroke') ?? '')?.[1]
    if (model)
      setAll(line, { 'stroke-dasharray': DASHES[Number(model) - 1], 'stroke-linecap': 'butt' })
  }
}

function forPrint(figure: Figure): Figure {
  const { print = {} } = figure
  const axis = { labelAnchor: 'center', labelArrow: 'none' } as const
  return {
    ...figure,
    legend: print.legend ?? figure.legend,
    options(Plot) {
      const options = { ...figure.options(Plot), ...print.options?.(Plot) }
      return {
        marginTop: 12,
        marginLeft: 56,
        ...options,
        x: { ...options.x, ...axis },
        y: { ...options.y, ...axis },
      }
    },
  }
}

export function printed(kit: Kit, figure: Figure, details: Plotted['details'] = []): Element {
  const svg = draw(kit, forPrint(figure), 40)
  for (const [model, { flagged }] of details.entries()) mark(svg, figure, model, flagged)
  svg.querySelector('style')?.remove()
  if (figure.model === undefined) dashModels(svg)

  const [left, top, across, down] = String(svg.getAttribute('viewBox')).split(' ').map(Number)
  const [x, y] = [left - PADDING, top - TITLE_HEIGHT - PADDING]
  const [width, height] = [across + 2 * PADDING, down + TITLE_HEIGHT + 2 * PADDING]
  setAll(svg, {
    width,
    height,
    viewBox: `${x} ${y} ${width} ${height}`,
    'font-family': 'Helvetica, Arial, sans-serif',
  })
  const heading = { x: left, y: top - 11, 'text-anchor': 'start', 'font-size': 15 }
  svg.prepend(
    create(kit, 'title', {}, figure.title),
    create(kit, 'rect', { x, y, width, height, fill: 'white' }),
    create(kit, 'text', { ...heading, 'font-weight': 'bold' }, figure.title),
  )
  for (const element of [svg, ...svg.querySelectorAll('*')]) {
    for (const name of ['fill', 'stroke']) {
      const colour = element.getAttribute(name)
      if (colour) element.setAttribute(name, plainColour(colour))
    }
  }
  return svg
}
