// Small plots in braille, where each character is a grid of two by four dots.

import type { Style } from './layout.js'

const COLUMNS = 28
const LINES = 9
const BRAILLE = 0x2800
/** The bit of each dot, by its row and then its column. */
const DOT_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
]

/** A point of the unit square. */
export type Place = readonly [x: number, y: number]

export interface TextPlot {
  title: string
  xLabel: string
  curve: readonly Place[]
  /** Drawn dotted. */
  chance: readonly Place[]
}

/** Marks every `stride`th dot of a straight line. */
function drawLine(cells: Uint8Array, from: Place, to: Place, stride: number): void {
  const across = to[0] - from[0]
  const down = to[1] - from[1]
  const steps = Math.max(1, Math.ceil(Math.max(Math.abs(across), Math.abs(down))))
  for (let step = 0; step <= steps; step += stride) {
    const x = Math.round(from[0] + (across * step) / steps)
    const y = Math.round(from[1] + (down * step) / steps)
    cells[(y >> 2) * COLUMNS + (x >> 1)] |= DOT_BITS[y & 3][x & 1]
  }
}

function onSameDot(one: Place, other: Place): boolean {
  return Math.round(one[0]) === Math.round(other[0]) && Math.round(one[1]) === Math.round(other[1])
}

function draw(path: readonly Place[], stride: number): Uint8Array {
  const cells = new Uint8Array(COLUMNS * LINES)
  const dots = path.map(
    (place): Place => [place[0] * (2 * COLUMNS - 1), (1 - place[1]) * (4 * LINES - 1)],
  )
  for (let index = 1; index < dots.length; index++) {
    // Most steps of a curve add nothing at this size.
    if (index > 1 && onSameDot(dots[index - 1], dots[index])) continue
    drawLine(cells, dots[index - 1], dots[index], stride)
  }
  return cells
}

/** Lines of equal width, so that plots can stand side by side. */
export function plotLines({ title, xLabel, curve, chance }: TextPlot, style: Style): string[] {
  const solid = draw(curve, 1)
  const dotted = draw(chance, 4)
  const characterAt = (cell: number) => {
    if (solid[cell]) return style.accent(String.fromCharCode(BRAILLE + solid[cell]))
    return dotted[cell] ? style.dim(String.fromCharCode(BRAILLE + dotted[cell])) : ' '
  }
  const body = Array.from({ length: LINES }, (_, line) => {
    const tick = { 0: '1 ┤', [LINES - 1]: '0 ┤' }[line] ?? '  │'
    const characters = Array.from({ length: COLUMNS }, (_, column) =>
      characterAt(line * COLUMNS + column),
    )
    return style.dim(tick) + characters.join('')
  })
  const centred = xLabel.padStart((COLUMNS - 2 + xLabel.length) >> 1).padEnd(COLUMNS - 2)
  return [
    `   ${title.padEnd(COLUMNS)}`,
    ...body,
    style.dim(`  └${'─'.repeat(COLUMNS)}`),
    style.dim(`   0${centred}1`),
  ]
}
