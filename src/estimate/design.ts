// What is known of an estimate before any row is read.
//
// A problem is one column of scores with two classes: a model, a label, or a class against the
// rest. A cell is a set of rows that gets figures of its own: the whole table, or a group. A
// division gives every row one cell.

import type { Settings } from '../options/settings.js'

export interface Design {
  settings: Settings
  /** How many columns of scores there are, and about how many rows. */
  scores: number
  rows: number
  /** With more than two classes: whether rows come with a predicted one. */
  hasPredictions?: boolean
  /** How many cells each division has. */
  divisions: number[]
}

/** Whether the problems are classes or labels, and not rival models. */
export const isTask = ({ multiclass, multilabel }: Settings) => !!(multiclass || multilabel)

/** False for training rows, `chooseOn` rows and unlabelled ones, which need no joint figures. */
const isMain = ({ isTraining, isChoosing, hasNoLabels }: Settings) =>
  !isTraining && !isChoosing && !hasNoLabels

export const countsClasses = ({ settings }: Pick<Design, 'settings'>) =>
  !!settings.multiclass && isMain(settings)

/** Micro averages come from one more problem, which pools the rows of all the others. */
export const hasPool = ({ settings, scores }: Design) =>
  scores > 0 && isTask(settings) && isMain(settings)

export const isResampled = ({ settings }: Pick<Design, 'settings'>) =>
  settings.ci === 'bootstrap' && isMain(settings)

export const isPaired = ({ settings, scores }: Pick<Design, 'settings' | 'scores'>) =>
  settings.ci === 'delong' && scores > 1 && !isTask(settings) && isMain(settings)

export const hasClusters = ({ cluster, sharesIds }: Settings) => !!(cluster || sharesIds)

export const problemStore = (problem: number) => `score ${problem}`

/** The index of each rider that is stored with the scores, or -1 where it is not needed. */
export interface Riders {
  /** For each division, the row's cell. One with a single cell needs none. */
  cells: number[]
  /** What identifies the row, or its cluster, for the paired test or the bootstrap. */
  unit: number
  /** Its true class, for one-vs-one AUC. */
  label: number
  /** The probability at which both mistakes are expected to cost the same. */
  breakEven: number
  count: number
}

export function ridersOf(design: Design): Riders {
  let count = 0
  const placeIf = (isWanted: unknown) => (isWanted ? count++ : -1)
  return {
    cells: design.divisions.map((cells) => placeIf(cells > 1)),
    unit: placeIf(isPaired(design) || isResampled(design)),
    label: placeIf(countsClasses(design)),
    breakEven: placeIf(design.settings.expectedLoss && isMain(design.settings)),
    count,
  }
}
