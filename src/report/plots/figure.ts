// A figure describes a plot once, for the page, the HTML report and SVG downloads alike.

import type * as PlotLibrary from '@observablehq/plot'
import { LEAST_SPAN } from '../../metrics/distribution.js'
import { isAbove } from '../../metrics/rounding.js'
import type { Vertex } from '../../metrics/vertex.js'
import { shortened } from '../../text.js'
import { amount, score } from '../format.js'

export type Plotter = typeof PlotLibrary
export type Drawn = SVGSVGElement & PlotLibrary.Plot

/** Passed in, because Node loads both only when a report is asked for. */
export interface Kit {
  Plot: Plotter
  document: Document
}

interface Key {
  name: string
  colour: string
  /** Follows the name, and is never shortened. */
  note?: string
  dashed?: boolean
  thin?: boolean
  /** Stands in place of the line. */
  symbol?: PlotLibrary.SymbolName
  /** The same, for bars. */
  bar?: 'filled' | 'open'
  /** The same, for a heat map's cell of this opacity. */
  opacity?: number
}

export interface Figure {
  /** Fit for a file's name. */
  id: string
  title: string
  caption: string
  legend: Key[]
  options(Plot: Plotter): PlotLibrary.PlotOptions
  /** Where a point of the sweep lies in this plot. Without a y, it is a vertical line. */
  place?(vertex: Vertex): [x: number, y?: number]
  /** The one model that it shows, unless it overlays them all. */
  model?: number
  /** The models that have colours, in the order of those. */
  models?: number[]
  /** Says which models are shown, where some are not. The caption ends with it. */
  scope?: string
  /** What differs in a file of its own. */
  print?: Partial<Pick<Figure, 'legend' | 'options'>>
}

export const WIDTH = 440
const HEIGHT = 290
const LEGEND_LINE = 18
const CHARACTER_WIDTH = 6.8
const SVG = 'http://www.w3.org/2000/svg'

/** The style sheet has this many colours, most from Okabe and Ito's set for colour-blind readers. */
export const MAX_PLOTTED_MODELS = 8
/** The longest name in a legend. */
export const KEY_WIDTH = 24
export const MUTED = 'var(--muted)'

export function colourOf(model: number): string {
  return `var(--model-${model + 1})`
}

export function setAll(element: Element, attributes: Record<string, string | number>): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  return element
}

export function create(
  { document }: Kit,
  tag: string,
  attributes: Record<string, string | number>,
  text?: string,
): Element {
  const element = setAll(document.createElementNS(SVG, tag), attributes)
  if (text !== undefined) element.textContent = text
  return element
}

function sampleOf(kit: Kit, key: Key, x: number, y: number, width: number): Element {
  const { colour, dashed, thin, symbol, bar, opacity } = key
  if (opacity !== undefined) {
    const paint = { fill: colour, 'fill-opacity': opacity, stroke: 'var(--line)' }
    return create(kit, 'rect', { x: x + width - 16, y: y - 7, width: 16, height: 14, ...paint })
  }
  if (symbol === 'circle')
    return create(kit, 'circle', { cx: x + width - 6, cy: y, r: 4, fill: colour })
  if (symbol) {
    const { Plot, document } = kit
    const dot = Plot.dot([[0, 0]], { symbol, r: 4 }).plot({ document, axis: null })
    const d = String(dot.querySelector('path')?.getAttribute('d'))
    return create(kit, 'path', { d, fill: colour, transform: `translate(${x + width - 6} ${y})` })
  }
  if (bar) {
    const paint: Record<string, string | number> =
      bar === 'open'
        ? { fill: 'none', stroke: colour, 'stroke-width': 1.5 }
        : { fill: colour, 'fill-opacity': 0.35 }
    return create(kit, 'rect', { x, y: y - 5, width, height: 10, ...paint })
  }
  return create(kit, 'line', {
    x1: x,
    x2: x + width,
    y1: y,
    y2: y,
    stroke: colour,
    'stroke-width': thin ? 1 : dashed ? 1.5 : 2.5,
    'stroke-dasharray': dashed ? '4 3' : 'none',
    'data-key': '',
  })
}

/** Part of the SVG, so that a downloaded plot explains itself. Returns its height. */
function drawLegend(kit: Kit, { legend }: Figure, group: Element, sample: number): number {
  let [x, y] = [0, 9]
  for (const key of legend) {
    const label = key.note
      ? `${shortened(key.name, KEY_WIDTH)}: ${key.note}`
      : shortened(key.name, KEY_WIDTH)
    const width = sample + 20 + CHARACTER_WIDTH * label.length
    if (x > 0 && x + width > WIDTH) [x, y] = [0, y + LEGEND_LINE]
    const place = { x: x + sample + 6, y, dy: '0.35em', 'text-anchor': 'start' }
    group.append(sampleOf(kit, key, x, y, sample), create(kit, 'text', place, label))
    x += width
  }
  return legend.length > 0 ? y + 14 : 0
}

/** An axis from `low` to `high`. One that is too short for round ticks shows only its ends. */
export function scoreAxis([low, high]: number[]): PlotLibrary.ScaleOptions {
  const domain = [low, high]
  return high - low > LEAST_SPAN
    ? { domain, ticks: 5 }
    : { domain, ticks: domain, tickFormat: String }
}

/** `sample` is the length of a line in the legend. */
export function draw(kit: Kit, figure: Figure, sample = 16): Drawn {
  const legend = kit.document.createElementNS(SVG, 'g')
  const legendHeight = drawLegend(kit, figure, legend, sample)
  const { height = HEIGHT, ...options } = figure.options(kit.Plot)
  const svg = kit.Plot.plot({
    document: kit.document,
    className: 'plot',
    width: WIDTH,
    height,
    marginTop: 28,
    marginLeft: 46,
    marginRight: 16,
    marginBottom: 40,
    ...options,
  }) as Drawn
  // Plot names each group of marks, which a screen reader would only find noisy.
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label')
  // Plot numbers its markers and clips from the start of the process, which would make equal reports differ.
  for (const [at, element] of [...svg.querySelectorAll('[id]')].entries()) {
    const [old, id] = [`url(#${element.id})`, `${figure.id}-part-${at}`]
    for (const name of ['marker-start', 'marker-mid', 'marker-end', 'clip-path'])
      for (const user of svg.querySelectorAll(`[${name}="${old}"]`))
        user.setAttribute(name, `url(#${id})`)
    element.setAttribute('id', id)
  }
  // A tenth of a pixel is fine enough, and paths are most of a report's size.
  for (const path of svg.querySelectorAll('path[d]'))
    path.setAttribute('d', String(path.getAttribute('d')).replace(/(\.\d)\d+/g, '$1'))
  setAll(svg, { role: 'img', 'aria-label': `${figure.title}. ${figure.caption}`, 'font-size': 12 })
  // The legend goes above Plot's own drawing, which starts at 0.
  setAll(svg, {
    height: height + legendHeight,
    viewBox: `0 ${-legendHeight} ${WIDTH} ${height + legendHeight}`,
  })
  svg.append(setAll(legend, { transform: `translate(0 ${-legendHeight})` }))
  return svg
}

/** Where a vertex lies in the SVG's own units, kept inside the frame. */
export function pointOn(
  svg: Drawn,
  figure: Figure,
  vertex: Vertex,
): [x: number, y?: number] | undefined {
  const place = figure.place?.(vertex)
  if (!place || place.some((value) => Number.isNaN(value))) return undefined
  const onAxis = (axis: 'x' | 'y', value: number) => {
    const scale = svg.scale(axis) as PlotLibrary.Scale
    const [low, high] = scale.domain as number[]
    return scale.apply(Math.min(high, Math.max(low, value))) as number
  }
  return place[1] === undefined
    ? [onAxis('x', place[0])]
    : [onAxis('x', place[0]), onAxis('y', place[1])]
}

const LABEL_LINE = 15

/** An arrow at the frame's edge with the true value, or undefined for a place within the frame. */
function offScaleMark(
  svg: Drawn,
  place: [number, number?],
  [x, y]: number[],
  colour: string,
): Element | undefined {
  const [across, up] = (['x', 'y'] as const).map((axis, at) => {
    const [low, high] = (svg.scale(axis) as PlotLibrary.Scale).domain as number[]
    const value = place[at] ?? low
    // Weighted sums may pass a rate of 1 by a rounding error.
    return isAbove(value, high) ? 1 : value < low ? -1 : 0
  })
  if (!across && !up) return undefined
  const make = (tag: string, attributes: Record<string, string | number>) =>
    setAll(svg.ownerDocument.createElementNS(SVG, tag), attributes)
  const rows = [...svg.querySelectorAll('[data-row]')].map((each) => each.getAttribute('data-row'))
  let row = 0
  while (rows.includes(String(row))) row++
  const isLeft = x < WIDTH / 2
  const label = make('text', {
    x: x + (isLeft ? 11 : -11),
    y: y + (y < HEIGHT / 2 ? 1 : -1) * (10 + LABEL_LINE * row),
    dy: '0.35em',
    'text-anchor': isLeft ? 'start' : 'end',
    fill: colour,
    stroke: 'var(--card)',
    'stroke-width': 3,
    'paint-order': 'stroke',
  })
  label.textContent = `off the scale: ${up ? amount(Number(place[1])) : score(place[0])}`
  const transform = `translate(${x} ${y}) rotate(${up ? 90 - 90 * up : 90 * across})`
  const group = make('g', { 'data-row': row })
  group.append(make('path', { d: 'M0 -8L7 5H-7Z', transform, fill: colour }), label)
  return group
}

/** Shows, or moves, a model's threshold. */
export function mark(svg: Drawn, figure: Figure, model: number, vertex: Vertex | undefined): void {
  svg.querySelector(`[data-marks="${model}"]`)?.remove()
  const slot = figure.models?.indexOf(model) ?? model
  const isShown = (figure.model ?? model) === model && slot >= 0
  const place = isShown && vertex && figure.place?.(vertex)
  const point = place && place[0] !== Infinity && pointOn(svg, figure, vertex)
  if (!point) return
  const [x, y] = point
  const [y1, y2] = (svg.scale('y') as PlotLibrary.Scale).range as number[]
  const marker =
    offScaleMark(svg, place, [x, y ?? y2], colourOf(slot)) ??
    (y === undefined
      ? setAll(svg.ownerDocument.createElementNS(SVG, 'line'), {
          x1: x,
          x2: x,
          y1,
          y2,
          stroke: 'currentColor',
          'stroke-width': 1.5,
        })
      : setAll(svg.ownerDocument.createElementNS(SVG, 'circle'), {
          cx: x,
          cy: y,
          r: 5.5,
          fill: colourOf(slot),
          stroke: 'var(--card)',
          'stroke-width': 2,
        }))
  svg.append(setAll(marker, { 'data-marks': model }))
}
