// The grid of plots, with each model's threshold marked.

import type { Vertex } from '../../metrics/vertex.js'
import { figureCard } from '../../report/html/elements.js'
import { type Drawn, draw, type Figure, mark } from '../../report/plots/figure.js'
import { modelFigures } from '../../report/plots/index.js'
import type { AnyFindings } from '../../report/report.js'
import { byId, kit, make } from './dom.js'
import { svgButton } from './downloads.js'
import { type Dragging, makeDraggable } from './drag.js'
import { keepingControls } from './redraw.js'

export class Plots {
  private shown: { figure: Figure; svg: Drawn }[] = []
  private vertices: (Vertex | undefined)[] = []
  private readonly logAxis = make('input', { type: 'checkbox', id: 'log-axis' })

  constructor(private readonly dragging?: Dragging) {}

  show(findings: AnyFindings): void {
    this.logAxis.onchange = () => keepingControls(byId('plots'), () => this.show(findings))
    this.shown = modelFigures(findings, [this.logAxis.checked ? 'log' : 'linear']).map(
      (figure) => ({
        figure,
        svg: draw(kit, figure),
      }),
    )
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
    if (figure.place && this.dragging) makeDraggable(svg, figure, this.dragging)
    const tools = figure.id.startsWith('roc')
      ? [make('label', { class: 'note' }, this.logAxis, ' Log axis')]
      : []
    return figureCard(make, figure, svg, [...tools, svgButton(figure)])
  }
}
