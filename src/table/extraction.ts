// Decides what a scan takes from a table: which column has each role, and how labels are read.

import { invalidOption } from '../input/options.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { matcherOf } from '../read/names.js'
import { classColumns, inNamedOrder } from './class-columns.js'
import { type Column, ColumnFinder } from './column-finder.js'
import { columnsOf, modelColumns, selectColumns } from './columns.js'
import { featureColumns, featureNamesIn } from './covariates.js'
import type { Dataset } from './dataset.js'
import type { Extraction } from './extract.js'
import { segmentSlicings } from './facets.js'

export interface Hints {
  /** The label, where that comes from another file. */
  joined?: Column
  /** A word such as `None` that has proved to be the negative class. */
  otherClass?: string
  /** Whether the table need have only some of the covariates that are named. */
  mayLackFeatures?: boolean
  warn?(warning: string): void
}

/** Covariates need neither labels nor scores, and drift needs no labels, so those may be absent. */
function rolesIn(finder: ColumnFinder, options: TableOptions, settings: Settings, joined?: Column) {
  const { features, reference, isReference, isTraining } = settings
  const isFeature = matcherOf(featureNamesIn(options))
  function has(role: 'label' | 'score'): boolean {
    const named = [options[role] ?? []].flat()
    if (named.length === 0) return finder.usualNames(role).some((name) => !isFeature(name))
    return (
      !(isTraining || isReference) || named.some((name) => finder.has(name.replace(/\[\d+\]$/, '')))
    )
  }
  const needsLabel = !reference && (!features || (options.score !== undefined && !isTraining))
  const hasLabel = !settings.hasNoLabels && (needsLabel || !!joined || has('label'))
  return { hasLabel, hasScores: !features || (has('score') && (hasLabel || !!reference)) }
}

export function extractionOf(
  dataset: Dataset,
  options: TableOptions,
  settings: Settings,
  { joined, otherClass, mayLackFeatures, warn = () => {} }: Hints,
): Extraction {
  const { positive, dropMissing, missing } = options
  const isMulticlass = !!settings.multiclass
  const finder = new ColumnFinder(dataset, options)
  const { hasLabel, hasScores } = rolesIn(finder, options, settings, joined)
  const label =
    (hasLabel || isMulticlass) && !settings.multilabel
      ? (joined ?? finder.findOrUsual(options.label, 'label'))
      : undefined
  let scores: Column[] = []
  if (isMulticlass) scores = classColumns(dataset, options, !joined, warn)
  else if (hasScores) scores = modelColumns(finder, options, joined)
  if (options.multilabel) scores = inNamedOrder(scores, options.multilabel, 'multilabel', warn)
  if (scores.length === 0 && options.topK)
    throw invalidOption(
      '--top-k needs scores. Give --classes and --score too.',
      'classes',
      'score',
      'topK',
    )
  if (isMulticlass && scores.length === 0 && options.logits)
    throw invalidOption(
      '--logits needs scores, not --predicted alone. Give --classes and --score too.',
      'logits',
      'predicted',
      'classes',
      'score',
    )
  const segments = settings.isReference
    ? segmentSlicings([options.by ?? []].flat(), finder)
    : undefined
  const selection = segments
    ? { ...selectColumns(finder, { ...options, by: undefined }, label, scores), by: segments.by }
    : selectColumns(finder, options, label, scores)
  const taken = [
    ...columnsOf(selection),
    ...(options.on && finder.has(options.on) ? [finder.find(options.on, 'on')] : []),
  ]
  const { features, compound } = settings.features
    ? featureColumns(dataset, finder, options, taken, mayLackFeatures)
    : {}
  return {
    selection: { ...selection, features },
    compoundFeatures: compound,
    segmentPlaces: segments?.segmentPlaces,
    isMulticlass,
    notesDroppedGroups: settings.gatesGroups,
    positive,
    dropMissing,
    missing,
    classes: isMulticlass ? options.classes : [positive ?? [], otherClass ?? []].flat(),
    mayBeClass: positive !== undefined && !dropMissing && !missing,
  }
}
