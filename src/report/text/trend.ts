// Figures over time, as a bar for each period.

import { percent } from '../../text.js'
import { metric } from '../format.js'
import { periodsWithGaps } from '../gaps.js'
import type { Findings } from '../report.js'
import { BARS } from '../sections/details.js'
import { tabledModels } from '../sections/groups.js'
import { MAX_SIDE_BY_SIDE, type Section } from '../sections/section.js'
import { shownSlicings, trendsOf } from '../sections/slicings.js'

const MAX_BARS = 40

function trendBars(values: number[], low: number, high: number): string {
  const steps = BARS.length - 2
  const barOf = (value: number) =>
    Number.isFinite(value)
      ? BARS[1 + Math.round(steps * (high > low ? (value - low) / (high - low) : 1))]
      : '·'
  const width = Math.min(3, Math.floor(MAX_BARS / values.length))
  return values.map((value) => barOf(value).repeat(width)).join('')
}

export function trendSections(findings: Findings): Section[] {
  return shownSlicings(findings)
    .filter(({ isTime }) => isTime)
    .map((slicing) => {
      const periods = periodsWithGaps(slicing).slice(-MAX_BARS)
      const rows = trendsOf(periods, tabledModels(findings, MAX_SIDE_BY_SIDE)).flatMap(
        ({ id, name, lines }) => {
          const all = lines.flatMap(({ values }) => values).filter(Number.isFinite)
          const [low, high] = [id === 'roc-auc' ? Math.min(...all) : 0, Math.max(...all)]
          const format = id === 'labelled' ? percent : metric
          return lines.map(({ model, values }) => [
            model === undefined ? name : `${name} of ${findings.report.models[model].score}`,
            format(values[0]),
            trendBars(values, low, high),
            format(values[values.length - 1]),
          ])
        },
      )
      const [first, last] = [periods[0], periods.at(-1)].map((period) => period?.group ?? '')
      return { head: [`Over ${slicing.by}`, first, '', last], rows }
    })
}
