// Which options the form has a field for, and what it calls them.

import { SECOND_FILES, type SecondFile } from '../../../hosts/browser/options.js'
import type { OptionSpelling } from '../../../option-names.js'
import { FLAGS, flagOf, spellMarked } from '../../../option-names.js'
import { OPTIONS } from '../../../options/list.js'
import type { Name } from '../state.js'

export type FieldName = Name | SecondFile

/** Any other field is called by its flag's words. */
const LABELS: Partial<Record<FieldName, string>> = {
  score: 'Scores',
  labels: 'Labels file',
  positive: 'Positive class',
  dropMissing: 'Leave out rows that lack a value',
  missing: 'Words for missing',
  where: 'Filter',
  on: 'Join labels on',
  unlabelled: 'Rows without a label',
  by: 'Groups',
  find: 'Search for weak spots in',
  mistakes: 'Worst mistakes',
  show: 'Columns to show',
  at: 'Depths',
  best: 'Best threshold for',
  atPrecision: 'Least precision',
  atFpr: 'Highest false positive rate',
  atRecall: 'Least recall',
  top: 'Most rows flagged',
  topShare: 'Largest share flagged',
  costFp: 'Cost of a false alarm',
  costFn: 'Cost of a miss',
  chooseOn: 'File to choose on',
  ci: 'Intervals',
  against: 'Compare against',
  level: 'Confidence level',
  trainPrevalence: 'Training prevalence',
  trainNegativeRate: 'Training rate of negatives',
  maxFpr: 'Partial AUC',
  features: 'Features',
  train: 'Training file',
  reference: 'Reference file',
  id: 'Row id',
  predicted: 'Predicted classes',
  topK: 'Top k',
  min: 'Minimum',
  baseline: 'Baseline report',
  decimal: 'Decimal mark',
  header: 'First row',
  skip: 'Lines to skip',
}

const HEADINGS: Record<string, string> = {
  Columns: 'Weights, missing values and a labels file',
  'Rows and groups': 'Filters, groups and joining labels',
  Threshold: 'Threshold and costs',
  'More sections': 'Calibration, features, drift and more',
  Output: 'Title and gates',
  'Format (found from the content unless given)': 'File format',
}

export const headingOf = (group: string): string => HEADINGS[group] ?? group

export function isSecondFile(name: string): name is SecondFile {
  return SECOND_FILES.some((each) => each === name)
}

/** A browser has no paths to write to. */
export function hasField(name: string): name is FieldName {
  const { help, scope } = OPTIONS[name as FieldName]
  if (scope === 'node') return isSecondFile(name) || name === 'memory' || name === 'threads'
  return help !== undefined && scope !== 'command'
}

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)

export function labelOf(name: FieldName): string {
  return LABELS[name] ?? capitalised(flagOf(name).slice(2).replaceAll('-', ' '))
}

/** Messages name an option by its field. */
export const FIELD_NAMES: OptionSpelling = (option, value) => {
  if (!hasField(option)) return FLAGS(option, value)
  if (option === 'header') return `“First row: ${value === false ? 'Data' : 'Names'}”`
  return `“${labelOf(option)}”${value === undefined || value === true ? '' : ` ${value}`}`
}

const HELP: Partial<Record<FieldName, string>> = {
  dropMissing: 'the report counts them',
  threads: 'the most workers to use (default: one for each core, up to 8)',
  header: 'found from the content unless given',
  memory: "the most data to hold, such as 512M (default: 3/8 of the device's, up to 3G)",
}

export function helpOf(name: FieldName): string {
  const help = HELP[name] ?? OPTIONS[name].help ?? ''
  return spellMarked(help.replace('; repeatable', ''))
}
