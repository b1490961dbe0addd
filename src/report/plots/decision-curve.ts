import { plottedModels } from './curves.js'
import { type Figure, MUTED } from './figure.js'
import type { Plotted } from './plotted.js'

const MAX_DOTTED_POINTS = 30

export function decisionFigure(plotted: Plotted): Figure | undefined {
  const models = plottedModels(plotted).flatMap(({ decisionCurve, ...model }) =>
    decisionCurve?.length
      ? { ...model, points: decisionCurve.toSorted((a, b) => a.threshold - b.threshold) }
      : [],
  )
  if (models.length === 0) return undefined
  const [{ points }] = models
  const span = [points[0].threshold, points[points.length - 1].threshold]
  const { prevalence } = plotted.report
  const most = prevalence || 1
  const marker = points.length <= MAX_DOTTED_POINTS && 'dot'
  // Treating all has a closed form, so its line is smooth however few the thresholds.
  const [from, to] = span[0] < span[1] ? span : [span[0] / 2, (1 + span[0]) / 2]
  const treatAll = Array.from({ length: 201 }, (_, step) => {
    const risk = from + (to - from) * (step / 200) ** 2
    return [risk, Math.max(-10 * most, (prevalence - risk) / (1 - risk))]
  })
  return {
    id: 'decision-curve',
    title: 'Decision curve',
    caption: 'A model is of use where it lies above both treating all and treating none.',
    legend: [
      ...models,
      { name: 'treat all', colour: MUTED, dashed: true },
      { name: 'treat none', colour: MUTED, thin: true },
    ],
    options: (Plot) => ({
      clip: true,
      marginLeft: 60,
      x: { label: 'Threshold probability', domain: [from, to], ticks: 5, grid: true, inset: 5 },
      // No model can pass the prevalence, and losses have no floor, so they are cut off.
      y: { label: 'Net benefit', domain: [-0.25 * most, 1.05 * most], ticks: 5, grid: true },
      marks: [
        Plot.ruleY([0], { stroke: MUTED }),
        Plot.line(treatAll, { stroke: MUTED, strokeDasharray: '4 3', strokeWidth: 1.25 }),
        models.map(({ points, colour }) =>
          Plot.line(points, {
            x: 'threshold',
            y: 'netBenefit',
            stroke: colour,
            strokeWidth: 2,
            marker,
          }),
        ),
      ],
    }),
  }
}
