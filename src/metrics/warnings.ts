// Says why a figure is undefined, and points out results that usually mean a mistake.

import { hasBothClasses, type Totals } from './fold.js'
import type { Model } from './model.js'

export function classWarnings(totals: Totals): string[] {
  if (hasBothClasses(totals)) return []
  const absent = totals.positive > 0 ? 'negative' : 'positive'
  const rows = totals.weighted ? `${absent} rows with any weight` : `${absent} rows`
  return [`There are no ${rows}, so the figures that need both classes are undefined.`]
}

export function modelWarnings({ figures, spread }: Model): string[] {
  const { rocAuc, operatingPoint: point } = figures
  const warnings: string[] = []
  if (rocAuc < 0.5) {
    warnings.push(
      'ROC AUC is below 0.5, so the score may be inverted. Check which class is positive, and that a higher score means that class.',
    )
  }
  if (spread.distinct === 1)
    warnings.push(`Every score is ${spread.highest}, so nothing is ranked.`)
  if (point && point.tp + point.fp === 0) {
    warnings.push('No row is flagged at this threshold, so precision and MCC are undefined.')
  } else if (point && point.tn + point.fn === 0) {
    warnings.push('Every row is flagged at this threshold, so NPV and MCC are undefined.')
  }
  return warnings
}
