// Which undefined figures a gate on every group may skip.

import type { GroupReport } from '../analyses/report.js'
import { sum } from '../estimate/means.js'
import type { CellModel } from '../estimate/report.js'
import { entryFor, type Figure } from './path.js'

type Sizes = Pick<GroupReport, 'positives' | 'negatives'>

/** Whether too few positives or negatives explain it. The path starts at a model, class or label. */
function isUndefinedBySizes(
  { rocAuc = NaN }: Partial<CellModel>,
  { positives, negatives }: Sizes,
  { path, within }: Pick<Figure, 'path' | 'within'>,
): boolean {
  const { tp, fp, tn, fn } = (within.at(-1) ?? {}) as Record<string, number>
  // The counts at the threshold also reveal a class that has rows but no weight.
  const [positive, negative] = tp === undefined ? [positives, negatives] : [tp + fn, fp + tn]
  if (path.includes('comparisons')) return Math.min(positives, negatives) < 2
  if (path.includes('precision')) return positive === 0
  if (path.includes('npv')) return negative === 0
  if (tp !== undefined || path.includes('intervals')) return positive === 0 || negative === 0
  // With a ROC AUC there are both classes, so something else is missing, such as a threshold.
  if (path.length === 1) return Number.isNaN(rocAuc)
  // A variance needs two rows of each class.
  return within.length > 0 && Math.min(positives, negatives) < 2
}

/** The weight of the rows that count against one class or label. */
function negativesOf(
  { rows, multiclass }: GroupReport,
  { support, rocAuc, operatingPoint: point }: Partial<CellModel> & { support: number },
): number {
  if (multiclass) return sum(multiclass.perClass.map((each) => each.support)) - support
  if (point) return point.fp + point.tn
  return support > 0 && Number.isNaN(rocAuc) ? 0 : rows
}

/** Whether the group's labels, and not the model's scores, leave a figure of `holder` undefined. */
export function isUndefinedByLabels(group: GroupReport, holder: object, figure: Figure): boolean {
  const { path, within } = figure
  const { rows, multiclass, multilabel } = group
  if (path.includes('drift')) return false
  if (rows === 0) return true
  const entry = entryFor<Partial<CellModel> & { support: number }>(holder, path)
  if (entry)
    return isUndefinedBySizes(
      entry,
      { positives: entry.support, negatives: negativesOf(group, entry) },
      { path: path.slice(2), within: within.slice(1) },
    )
  if (multiclass) return multiclass.perClass.filter((each) => each.support > 0).length < 2
  if (multilabel) return multilabel.perLabel.every(({ rocAuc }) => Number.isNaN(rocAuc))
  return isUndefinedBySizes(holder, group, figure)
}

/** Whether the figure needs a reference that its group lacks, as the reference group itself does. */
export const lacksReference = ({ path, within }: Figure): boolean =>
  path.includes('versusReference') && !within.some((each) => 'versusReference' in each)
