// The warnings about groups.

import type { ClassCounts } from '../../estimate/class-counts.js'
import { sum } from '../../estimate/means.js'
import { confusionMatrix } from '../../estimate/multiclass.js'
import { hasBothClasses } from '../../metrics/fold.js'
import { counted, quoted } from '../../text.js'
import type { Conclusion } from '../analysis.js'
import { FEW_FOR_INTERVAL } from '../warnings.js'
import type { Reporting } from './report.js'
import type { Slicing } from './slicing.js'
import { namesOf } from './slicing.js'
import type { Summary } from './summary.js'

/** One slicing, once it has been swept. */
export interface Sliced {
  plan: Reporting
  summary: Summary
}

export const shownName = (slicing: Slicing, name: string | null) =>
  namesOf(slicing, name).group ?? '(missing)'

function lacksClass(names: readonly string[], counts: ClassCounts[]): boolean {
  const matrix = confusionMatrix(names, counts)
  return matrix.some((row, at) => sum(row) === 0 || matrix.every((each) => each[at] === 0))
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
      summary.means.every(({ ranked }) => ranked === 0) &&
        summary.means.some((_, problem) => hasBothClasses(study.plans[problem].sampled)) &&
        `${place}No group has both classes, so none can be ranked. Check that the column holds groups, and not ids or scores.`,
    )
  }
  const small = sum(
    all.map(({ summary }) => Math.max(0, ...summary.means.map((each) => each.small))),
  )
  warn(
    (settings.ci || settings.referenceGroup !== undefined) &&
      small > 0 &&
      `In ${counted(small, 'group')}, a class has fewer than ${FEW_FOR_INTERVAL} rows. That is too few for an interval: the true uncertainty may be larger.`,
  )
  const objects = all.flatMap(({ summary }) => summary.objects.map(([, own]) => own))
  const narrow = objects.filter(
    ({ clustering }) => clustering?.count && clustering.count < FEW_FOR_INTERVAL,
  ).length
  warn(
    narrow > 0 &&
      `In ${counted(narrow, 'group')}, the rows form fewer than ${FEW_FOR_INTERVAL} clusters, so the intervals may be too narrow. A single cluster gets none.`,
  )
  const lacking = objects.filter(
    ({ classes }) => classes && lacksClass(plan.reading.classNames, classes),
  ).length
  warn(
    lacking > 0 &&
      `In ${counted(lacking, 'group')}, some class has no rows or is never predicted. The figures that need it are undefined there.`,
  )
  for (const [problem, { ranked }] of first.means.entries()) {
    const skipped = first.labelled - ranked
    warn(
      !settings.multiclass &&
        skipped > 0 &&
        `The mean over groups skips ${counted(skipped, 'group')} without both classes.`,
      problem,
    )
  }
}
