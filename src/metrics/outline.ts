// A few hundred true points of the sweep, enough to draw any curve, whatever the number of rows.
// A grid is laid over each rate, and the two points on either side of each grid line are kept.
// The lines crowd together near zero, where models of rare events are used.

import { type Fold, lastPointWhere, type Totals } from './fold.js'
import { type Vertex, vertexWithBelow } from './vertex.js'

const EVEN_LINES = 100
const LINES_PER_DECADE = 12
const DECADES = 7

/** The grid's lines, as ascending rates. */
const LINES = Float64Array.of(
  ...Array.from({ length: EVEN_LINES }, (_, line) => (line + 1) / EVEN_LINES),
  ...Array.from(
    { length: DECADES * LINES_PER_DECADE },
    (_, line) => 10 ** (line / LINES_PER_DECADE - DECADES),
  ),
).sort()

/** The weight at which a class of this `total` crosses its first line beyond `flagged`. */
function nextLine(flagged: number, total: number): number {
  let low = 0
  let high = LINES.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (LINES[middle] * total > flagged) high = middle
    else low = middle + 1
  }
  return low < LINES.length ? LINES[low] * total : Infinity
}

/** Sets `below` on the last vertex. That is its block's last point, so `score` is the next down. */
function endAbove(vertices: Vertex[], score: number | undefined): Vertex[] {
  const last = vertices.at(-1)
  if (last) last.below = score
  return vertices
}

export function outlineFold({ positive, negative }: Totals): Fold<Vertex[], Vertex[]> {
  const sameCell = (upper?: Vertex, lower?: Vertex) =>
    upper &&
    lower &&
    lower.tp < nextLine(upper.tp, positive) &&
    lower.fp < nextLine(upper.fp, negative)
  return {
    of(points) {
      const { tp, fp } = points
      const vertices: Vertex[] = []
      for (let first = 1; first <= points.size; ) {
        const tpEnd = nextLine(tp[first], positive)
        const fpEnd = nextLine(fp[first], negative)
        const last = lastPointWhere(points, (point) => tp[point] < tpEnd && fp[point] < fpEnd)
        vertices.push(vertexWithBelow(points, first))
        if (last > first) vertices.push(vertexWithBelow(points, last))
        first = last + 1
      }
      return vertices
    },
    join(upper, lower) {
      endAbove(upper, lower[0]?.threshold)
      // A grid cell that spans two blocks keeps only its two ends, as it would within one block.
      if (sameCell(upper.at(-1), lower[0])) {
        if (sameCell(upper.at(-2), lower[0])) upper.pop()
        if (sameCell(lower[0], lower[1])) lower.shift()
      }
      upper.push(...lower)
      return upper
    },
    finish: (vertices) => endAbove(vertices, -Infinity),
  }
}
