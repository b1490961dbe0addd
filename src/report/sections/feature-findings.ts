// What the checks of the features came to, in words.

import type { FeatureFinding, FeatureReport } from '../../analyses/features/report.js'
import { counted, grouped } from '../../text.js'
import type { AnyFindings } from '../report.js'
import type { CheckedRows } from './features.js'
import { present } from './section.js'

export function featuresOf({ report }: AnyFindings): CheckedRows | undefined {
  return 'features' in report && report.features ? (report as CheckedRows) : undefined
}

export const severityOf = ({ serious }: FeatureFinding) => (serious ? 'Serious' : 'Advice')

/** Such as "9 columns (6 numeric, 3 categorical)". */
function columnsText({ features }: FeatureReport): string {
  const kinds = (['numeric', 'categorical'] as const).flatMap((kind) => {
    const { length } = features.filter((each) => each.kind === kind)
    return length > 0 ? `${grouped(length)} ${kind}` : []
  })
  return `${counted(features.length, 'column')} (${kinds.join(', ')})`
}

/** Names only the checks that these columns, labels and files allowed. */
export function checksText(featureReport: FeatureReport): string {
  const { features, correlations, duplicates } = featureReport
  const numeric = features.filter((each) => each.kind === 'numeric')
  const checks = present(
    numeric.some(({ rocAuc }) => Number.isFinite(rocAuc)) &&
      'a number that alone gives the label away',
    features.some(
      ({ missingRate: rate }) => rate && Number.isFinite(rate.positive + rate.negative),
    ) && 'missing values that differ by class',
    features.some(({ drift }) => drift) && 'drift',
    duplicates.inTraining !== undefined && 'rows that are also in training',
    duplicates.columns.length > 0 && 'repeated rows',
    correlations.length > 0 && 'near copies',
    numeric.length > 0 && 'heavy tails',
    numeric.length < features.length && 'rare levels',
    'ids',
  )
  return `Checked ${columnsText(featureReport)} for ${checks.join(', ')} and constant columns.`
}

export function tallyText({ featureFindings }: FeatureReport): string {
  const { length } = featureFindings
  if (length === 0) return 'The checks of the features found nothing.'
  const serious = featureFindings.filter((each) => each.serious).length
  if (length === 1) return `There is 1 finding, which is ${serious ? '' : 'not '}serious.`
  return `There are ${grouped(length)} findings, of which ${serious ? grouped(serious) : 'none'} ${serious > 1 ? 'are' : 'is'} serious.`
}
