// The grid of plots, on which a threshold can be dragged.

import type { Vertex } from '../../metrics/vertex.js'
import { figureCard } from '../../report/html/elements.js'
import { type Drawn, draw, type Figure, mark, pointOn } from '../../report/plots/figure.js'
import { figuresOf } from '../../report/plots/index.js'
import type { AnyFindings } from '../../report/report.js'
import { byId, kit, make } from './dom.js'
import { download, svgFile } from './downloads.js'

export interface Dragging {
  /** The model that a drag moves, and the points that it can stop at. */
  target(figure: Figure): { model: number; stops: readonly Vertex[] }
  moveTo(model: number, vertex: Vertex): void
}

export class Plots {
  private shown: { figure: Figure; svg: Drawn }[] = []
  private vertices: (Vertex | undefined)[] = []
  private readonly logAxis = make('input', { type: 'checkbox', id: 'log-axis' })

  constructor(private readonly dragging?: Dragging) {}

  show(findings: AnyFindings): void {
    this.logAxis.onchange = () => {
      this.show(findings)
      this.logAxis.focus()
    }
    this.shown = figuresOf(findings, [this.logAxis.checked ? 'log' : 'linear']).map((figure) => ({
      figure,
      svg: draw(kit, figure),
    }))
    byId('plots').replaceChildren(...this.shown.map(({ figure, svg }) => this.cardOf(figure, svg)))
    this.mark(this.vertices)
  }

  /** One vertex for each model. */
  mark(vertices: (Vertex | undefined)[]): void {
    this.vertices = vertices
    for (const { figure, svg } of this.shown) {
      for (const [model, vertex] of vertices.entries()) mark(svg, figure, model, vertex)
    }
  }

  private cardOf(figure: Figure, svg: Drawn): HTMLElement {
    const save = make(
      'button',
      { type: 'button', class: 'quiet', 'aria-label': `Download ${figure.title} as SVG` },
      'SVG',
    )
    save.onclick = () => download(`${figure.id}.svg`, svgFile(svg))
    if (figure.place && this.dragging) makeDraggable(svg, figure, this.dragging)
    const tools = figure.id.startsWith('roc')
      ? [make('label', { class: 'note' }, this.logAxis, ' Log axis'), save]
      : [save]
    return figureCard(make, figure, svg, tools)
  }
}

function makeDraggable(svg: Drawn, figure: Figure, { target, moveTo }: Dragging): void {
  svg.classList.add('draggable')
  svg.onpointerdown = (press) => {
    const { model, stops } = target(figure)
    const places = stops.map((vertex) => pointOn(svg, figure, vertex))
    const follow = ({ clientX, clientY }: PointerEvent) => {
      const pointer = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse())
      const distances = places.map((place) =>
        place ? Math.hypot(place[0] - pointer.x, (place[1] ?? pointer.y) - pointer.y) : Infinity,
      )
      moveTo(model, stops[distances.indexOf(Math.min(...distances))])
    }
    svg.setPointerCapture(press.pointerId)
    svg.onpointermove = (move) => svg.hasPointerCapture(move.pointerId) && follow(move)
    follow(press)
  }
}
