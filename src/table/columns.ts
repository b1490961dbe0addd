// Gives each role in a study its columns.

import { NAME_COLUMNS } from '../estimate/frame.js'
import { invalidOption } from '../input/options.js'
import type { ScoreSpread } from '../metrics/spread.js'
import { spell } from '../option-names.js'
import { OPTIONS } from '../options/list.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { listed, quoted } from '../text.js'
import type { Column, ColumnFinder, Header } from './column-finder.js'
import { JOINED } from './column-map.js'
import { type Condition, nameInCondition, parseCondition } from './conditions.js'
import type { Dataset } from './dataset.js'
import { namesInSlicing, parseSlicing, type TableSlicing } from './facets.js'
import { type FeatureColumn, featureColumns, featureNamesIn, mayMeanAll } from './features.js'
import { keyNamesIn } from './join-keys.js'

/** A column that a join brings from the labels' file, as one number a row. */
export interface Carried {
  column: Column
  kind: 'numbers' | 'times' | 'texts'
  /** The value for a row with no label. The default is a missing value. */
  otherwise?: number
}

type Role = 'label' | 'weights' | 'costFp' | 'costFn' | 'cluster' | 'id' | 'query' | 'predicted'

/** The column that has each role in a frame. */
export interface Selection extends Partial<Record<Role, Column>> {
  scores: Column[]
  /** In place of `label`: one for each score. */
  multilabel?: Column[]
  features?: FeatureColumn[]
  searched?: FeatureColumn[]
  /** Only when a file of labels is scanned. */
  carried?: Carried[]
  /** With `mistakes`. */
  shown?: Column[]
  by?: TableSlicing[]
  where?: Condition[]
}

const MAX_SLICINGS = 32

const listOf = (texts: string | readonly string[] = []) => [texts].flat()

function checkDistinct(columns: readonly Column[]): void {
  const names = columns.map(({ name }) => name)
  const repeated = names.find((name, index) => names.indexOf(name) < index)
  if (repeated === undefined) return
  throw invalidOption(
    `The column ${quoted(repeated)} is chosen twice. The label and each score need their own.`,
  )
}

/** The label column, or several. `joined` has their names if they are in another file. */
export function labelColumns(
  finder: ColumnFinder,
  { label, multilabel }: TableOptions,
  joined?: string[],
): Column[] {
  if (joined) return joined.map((name, at) => ({ index: JOINED, name, element: multilabel && at }))
  return (
    multilabel?.map((name) => finder.find(name, 'multilabel')) ?? [
      finder.findOrUsual(label, 'label'),
    ]
  )
}

export function modelColumns(
  finder: ColumnFinder,
  { score, on }: TableOptions,
  isJoined: boolean,
): Column[] {
  return [score]
    .flat()
    .map((name) =>
      isJoined
        ? finder.findOrOnly(name, 'score', keyNamesIn(on, 'scores'))
        : finder.findOrUsual(name, 'score'),
    )
}

function slicingsOf(
  finder: ColumnFinder,
  by: TableOptions['by'],
  bands: Settings['bands'],
): TableSlicing[] | undefined {
  if (listOf(by).length > MAX_SLICINGS)
    throw invalidOption(`${spell('by')} can be given at most ${MAX_SLICINGS} times.`, 'by')
  const slicings = listOf(by).map((text) => parseSlicing(text, finder, bands))
  const repeated = slicings.find(({ by }, at) => slicings.findIndex((each) => each.by === by) < at)
  if (repeated)
    throw invalidOption(`${spell('by', quoted(repeated.by))} is given twice. Remove one.`, 'by')
  return by === undefined ? undefined : slicings
}

function shownColumns(finder: ColumnFinder, { id, show }: TableOptions): Column[] {
  const all = [...listOf(id), ...listOf(show)].map((name) =>
    finder.find(name, name === id ? 'id' : 'show'),
  )
  return [...new Map(all.map((column) => [column.name, column])).values()]
}

/** The columns for `find`. Labels and scores are refused, since they would only find themselves. */
export function searchedColumns(
  dataset: Header,
  finder: ColumnFinder,
  options: TableOptions,
  selection: Selection,
  joinedBy: Column[],
): FeatureColumn[] {
  const { label, multilabel, predicted, scores, weights, id, cluster } = selection
  const outcomes = columnsOf({ label, multilabel, predicted, scores })
  const taken = [...outcomes, ...columnsOf({ scores: joinedBy, weights, id, cluster })]
  const { features } = featureColumns(dataset, finder, options, taken, false, 'find')
  const outcome = outcomes.find(({ name }) => features.some((column) => column.name === name))
  if (!outcome) return features
  throw invalidOption(
    `The column ${quoted(outcome.name)} is a label or a score. Give ${spell('find')} columns that describe the rows.`,
    'find',
  )
}

/** `wider` also finds the columns of the labels' file. */
export function selectColumns(
  finder: ColumnFinder,
  options: TableOptions,
  labels: Column[],
  scores: Column[],
  { bands, wider = finder }: { bands?: Settings['bands']; wider?: ColumnFinder } = {},
): Selection {
  checkDistinct([...labels.filter(({ index }) => index !== JOINED), ...scores])
  function besideLabel(column: Column | undefined, role: string): Column | undefined {
    const label = labels.find(
      ({ index, element, name }) =>
        column?.index === index &&
        (column.inLabels ? column.name === name : column.element === element),
    )
    if (!label) return column
    throw invalidOption(
      `The column ${quoted(label.name)} is the label. Give ${spell(role)} another.`,
      role,
    )
  }
  const by = slicingsOf(wider, options.by, bands)
  for (const { column } of by?.flatMap(({ facets }) => facets) ?? []) besideLabel(column, 'by')
  const [cluster, id, query] = NAME_COLUMNS.map((role) =>
    besideLabel(finder.findIfNamed(options[role], role), role),
  )
  return {
    label: options.multilabel ? undefined : labels[0],
    multilabel: options.multilabel && labels.length > 0 ? labels : undefined,
    scores,
    weights: wider.findIfNamed(options.weight, 'weight'),
    costFp: wider.findIfNamed(options.costFp, 'costFp'),
    costFn: wider.findIfNamed(options.costFn, 'costFn'),
    by,
    shown: options.mistakes === undefined ? undefined : shownColumns(wider, options),
    cluster,
    id,
    query,
    predicted: finder.findIfNamed(options.predicted, 'predicted'),
    where:
      options.where === undefined
        ? undefined
        : listOf(options.where).map((text) => parseCondition(text, wider)),
  }
}

export function columnsOf(selection: Selection): Column[] {
  return Object.values(selection)
    .flat()
    .flatMap((each: Column | TableSlicing | Condition | Carried | undefined) => {
      if (!each) return []
      if ('facets' in each) return each.facets.map(({ column }) => column)
      return 'column' in each ? each.column : (each.parts ?? each)
    })
}

/**
 * Refuses a score column that was guessed from its name, if it holds hard predictions and another
 * column looks more like scores.
 */
export function checkNotHardPredictions(
  { ownColumns }: Pick<Dataset, 'ownColumns'>,
  selection: Selection,
  { distinct, lowest, highest }: ScoreSpread,
): void {
  if (distinct > 2 || !Number.isInteger(lowest) || !Number.isInteger(highest)) return
  const used = columnsOf(selection).map(({ index }) => index)
  const likelier = ownColumns.filter(
    (name, index) => !used.includes(index) && /prob|score|conf|logit|pred|^p_?\d/i.test(name),
  )
  if (likelier.length === 0) return
  throw invalidOption(
    `The column ${quoted(selection.scores[0].name)} has a usual name for the score, but holds hard predictions, which understate how well a model ranks. Give ${spell('score')} a column of probabilities, perhaps ${listed(likelier)}, or else this one.`,
    'score',
  )
}

/** The columns that the user gave by name. */
export function namedColumns(options: TableOptions): string[] {
  const { score, predicted, classes } = options
  const ofClasses = (score ?? predicted) === undefined ? classes?.map(String) : []
  const others = Object.entries(options).filter(
    ([name]) => name !== 'by' && OPTIONS[name as keyof TableOptions]?.value?.endsWith('COL'),
  )
  const parsed = [
    ...(mayMeanAll(options) ? [] : featureNamesIn(options)),
    ...(mayMeanAll(options, 'find') ? [] : listOf(options.find)),
    ...listOf(options.show),
    ...keyNamesIn(options.on, 'scores'),
    ...listOf(options.by).flatMap(namesInSlicing),
    ...listOf(options.where).map(nameInCondition),
  ]
  return [ofClasses, options.multilabel, parsed, ...others.map(([, column]) => column)]
    .flat()
    .filter((name) => typeof name === 'string')
}
