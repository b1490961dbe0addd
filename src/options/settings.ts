// What a study is asked, as plain data that is the same for arrays and files.

import type { StoreShape } from '../engine/store.js'
import type { ReferenceBins } from '../metrics/psi.js'
import type { Option } from './declare.js'
import { OPTIONS } from './list.js'
import type { StudyOptions, TableOptions } from './types.js'

/** An option that gives a column, or other rows, is `true` here. The table has the values. */
export interface Settings
  extends StudyOptions,
    Partial<
      Record<
        | 'weight'
        | 'by'
        | 'cluster'
        | 'id'
        | 'query'
        | 'chooseOn'
        | 'train'
        | 'reference'
        | 'features',
        true
      >
    > {
  costFp?: number | true
  costFn?: number | true
  multiclass?: boolean
  multilabel?: boolean
  topK?: number
  find?: TableOptions['find']
  mistakes?: number
  show?: TableOptions['show']
  /** Set where only this column is read, to cut it into bands of equal size. */
  banded?: string
  /** The edges of those bands, under each facet as it was written. */
  bands?: Record<string, number[]>
  /** Whether these are the rows of `chooseOn`, of `train`, or of `reference`. */
  isChoosing?: boolean
  isTraining?: boolean
  isReference?: boolean
  /** With `features`: the training rows' features, and whether those rows lack the scores. */
  trainingFeatures?: string[]
  hasUnscoredTraining?: boolean
  /** The features of `all` that only number the rows. The search for copies ignores them. */
  rowIds?: string[]
  /** The reference's features, with the cuts of each one's store. */
  referenceFeatures?: { names: string[]; cuts: Float64Array[] }
  /** Whether the table has no labels, as for drift alone. Every row's class is then 0. */
  hasNoLabels?: boolean
  /** Whether labels are joined by id, so that some rows may have none. */
  isJoined?: boolean
  /** Set where those rows count as negatives. */
  assumesNegative?: boolean
  /** Set where a frame's clusters are the ids of the join, since some scored rows share one. */
  sharesIds?: boolean
  /** Set if the labels have the column of `query`, and so can list items that were never scored. */
  hasUnscored?: boolean
  /** With `reference`: for each model, the bins that its drift is measured in. */
  referenceBins?: ReferenceBins[]
  /** For each slicing, the bins of each of the reference's groups. Undefined for periods alone. */
  groupBins?: (Map<string | null, ReferenceBins[]> | undefined)[]
  /** How each model's reference scores are stored. Absent while the reference itself is scanned. */
  referenceShapes?: StoreShape[]
  /**
   * What plots need besides: the curves' outlines, or also the scores' distributions and
   * calibration.
   */
  plots?: 'curves' | 'all'
  /** Whether a gate tests the groups, and so must know of those that lose all their rows. */
  gatesGroups?: boolean
  /**
   * Which groups the report holds; the default is all. `streamed` holds the largest, and offers all
   * as a stream.
   */
  groups?: 'largest' | 'all' | 'streamed'
}

export const isSetting = (option?: Option) => option?.scope === 'study' || !!option?.isSetting

function asksForMulticlass({
  classes,
  predicted,
}: Partial<Record<'classes' | 'predicted', unknown>>): boolean {
  return (classes ?? predicted) !== undefined
}

export function settingsOf(options: object): Settings {
  const settings: Record<string, unknown> = {}
  for (const [name, value] of Object.entries(options)) {
    const option = OPTIONS[name as keyof typeof OPTIONS]
    if (value === undefined || !option) continue
    if (option.arrays) settings[name] = typeof value === 'number' ? value : true
    else if (isSetting(option)) settings[name] = value
  }
  if ('multilabel' in options && options.multilabel !== undefined) settings.multilabel = true
  if (settings.recalibrate) settings.calibration = true
  return { ...settings, multiclass: !settings.multilabel && asksForMulticlass(options) }
}

/** Leaves out the columns that these settings do not use, which the table then need not have. */
export function optionsFor(options: TableOptions, settings: Settings): TableOptions {
  return Object.fromEntries(
    Object.entries(options).filter(
      ([name]) =>
        !isSetting(OPTIONS[name as keyof TableOptions]) ||
        settings[name as keyof Settings] !== undefined,
    ),
  )
}
