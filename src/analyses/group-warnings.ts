// What a reader of groups' figures must be told.

import { hasBothClasses } from '../metrics/fold.js'
import { counted, quoted } from '../text.js'
import type { Conclusion } from './analysis.js'
import type { Reporting } from './group-report.js'
import type { Summary } from './group-summary.js'
import { ROC_AUC, tableWidth } from './group-table.js'
import { namesOf, type Slicing } from './slicing.js'
import { FEW_FOR_INTERVAL } from './warnings.js'

const MAX_NAMED = 3

/** One slicing, once it has been swept. */
export interface Sliced {
  plan: Reporting
  summary: Summary
}

export const shownName = (slicing: Slicing, name: string | null) =>
  namesOf(slicing, name).group ?? '(missing)'

function worseWarning(all: Sliced[], model: number): string | false {
  const marked = all
    .flatMap(({ plan, summary }) =>
      summary.judged.flatMap((kept) => {
        const shortfall = plan.worse[model].get(kept.name)
        return shortfall ? { ...kept, ...shortfall, slicing: plan.slicing } : []
      }),
    )
    .sort((left, right) => right.z - left.z)
  const named = marked.slice(0, MAX_NAMED).map(({ slicing, name, line, others }) => {
    const place = all.length > 1 ? ` of ${quoted(slicing.by)}` : ''
    return `${quoted(shownName(slicing, name))}${place} (${line[tableWidth(model) + ROC_AUC].toFixed(3)} against ${others.toFixed(3)})`
  })
  return (
    marked.length > 0 &&
    `ROC AUC is clearly lower than inside the other groups in ${named.join(', ')}${marked.length > MAX_NAMED ? ' and others' : ''}.`
  )
}

export function warnOfGroups({ study, settings, warn }: Conclusion, all: Sliced[]): void {
  const [{ plan, summary: first }] = all
  for (const {
    plan: { slicing },
    summary,
  } of all) {
    const place = all.length > 1 ? `By ${quoted(slicing.by)}: ` : ''
    warn(
      summary.groups === 1 &&
        namesOf(slicing, summary.shown[0].name).keys.every((key) => key === null) &&
        `${place}No row has a group, so all are in the same one. Check the column of groups.`,
    )
    warn(
      plan.hasLabels &&
        summary.ranked === 0 &&
        hasBothClasses(study.plans[0].sampled) &&
        `${place}No group has both classes, so none can be ranked. Check that the column holds groups, and not ids or scores.`,
    )
  }
  if (!plan.hasLabels) return

  const isCompared = settings.referenceGroup !== undefined
  const cause = settings.weight ? 'weights' : settings.cluster && 'clusters'
  const leftOut = [
    settings.ci && 'their intervals',
    isCompared && 'the test against the reference group',
    all.some(({ summary }) => summary.judged.length > 1) &&
      'the check for groups that rank worse than the others',
  ].filter(Boolean)
  warn(
    cause &&
      leftOut.length > 0 &&
      `The variance of a group's figures is not known with ${cause}. Left out for groups: ${leftOut.join('; ')}.`,
  )
  const small = all.reduce((sum, { summary }) => sum + summary.small, 0)
  warn(
    !cause &&
      (settings.ci || isCompared) &&
      small > 0 &&
      `In ${counted(small, 'group')}, a class has fewer than ${FEW_FOR_INTERVAL} rows. That is too few for an interval: the true uncertainty may be larger.`,
  )
  const skipped = first.labelled - first.ranked
  for (const model of plan.models.keys()) {
    warn(
      skipped > 0 &&
        `The mean over groups skips ${counted(skipped, 'group')} without both classes.`,
      model,
    )
    warn(worseWarning(all, model), model)
  }
}
