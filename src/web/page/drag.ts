// Dragging a threshold on a plot. A mouse may start anywhere, and a finger only on a dot, so that
// any other touch scrolls. A press alone moves nothing.

import type { Vertex } from '../../metrics/vertex.js'
import { type Drawn, type Figure, pointOn } from '../../report/plots/figure.js'
import type { Tuner } from './tuner.js'

/** In pixels: how near a dot a press must be to take it, and how far it must go to be a drag. */
const REACH = { mouse: 10, touch: 22 }
const LEAST_MOVE = { mouse: 3, touch: 8 }

export interface Dragging {
  tuner: Tuner
  vertices(): (Vertex | undefined)[]
  setDragging(isDragging: boolean): void
}

export function makeDraggable(svg: Drawn, figure: Figure, dragging: Dragging): void {
  const { tuner, setDragging } = dragging
  const isPlotted = (model: number) => figure.models?.includes(model) ?? true

  /** In pixels. Without a y, a place is a vertical line. */
  function distance(
    place: ReturnType<typeof pointOn>,
    { clientX, clientY }: PointerEvent,
    matrix: DOMMatrix,
  ) {
    if (!place) return Infinity
    const { x, y } = new DOMPoint(place[0], place[1]).matrixTransform(matrix)
    return Math.hypot(x - clientX, place[1] === undefined ? 0 : y - clientY)
  }

  /** The model of the nearest dot in reach. Of dots that coincide, the selected model's. */
  function dotAt(press: PointerEvent, reach: number): number | undefined {
    const distances = dragging.vertices().map((vertex, model) => {
      const place = vertex && isPlotted(model) ? pointOn(svg, figure, vertex) : undefined
      return place?.[1] === undefined
        ? Infinity
        : distance(place, press, svg.getScreenCTM() as DOMMatrix)
    })
    const least = Math.min(...distances)
    if (least > reach) return undefined
    return distances[tuner.model] <= least + 1 ? tuner.model : distances.indexOf(least)
  }

  let isHeld = false
  svg.classList.add('draggable')
  svg.addEventListener('touchstart', (touch) => isHeld && touch.preventDefault(), {
    passive: false,
  })
  svg.onpointerdown = (press) => {
    if (!press.isPrimary || press.button !== 0 || press.ctrlKey || !tuner.canMove) return
    const kind = press.pointerType === 'mouse' ? 'mouse' : 'touch'
    const selected = figure.model ?? tuner.model
    const model = dotAt(press, REACH[kind]) ?? (kind === 'mouse' ? selected : undefined)
    if (model === undefined || !isPlotted(model)) return
    const stops = tuner.stopsOf(model)
    const places = stops.map((vertex) => pointOn(svg, figure, vertex))
    let hasMoved = false
    isHeld = true
    svg.setPointerCapture(press.pointerId)
    setDragging(true)
    svg.onpointermove = (move) => {
      hasMoved ||=
        Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) >= LEAST_MOVE[kind]
      if (!hasMoved || move.pointerId !== press.pointerId) return
      const matrix = svg.getScreenCTM() as DOMMatrix
      const distances = places.map((place) => distance(place, move, matrix))
      const stop = stops[distances.indexOf(Math.min(...distances))]
      if (stop) tuner.moveTo(model, stop)
    }
    svg.onpointerup = svg.onpointercancel = ({ pointerId }) => {
      if (pointerId !== press.pointerId) return
      svg.onpointermove = svg.onpointerup = svg.onpointercancel = null
      isHeld = false
      setDragging(false)
    }
  }
}
