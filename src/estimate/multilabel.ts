// From the labels' own figures to their averages.

import type { RatioOptions } from '../metrics/confusion.js'
import type { Cell, Reading } from './cell.js'
import { averageOf, sum } from './means.js'
import { ratiosOf } from './multiclass.js'
import { type CellModel, type Multilabel, rankingOf } from './report.js'

type Outcomes = Record<'tp' | 'fp' | 'fn', number>

/** Without `counts` there is no threshold, so the ratios are NaN whatever `zeroDivision` says. */
const ratiosAt = (counts: Outcomes | undefined | null, options: RatioOptions) =>
  counts
    ? ratiosOf(counts.tp, counts.fp, counts.fn, options)
    : ratiosOf(0, 0, 0, { beta: options.beta })

export function multilabelOf<Model extends CellModel>(
  { classNames, problems, settings }: Reading,
  { figures, resampled }: Cell,
  models: Model[],
): Multilabel<Model> {
  const supports = models.map((_, label) => figures[label].positive)
  const each = models.map((model) => ({
    ...rankingOf(model),
    ...ratiosAt(model.operatingPoint, settings),
  }))
  const [tp, fp, fn] = (['tp', 'fp', 'fn'] as const).map((name) =>
    sum(models.map(({ operatingPoint }) => operatingPoint?.[name] ?? 0)),
  )
  const thresholds = new Set(
    problems.map(({ threshold = NaN, isReversed }) => (isReversed ? 0 - threshold : threshold)),
  )
  // Negated scores and plain ones are on different scales, so they cannot be ranked together.
  const isOneScale = problems.every(({ isReversed }) => !isReversed === !problems[0].isReversed)
  const { rocAuc = NaN, averagePrecision = NaN } = isOneScale ? figures[models.length] : {}
  const hasThresholds = problems.every(({ threshold }) => threshold !== undefined)
  // A mean over only the labels that have a threshold would pass for one over all.
  const averaged = hasThresholds
    ? each
    : each.map((own) => ({ ...own, ...ratiosAt(null, settings) }))
  return {
    threshold: thresholds.size === 1 ? [...thresholds][0] : NaN,
    perLabel: models.map((model, label) => ({
      label: classNames[label],
      support: supports[label],
      ...each[label],
      ...model,
    })),
    macro: averageOf(averaged, settings),
    micro: {
      rocAuc,
      averagePrecision,
      ...ratiosAt(hasThresholds ? { tp, fp, fn } : null, settings),
    },
    weighted: averageOf(averaged, settings, supports),
    ...(resampled && { intervals: resampled.task }),
  }
}
