// The plots that overlay the models, each a line through a model's outline.

import type { PlotOptions } from '@observablehq/plot'
import type { ModelReport } from '../../analyses/report.js'
import { costFiguresOf, costOfNothing } from '../../metrics/costs.js'
import { FLAG_NOTHING, type Vertex } from '../../metrics/vertex.js'
import { confidence, quantity } from '../format.js'
import { colourOf, type Figure, MUTED, scoreAxis } from './figure.js'
import type { Plotted } from './plotted.js'

type Place = [x: number, y: number]

interface Overlay extends Pick<Figure, 'id' | 'title' | 'caption'>, Pick<PlotOptions, 'x' | 'y'> {
  place(vertex: Vertex): Place
  /** What the dashed line is, and its points. */
  baseline: [name: string, Place[]]
  /** A log axis has no place for 0, so a line runs along this edge there. */
  leftEdge?: number
  curve?: 'step-before' | 'step-after'
}

function unitAxis(label: string) {
  return { label, domain: [0, 1], ticks: 5, grid: true }
}

export function plottedModels({ details, report }: Plotted) {
  return details.map((model, index) => ({
    ...model,
    calibration: report.models[index].calibration ?? model.calibration,
    rocBand: model.rocBand ?? report.models[index].rocBand,
    name: model.score,
    colour: colourOf(index),
  }))
}

function overlay(
  plotted: Plotted,
  { x, y, baseline: [name, baseline], curve, leftEdge = -Infinity, ...figure }: Overlay,
): Figure {
  const models = plottedModels(plotted)
  const placesOf = (outline: Vertex[] = []) =>
    [FLAG_NOTHING, ...outline]
      .map(figure.place)
      .filter((place) => place.every(Number.isFinite))
      .map(([across, up]) => [Math.max(leftEdge, across), up])
  return {
    ...figure,
    legend: [...models, { name, colour: MUTED, dashed: true }],
    options: (Plot) => ({
      x,
      y,
      marks: [
        Plot.line(baseline, { stroke: MUTED, strokeDasharray: '4 3', strokeWidth: 1.25 }),
        models.map(({ outline, colour }) =>
          Plot.line(placesOf(outline), { stroke: colour, strokeWidth: 2, curve }),
        ),
      ],
    }),
  }
}

function aucText({ rocAuc, rocAucInterval: interval }: ModelReport): string {
  const text = `AUC ${rocAuc.toFixed(3)}`
  if (!interval || !Number.isFinite(interval.lower)) return text
  return `${text} (${confidence(interval.level)} CI ${interval.lower.toFixed(3)} to ${interval.upper.toFixed(3)})`
}

/** These margins leave a frame of 368 each way. */
const SQUARE = { height: 420, marginTop: 12, marginBottom: 40, marginLeft: 56, marginRight: 16 }

export function rocFigure(plotted: Plotted, axis: 'linear' | 'log'): Figure {
  const { positive, negative } = plotted.plan.totals
  const isLog = axis === 'log'
  // The axis starts a little below the rate of a single false alarm.
  const decades = Math.min(7, Math.ceil(Math.log10(plotted.report.negatives + 1)))
  const least = isLog ? 10 ** -decades : 0
  const rates = Array.from({ length: 41 }, (_, step) => (isLog ? least ** (step / 40) : step / 40))
  const powers = Array.from({ length: decades + 1 }, (_, power) => Number(`1e-${power}`))
  const models = plottedModels(plotted)
  const bands = models.flatMap(({ rocBand, colour }) => (rocBand ? { ...rocBand, colour } : []))
  const figure = overlay(plotted, {
    id: isLog ? 'roc-log' : 'roc',
    title: isLog ? 'ROC curve, log axis' : 'ROC curve',
    caption: `Positives caught against negatives flagged. Higher is better.${bands.length > 0 ? ' Pointwise intervals are shaded.' : ''}`,
    x: isLog
      ? {
          label: 'False positive rate',
          type: 'log',
          domain: [least, 1],
          ticks: powers,
          tickFormat: (rate: number) => (rate < 1e-3 ? rate.toExponential() : String(rate)),
          grid: true,
        }
      : unitAxis('False positive rate'),
    y: unitAxis('Recall'),
    place: ({ tp, fp }) => [fp / negative, tp / positive],
    leftEdge: least,
    baseline: ['chance', rates.map((rate) => [rate, rate])],
  })
  const options: Figure['options'] = (Plot) => {
    const { marks = [], ...rest } = figure.options(Plot)
    const shaded = bands.map(({ fpr, lower, upper, colour }) =>
      Plot.areaY(
        // A log axis has no place for 0, and a band drawn from its edge would be made up.
        [...fpr.keys()].filter((at) => fpr[at] >= least),
        {
          x: (at) => fpr[at],
          y1: (at) => lower[at],
          y2: (at) => upper[at],
          fill: colour,
          fillOpacity: 0.15,
        },
      ),
    )
    return { ...rest, marks: [shaded, ...marks] }
  }
  const print: Figure['print'] = {
    legend: figure.legend.map((key, index) =>
      index < models.length ? { ...key, note: aucText(plotted.report.models[index]) } : key,
    ),
    options: (Plot) => ({
      ...SQUARE,
      x: { ...figure.options(Plot).x, label: '1 - specificity' },
      y: unitAxis('Sensitivity'),
    }),
  }
  return { ...figure, options, print }
}

export function prFigure(plotted: Plotted): Figure {
  return overlay(plotted, {
    id: 'precision-recall',
    title: 'Precision and recall',
    caption: 'How many alerts are right, as more is caught.',
    x: unitAxis('Recall'),
    y: unitAxis('Precision'),
    place: ({ tp, fp }) => [tp / plotted.plan.totals.positive, tp + fp > 0 ? tp / (tp + fp) : 1],
    baseline: ['chance', [0, 1].map((recall) => [recall, plotted.report.prevalence])],
    curve: 'step-before',
  })
}

export function gainFigure(plotted: Plotted): Figure {
  const { positive, negative } = plotted.plan.totals
  return overlay(plotted, {
    id: 'gain',
    title: 'Gain',
    caption: `The positives found by reviewing the ${plotted.report.models.some((model) => model.lowerIsPositive) ? 'likeliest rows' : 'highest scores'} first.`,
    x: unitAxis('Share of rows flagged'),
    y: unitAxis('Share of positives caught'),
    place: ({ tp, fp }) => [(tp + fp) / (positive + negative), tp / positive],
    baseline: ['chance', [0, 1].map((share) => [share, share])],
  })
}

/** Such as 1.5B, as money is written. The SI prefix would be G. */
function largeCost(cost: number): string {
  return cost < 1e15
    ? cost.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
    : quantity(cost)
}

export function costFigure(plotted: Plotted): Figure | undefined {
  const { costs, totals } = plotted.plan
  const vertices = plottedModels(plotted).flatMap(({ outline = [] }) =>
    outline.filter(({ threshold }) => Number.isFinite(threshold)),
  )
  if (!costs || vertices.length === 0) return undefined
  const costAt = (vertex: Vertex) => costFiguresOf(vertex, costs, totals).cost
  const thresholds = vertices.map(({ threshold }) => threshold)
  const span = [Math.min(...thresholds), Math.max(...thresholds)]
  const nothing = costOfNothing(costs, totals)
  // Flagging everything can cost so much that it would flatten the part that matters.
  const ceiling = Math.min(Math.max(nothing, ...vertices.map(costAt)), 2 * nothing) || 1
  const figure = overlay(plotted, {
    id: 'cost',
    title: 'Cost against threshold',
    caption: 'What false alarms and misses cost together. Lower is better.',
    x: { label: 'Threshold', ...scoreAxis(span), grid: true },
    y: {
      label: 'Cost',
      domain: [0, 1.05 * ceiling],
      ticks: 5,
      tickFormat: ceiling < 10_000 ? '~r' : largeCost,
      grid: true,
    },
    place: (vertex) => [vertex.threshold, costAt(vertex)],
    baseline: ['doing nothing', span.map((threshold) => [threshold, nothing])],
    curve: 'step-before',
  })
  return { ...figure, options: (Plot) => ({ ...figure.options(Plot), clip: true }) }
}
