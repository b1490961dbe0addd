// The plots of counts and rates: histograms, calibration and the multiclass matrix.

import type { RectYOptions, ScaleOptions } from '@observablehq/plot'
import type { Multiclass } from '../../estimate/report.js'
import { printable, shortened } from '../../text.js'
import { amount, quantity } from '../format.js'
import { shortNames } from '../names.js'
import { plottedModels } from './curves.js'
import { colourOf, type Figure, MUTED, type Plotter, scoreAxis } from './figure.js'
import type { Plotted } from './plotted.js'

/** More error bars than this would only blot the plot. */
const MAX_BARS = 50
const MAX_CLASSES = 30
/** Past this many classes a cell is too small for its number. */
const MAX_NUMBERED_CLASSES = 8

function sharesOf(weights: number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total || 0)
}

function logAxis(edges: number[]): ScaleOptions {
  const [low, high] = [edges[0], edges[edges.length - 1]].map((edge) =>
    Math.round(Math.log10(edge)),
  )
  return {
    label: 'Score, log axis',
    type: 'log',
    ticks: Array.from({ length: high - low + 1 }, (_, step) => Number(`1e${low + step}`)),
    tickFormat: (score: number) => quantity(score),
  }
}

export function histogramFigures(plotted: Plotted): Figure[] {
  return plottedModels(plotted).flatMap(({ distribution: even, name, colour }, model) => {
    if (!even) return []
    const isLog = !!even.onLogAxis
    const distribution = even.onLogAxis ?? even
    const { edges } = distribution
    const sides = [
      {
        name: 'negatives',
        colour: MUTED,
        shares: sharesOf(distribution.negative.histogram),
      },
      {
        name: 'positives',
        colour,
        shares: sharesOf(distribution.positive.histogram),
      },
    ]
    const bars = (Plot: Plotter, shares: number[], paint: RectYOptions) =>
      Plot.rectY(shares, {
        x1: (_, bin) => edges[bin],
        x2: (_, bin) => edges[bin + 1],
        y1: 0,
        y2: (share) => share,
        ...paint,
      })
    return {
      id: `scores-${model + 1}`,
      title: `Scores of ${shortened(name)}`,
      caption: `Each class is scaled to its own size, so that a rare one shows.${isLog ? ' The first bar also holds all lower scores.' : ''}`,
      legend: sides,
      model,
      place: ({ threshold }) => [threshold],
      options: (Plot) => ({
        x: {
          label: 'Score',
          ...scoreAxis([edges[0], edges[edges.length - 1]]),
          ...(isLog && logAxis(edges)),
        },
        y: { label: 'Share of the class', tickFormat: '~%', ticks: 5, grid: true, nice: true },
        marks: sides.map(({ shares, colour: fill }) =>
          bars(Plot, shares, { fill, fillOpacity: 0.6, insetRight: 0.5 }),
        ),
      }),
      // Two fills would be one grey.
      print: {
        legend: [
          { ...sides[0], bar: 'filled' },
          { ...sides[1], bar: 'open' },
        ],
        options: (Plot) => ({
          marks: [
            bars(Plot, sides[0].shares, { fill: MUTED, fillOpacity: 0.35 }),
            bars(Plot, sides[1].shares, { stroke: colour, strokeWidth: 1.5 }),
          ],
        }),
      },
    } satisfies Figure
  })
}

export function calibrationFigure(plotted: Plotted): Figure | undefined {
  const models = plottedModels(plotted).flatMap(({ calibration, ...model }) =>
    calibration
      ? {
          ...model,
          places: calibration.reliability.map((bin) => [bin.meanProbability, bin.observedRate]),
          bars: calibration.reliability.flatMap(({ meanProbability: x, interval }) =>
            interval &&
            Number.isFinite(interval.lower) &&
            calibration.reliability.length <= MAX_BARS
              ? { x, ...interval }
              : [],
          ),
        }
      : [],
  )
  if (models.length === 0) return undefined
  const tops = models.flatMap(({ bars }) => bars.map(({ upper }) => upper))
  const most =
    Math.min(1, 1.1 * Math.max(...tops, ...models.flatMap(({ places }) => places.flat()))) || 1
  const axis = (label: string) => ({ label, domain: [0, most], ticks: 5, grid: true })
  return {
    id: 'calibration',
    title: 'Calibration',
    caption: `On the dashed line, a score can be read as a probability${plotted.report.oddsFactor ? ', once it is shifted back to the true prior' : ''}.${tops.length > 0 ? ' Bars are intervals of the observed rate.' : ''}`,
    legend: [...models, { name: 'calibrated', colour: MUTED, dashed: true }],
    options: (Plot) => ({
      x: axis('Mean probability'),
      y: axis('Observed rate'),
      marks: [
        Plot.line(
          [0, most].map((rate) => [rate, rate]),
          { stroke: MUTED, strokeDasharray: '4 3', strokeWidth: 1.25 },
        ),
        models.map(({ bars, colour }) =>
          Plot.ruleX(bars, { x: 'x', y1: 'lower', y2: 'upper', stroke: colour }),
        ),
        models.map(({ places, colour }) =>
          Plot.line(places, {
            stroke: colour,
            strokeWidth: 2,
            marker: places.length <= 30 && 'dot',
          }),
        ),
      ],
    }),
  }
}

export function matrixFigure({ confusion, perClass }: Multiclass): Figure {
  const shown = [...perClass.keys()]
    .sort((left, right) => perClass[right].support - perClass[left].support)
    .slice(0, MAX_CLASSES)
    .sort((left, right) => left - right)
  const cells = shown.flatMap((actual) =>
    shown.map((predicted) => ({
      actual,
      predicted,
      weight: confusion[actual][predicted],
      share: confusion[actual][predicted] / perClass[actual].support || 0,
    })),
  )
  const names = shortNames(
    shown.map((index) => printable(perClass[index].class)),
    12,
  )
  const name = (index: number) => names[shown.indexOf(index)]
  const isCrowded = shown.length * Math.max(...shown.map((index) => name(index).length)) > 40
  const axis = (label: string) => ({
    label,
    type: 'band' as const,
    domain: shown,
    tickFormat: name,
    tickSize: 0,
    padding: 0.04,
  })
  return {
    id: 'confusion',
    title: 'Confusion matrix',
    caption: `Shaded by the share of each actual class.${shown.length < perClass.length ? ` These are the ${MAX_CLASSES} largest.` : ''}`,
    legend: [],
    options: (Plot) => ({
      height: 420,
      marginTop: 4,
      marginLeft: 28 + 7 * Math.max(...shown.map((index) => name(index).length)),
      marginBottom: isCrowded ? 90 : 40,
      x: { ...axis('Predicted'), tickRotate: isCrowded ? -45 : 0 },
      y: axis('Actual'),
      opacity: { type: 'identity' },
      marks: [
        Plot.cell(cells, {
          x: 'predicted',
          y: 'actual',
          fill: colourOf(0),
          fillOpacity: ({ share }) => 0.04 + 0.56 * share,
          r: 3,
        }),
        shown.length <= MAX_NUMBERED_CLASSES
          ? Plot.text(cells, { x: 'predicted', y: 'actual', text: ({ weight }) => amount(weight) })
          : null,
      ],
    }),
  }
}
