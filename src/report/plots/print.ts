// A figure as an SVG file for a journal: titled, on white, legible in grey, and with no style sheet.

import { printable } from '../../text.js'
import { shortestThreshold } from '../format.js'
import style from '../html/style.css'
import { shortNames } from '../names.js'
import { create, draw, type Figure, KEY_WIDTH, type Kit, mark, setAll } from './figure.js'
import type { Plotted } from './plotted.js'

const TITLE_HEIGHT = 26
const NOTE_HEIGHT = 16
const PADDING = 10
/** One for each model. None is like the short, even dashes of a baseline. */
const DASHES = ['none', '9 4', '2 3', '10 3 2 3', '18 5', '8 3 2 3 2 3', '2 7', '14 3 6 3']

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

function thresholdText({ flagged, floatWidth, isReversed }: Plotted['details'][0]): string {
  if (!flagged) return 'no threshold'
  const isEmpty = flagged.tp + flagged.fp === 0 && !Number.isFinite(flagged.threshold)
  if (isEmpty) return 'flags nothing'
  return `threshold ${isReversed ? '<= ' : ''}${shortestThreshold(flagged, floatWidth)}`
}

/** What a plot needs under it to be understood away from its report. */
function notesOf(
  { place, model, models = [], scope }: Figure,
  details: Plotted['details'],
): string[] {
  const marked = place && details.length > 0 ? models : []
  const names = shortNames(
    marked.map((index) => details[index].score),
    KEY_WIDTH,
  )
  const notes = marked.flatMap((index, at) => {
    if ((model ?? index) !== index) return []
    const { rocAuc } = details[index]
    const auc = Number.isFinite(rocAuc) ? rocAuc.toFixed(3) : 'undefined'
    return `${printable(names[at])}: AUC ${auc}, ${thresholdText(details[index])}`
  })
  return scope ? [...notes, scope] : notes
}

export function printed(kit: Kit, figure: Figure, details: Plotted['details'] = []): Element {
  const svg = draw(kit, forPrint(figure), 40)
  for (const [model, { flagged }] of details.entries()) mark(svg, figure, model, flagged)
  svg.querySelector('style')?.remove()
  if (figure.model === undefined) dashModels(svg)

  const [left, top, across, down] = String(svg.getAttribute('viewBox')).split(' ').map(Number)
  const [x, y] = [left - PADDING, top - TITLE_HEIGHT - PADDING]
  const notes = notesOf(figure, details)
  const width = across + 2 * PADDING
  const height = down + TITLE_HEIGHT + NOTE_HEIGHT * notes.length + 2 * PADDING
  for (const [line, note] of notes.entries()) {
    const at = { x: left, y: top + down + NOTE_HEIGHT * (line + 1), 'text-anchor': 'start' }
    svg.append(create(kit, 'text', at, note))
  }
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
