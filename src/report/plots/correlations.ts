// The features' correlations, as the lower triangle of a heat map.

import type { FeatureReport } from '../../analyses/features/report.js'
import { grouped, printable } from '../../text.js'
import { shortNames, widthOf } from '../names.js'
import { colourOf, type Figure, WIDTH } from './figure.js'

const MAX_COLUMNS = 30
const NAME_WIDTH = 16
const MAX_CELL = 48
/** A smaller cell has no room for its number. */
const MIN_NUMBERED_CELL = 24
/** From here on, a cell with no number shows a minus, since in grey both colours look alike. */
const CLEARLY_NEGATIVE = -0.2

const paintOf = (r: number) => ({
  colour: colourOf(r < 0 ? 0 : 1),
  opacity: Number((0.72 * Math.abs(r)).toFixed(2)),
})

/** Such as "−.25", which is short enough for a cell. */
const cellText = (r: number) =>
  r
    .toFixed(2)
    .replace(/^-(?=0\.00)/, '')
    .replace('0.', '.')
    .replace('1.00', '1.0')
    .replace('-', '−')

export function correlationFigures({ features, correlations }: Partial<FeatureReport>): Figure[] {
  if (!features || !correlations?.length) return []
  const paired = [...new Set(correlations.flatMap(({ a, b }) => [a, b]))]
  const strongest = new Set(paired.slice(0, MAX_COLUMNS))
  const columns = features.map(({ column }) => column).filter((column) => strongest.has(column))
  const cells = correlations
    .filter(({ a, b }) => strongest.has(a) && strongest.has(b))
    .map(({ a, b, r }) => {
      const places = [columns.indexOf(a), columns.indexOf(b)]
      return { x: Math.min(...places), y: Math.max(...places), r, ...paintOf(r) }
    })
  const names = shortNames(columns.map(printable), NAME_WIDTH)
  const side = columns.length - 1
  const fontSize = side > 20 ? 8 : side > 8 ? 10 : 12
  const margin = Math.ceil(10 + 0.64 * fontSize * Math.max(...names.map(widthOf)))
  const cell = Math.min(MAX_CELL, Math.floor((WIDTH - margin - 4) / side))
  const spare = (WIDTH - margin - side * cell) / 2
  const isNumbered = cell >= MIN_NUMBERED_CELL
  const numeric = features.filter(({ kind }) => kind === 'numeric').length
  const places = [...columns.keys()]
  const ticks = { tickFormat: (place: number) => names[place], tickSize: 0, label: null, fontSize }
  const band = { type: 'band', padding: 0.06, round: false, label: null } as const
  const caption = [
    "Pearson's r, over the rows that have both columns.",
    paired.length > MAX_COLUMNS &&
      `Of ${grouped(numeric)} numeric columns, these ${MAX_COLUMNS} are in the strongest pairs.`,
    cells.length < (side * columns.length) / 2 &&
      'A pair with no cell has an undefined r, or one too weak to be listed.',
  ]
  return [
    {
      id: 'correlations',
      title: 'Correlations',
      caption: caption.filter(Boolean).join(' '),
      legend: [-1, -0.5, 0, 0.5, 1].map((r) => ({
        name: String(r).replace('-', '−'),
        ...paintOf(r),
      })),
      options: (Plot) => ({
        height: 6 + side * cell + margin,
        marginTop: 6,
        marginLeft: margin + spare,
        marginRight: spare,
        marginBottom: margin,
        x: { ...band, domain: places.slice(0, -1) },
        y: { ...band, domain: places.slice(1) },
        color: { type: 'identity' },
        opacity: { type: 'identity' },
        marks: [
          Plot.axisX({ ...ticks, tickRotate: -55 }),
          Plot.axisY(ticks),
          Plot.cell(cells, {
            x: 'x',
            y: 'y',
            fill: 'colour',
            fillOpacity: 'opacity',
            stroke: 'var(--line)',
            strokeWidth: 0.75,
          }),
          Plot.text(isNumbered ? cells : cells.filter(({ r }) => r <= CLEARLY_NEGATIVE), {
            x: 'x',
            y: 'y',
            text: ({ r }) => (isNumbered ? cellText(r) : '−'),
            fontSize: Math.min(fontSize, isNumbered ? 0.36 * cell : cell),
          }),
        ],
      }),
    },
  ]
}
