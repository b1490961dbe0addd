// Decides what a scan takes from a table: which column has each role, and how labels are read.

import { isTask } from '../estimate/design.js'
import type { Settings } from '../options/settings.js'
import { checkWithoutClassScores } from '../options/tasks.js'
import type { TableOptions } from '../options/types.js'
import { matcherOf } from '../read/names.js'
import { classColumns, inNamedOrder } from './class-columns.js'
import type { Header } from './column-finder.js'
import { type Column, ColumnFinder } from './column-finder.js'
import { columnsOf, labelColumns, modelColumns, searchedColumns, selectColumns } from './columns.js'
import type { Extraction } from './extract.js'
import { referenceSlicings } from './facets.js'
import { featureColumns, featureNamesIn } from './features.js'
import { keyNamesIn } from './join-keys.js'

export interface Hints {
  /** The names of the labels, where they come from another file. */
  joined?: string[]
  labelFile?: Header
  /** A word such as `None` that has proved to be the negative class. */
  otherClass?: string
  /** Whether the table need have only some of the features that are named. */
  mayLackFeatures?: boolean
  warn?(warning: string): void
}

/** Features need neither labels nor scores, and drift needs no labels, so those may be absent. */
function rolesIn(
  finder: ColumnFinder,
  options: TableOptions,
  settings: Settings,
  isJoined: boolean,
) {
  const { features, reference, isReference, isTraining } = settings
  const isFeature = matcherOf(featureNamesIn(options))
  function has(role: 'label' | 'score'): boolean {
    const named = [options[role] ?? []].flat()
    if (named.length === 0) return finder.usualNames(role).some((name) => !isFeature(name))
    return (
      !(isTraining || isReference) || named.some((name) => finder.has(name.replace(/\[\d+\]$/, '')))
    )
  }
  // Alerts can be counted before any label has come.
  const countsAlerts = settings.threshold !== undefined && !isTask(settings)
  const needsLabel =
    !reference && !countsAlerts && (!features || (options.score !== undefined && !isTraining))
  const hasLabel =
    !settings.hasNoLabels &&
    (needsLabel ||
      isJoined ||
      (options.multilabel?.some((name) => finder.has(name)) ?? has('label')))
  return {
    hasLabel,
    hasScores: !features || (has('score') && (hasLabel || !!reference || countsAlerts)),
  }
}

export function extractionOf(
  dataset: Header,
  options: TableOptions,
  settings: Settings,
  { joined, labelFile, otherClass, mayLackFeatures, warn = () => {} }: Hints,
): Extraction {
  const { positive, dropMissing, missing } = options
  const isMulticlass = !!settings.multiclass
  const finder = new ColumnFinder(dataset, options)
  const wider = new ColumnFinder(
    dataset,
    options,
    labelFile && new ColumnFinder(labelFile, { ...options, decimal: undefined }),
  )
  if (settings.banded !== undefined) {
    const { where } = selectColumns(wider, { where: options.where }, [], [])
    return {
      selection: { scores: [wider.find(settings.banded, 'by')], where },
      isMulticlass: false,
      dropMissing: true,
      missing,
    }
  }
  const { hasLabel, hasScores } = rolesIn(finder, options, settings, !!joined)
  const isLabelled = hasLabel || (isMulticlass && !settings.reference)
  const labels = isLabelled ? labelColumns(finder, options, joined) : []
  let scores: Column[] = []
  if (isMulticlass) scores = classColumns(dataset, options, isLabelled && !joined, warn)
  else if (hasScores || settings.multilabel) scores = modelColumns(finder, options, !!joined)
  if (options.multilabel) scores = inNamedOrder(scores, options.multilabel, 'multilabel', warn)
  if (isMulticlass && scores.length === 0) checkWithoutClassScores(options)
  const ofGroups = settings.isReference
    ? referenceSlicings([options.by ?? []].flat(), finder, settings.bands)
    : undefined
  const selection = ofGroups
    ? {
        ...selectColumns(
          finder,
          { ...options, by: undefined, predicted: undefined },
          labels,
          scores,
        ),
        by: ofGroups.by,
      }
    : selectColumns(finder, options, labels, scores, { bands: settings.bands, wider })
  const joinedBy = [options.on ?? '', ...keyNamesIn(options.on, 'scores')].flatMap((name) =>
    finder.has(name) ? finder.find(name, 'on') : [],
  )
  const taken = [...columnsOf({ ...selection, shown: undefined }), ...joinedBy]
  const searched = settings.find
    ? searchedColumns(dataset, finder, options, selection, joinedBy)
    : undefined
  const { features, compound } = settings.features
    ? featureColumns(dataset, finder, options, taken, mayLackFeatures)
    : {}
  return {
    selection: { ...selection, features, searched },
    compoundFeatures: compound,
    slicingPlaces: ofGroups?.slicingPlaces,
    isMulticlass: isMulticlass && isLabelled,
    notesDroppedGroups: settings.gatesGroups,
    positive,
    dropMissing,
    hasSeveralLabels: settings.multilabel,
    assumesNegative: options.unlabelled === 'negative',
    missing,
    classes: isMulticlass ? options.classes : [positive ?? [], otherClass ?? []].flat(),
    mayBeClass: positive !== undefined && !dropMissing && !missing,
  }
}
