// A few hundred true points of the sweep, enough to draw any curve, whatever the number of rows.
// A grid is laid over each rate, and the two points on either side of each grid line are kept.
// The lines crowd together near zero, where models of rare events are used.

import { type Fold, lastPointWhere, type Totals } from './fold.js'
import { type Vertex, vertexOf } from './vertex.js'

const EVEN_LINES = 100
const LINES_PER_DECADE = 12
const DECADES = 7

function gridCell(rate: number): number {
  const decades = Math.max(0, DECADES + Math.log10(rate || 0))
  return Math.floor((rate || 0) * EVEN_LINES) + Math.ceil(decades * LINES_PER_DECADE)
}

export function outlineFold({ positive, negative }: Totals): Fold<Vertex[], Vertex[]> {
  const cellOf = (tp: number, fp: number) => gridCell(tp / positive) + gridCell(fp / negative)
  const sameCell = (left?: Vertex, right?: Vertex) =>
    left && right && cellOf(left.tp, left.fp) === cellOf(right.tp, right.fp)
  return {
    of(points) {
      const cellAt = (point: number) => cellOf(points.tp[point], points.fp[point])
      const vertices: Vertex[] = []
      for (let first = 1; first <= points.size; ) {
        const cell = cellAt(first)
        const last = lastPointWhere(points, (point) => cellAt(point) <= cell)
        vertices.push(vertexOf(points, first))
        if (last > first) vertices.push(vertexOf(points, last))
        first = last + 1
      }
      return vertices
    },
    join(upper, lower) {
      // A cell that runs over the seam keeps only its two ends, so seams leave no trace.
      if (sameCell(upper.at(-1), lower[0])) {
        if (sameCell(upper.at(-2), lower[0])) upper.pop()
        if (sameCell(lower[0], lower[1])) lower.shift()
      }
      upper.push(...lower)
      return upper
    },
    finish: (vertices) => vertices,
  }
}
