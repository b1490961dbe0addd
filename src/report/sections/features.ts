// The features' tables: one for each kind of column, then missing values, repeats and pairs.

import type {
  ByClass,
  CategoricalFeature,
  Feature,
  FeatureReport,
  NumericFeature,
} from '../../analyses/features/report.js'
import { counted, grouped, percent, printable } from '../../text.js'
import { metric, quantity } from '../format.js'
import { shortNames } from '../names.js'
import { histogramBars } from './details.js'
import { type Line, present, rowEach, type Section, shown } from './section.js'
import { PSI_SCALE } from './wording.js'

export type CheckedRows = FeatureReport & { rows: number }

const MAX_COLUMNS = 200
const MAX_LEVELS = 4
const MAX_LEVEL_WIDTH = 20
const MAX_PATTERNS = 10
const MAX_PATTERN_WIDTH = 48
const MAX_PAIRS = 10
const TEXT_BINS = 10

interface Subject extends CheckedRows {
  nameOf(column: string): string
}

const share = (value: number | undefined) => (value === undefined ? undefined : percent(value))
const count = (value: number | undefined) => (value === undefined ? undefined : grouped(value))

const commonLines = (rows: number): Line<Feature>[] => [
  ['Missing', ({ missing }) => (missing > 0 ? percent(missing / rows) : '0')],
  ['PSI', ({ drift }) => shown(drift?.psi)],
]

/** The columns that a table has room for, in their own order. Those with a finding are kept first. */
function chosen<Kind extends Feature>(all: Kind[], { featureFindings }: FeatureReport) {
  const named = new Set(featureFindings.flatMap(({ columns }) => columns))
  // A finding about whole rows names every column, and blames none.
  const serious = new Set(
    featureFindings
      .filter(({ serious, kind }) => serious && kind !== 'inTraining' && kind !== 'repeated')
      .flatMap(({ columns }) => columns),
  )
  const rank = ({ column }: Feature) => (serious.has(column) ? 0 : named.has(column) ? 1 : 2)
  const kept = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_COLUMNS))
  return {
    features: all.filter((each) => kept.has(each)),
    isSerious: ({ column }: Feature) => serious.has(column),
    cut:
      kept.size < all.length &&
      `These are ${kept.size} of ${grouped(all.length)} columns, chosen by their findings and then by their order. The JSON report has them all.`,
  }
}

const placesOf = <Item>(items: Item[], holds: (item: Item) => boolean) =>
  items.flatMap((item, index) => (holds(item) ? index : []))

/** Joins neighbouring bins, the same number each time, so that a flat histogram stays flat. */
function coarse(histogram: number[]): number[] {
  const step = Math.ceil(histogram.length / TEXT_BINS)
  return Array.from({ length: Math.ceil(histogram.length / step) }, (_, bin) => {
    const joined = histogram.slice(bin * step, (bin + 1) * step)
    return joined.reduce((sum, rows) => sum + rows) / joined.length
  })
}

function numericSection(subject: Subject): Section {
  const all = subject.features.filter((each) => each.kind === 'numeric')
  const { features, isSerious, cut } = chosen(all, subject)
  const [missing, psi] = commonLines(subject.rows)
  const table = rowEach<NumericFeature>(
    'Numeric',
    features,
    (each) => subject.nameOf(each.column),
    [
      ['Histogram', ({ histogram }) => histogramBars(coarse(histogram))],
      ['Mean', ({ mean }) => quantity(mean)],
      ['SD', ({ standardDeviation }) => quantity(standardDeviation)],
      ['Median', ({ quantiles }) => quantity(quantiles.median)],
      ['Outliers', ({ outliers }) => grouped(outliers)],
      missing,
      ['AUC', ({ rocAuc }) => shown(rocAuc)],
      psi,
    ],
  )
  return {
    ...table,
    histograms: features.map(({ histogram, edges }) => ({
      counts: histogram,
      ends: [quantity(edges[0]), quantity(edges[edges.length - 1])],
    })),
    marked: placesOf(features, isSerious),
    spare: ['SD', 'Mean'],
    notes: present(
      'Outliers lie more than 1.5 interquartile ranges outside the quartiles.',
      table.head.includes('AUC') &&
        'AUC is of the column alone: 0.5 is chance, and below that, lower values go with the positives.',
      table.head.includes('PSI') && PSI_SCALE,
      cut,
    ),
  }
}

/** A column's own figures stand beside its commonest level, and its next levels below. */
function categoricalSection(subject: Subject): Section {
  const all = subject.features.filter((each) => each.kind === 'categorical')
  const { features, isSerious, cut } = chosen(all, subject)
  const { head, rows } = rowEach<CategoricalFeature>(
    'Categorical',
    features,
    ({ column }) => subject.nameOf(column),
    [
      ['Levels', ({ levels }) => grouped(levels)],
      ['Rare', ({ rare }) => grouped(rare.levels)],
      ...commonLines(subject.rows),
    ],
  )
  const hasRates = all.some(({ commonest }) => commonest[0]?.positiveRate !== undefined)
  const levelHead = ['Commonest', 'Share', ...(hasRates ? ['Positive rate'] : [])]
  const lines = features.flatMap((feature, index) => {
    // Where every level is rare, as with ids, one example says enough.
    const levels = feature.commonest.slice(0, feature.rare.levels < feature.levels ? MAX_LEVELS : 1)
    const names = shortNames(
      levels.map(({ level }) => printable(level)),
      MAX_LEVEL_WIDTH,
    )
    const cells = levels.map(({ rows, positiveRate }, level) =>
      present(names[level] || '""', percent(rows / subject.rows), share(positiveRate)),
    )
    return (cells.length > 0 ? cells : [levelHead.map(() => '')]).map((level, place) => ({
      feature,
      cells: [...(place === 0 ? rows[index] : head.map(() => '')), ...level],
    }))
  })
  return {
    head: [...head, ...levelHead],
    rows: lines.map(({ cells }) => cells),
    marked: placesOf(lines, ({ feature }) => isSerious(feature)),
    spare: ['Rare'],
    notes: present(
      'A rare level holds under 1% of the rows.',
      all.some(({ levels }) => levels > MAX_LEVELS) &&
        `Up to ${MAX_LEVELS} levels of a column are shown. The JSON report has more.`,
      cut,
    ),
  }
}

function missingSection(subject: Subject): Section {
  const all = subject.features.filter(({ missing, drift }) => missing > 0 || drift?.missingRate)
  const { features, cut } = chosen(all, subject)
  const table = rowEach('Missing values', features, ({ column }) => subject.nameOf(column), [
    ['Rows', ({ missing }) => grouped(missing)],
    ['Share', ({ missing }) => percent(missing / subject.rows)],
    ['Of positives', ({ missingRate }) => share(missingRate?.positive)],
    ['Of negatives', ({ missingRate }) => share(missingRate?.negative)],
    ['In the reference', ({ drift }) => share(drift?.missingRate)],
  ])
  return { ...table, notes: present(cut) }
}

/** As many of the names as fit in a cell, and how many are left. */
function patternName(names: string[]): string {
  if (names.length === 0) return '(none)'
  const first = (kept: number) =>
    names.slice(0, kept).join(', ') +
    (kept < names.length ? ` and ${names.length - kept} more` : '')
  let kept = Math.min(names.length, MAX_PATTERN_WIDTH)
  while (kept > 1 && first(kept).length > MAX_PATTERN_WIDTH) kept--
  return first(kept)
}

function patternSection({ missingPatterns, rows: total, nameOf }: Subject): Section {
  const hasGaps = missingPatterns.some(({ columns }) => columns.length > 0)
  const kept = hasGaps ? missingPatterns.slice(0, MAX_PATTERNS) : []
  const table = rowEach(
    'Missing together',
    kept,
    ({ columns }) => patternName(columns.map(nameOf)),
    [
      ['Rows', ({ rows }) => grouped(rows)],
      ['Share', ({ rows }) => percent(rows / total)],
    ],
  )
  const notes = present(
    missingPatterns.length > MAX_PATTERNS &&
      `These are the ${MAX_PATTERNS} commonest patterns. The JSON report has more.`,
  )
  return { ...table, notes }
}

function duplicateSection({ duplicates }: Subject): Section {
  const counts: [string, number | undefined, ByClass | undefined][] = [
    ['Equal to an earlier row', duplicates.repeated, duplicates.repeatedByClass],
    ['Equal to a training row', duplicates.inTraining, duplicates.inTrainingByClass],
    [
      'Repeated within training',
      duplicates.repeatedInTraining,
      duplicates.repeatedInTrainingByClass,
    ],
  ]
  const known = counts.filter(([, rows]) => rows !== undefined && duplicates.columns.length > 0)
  const table = rowEach('Duplicates', known, ([name]) => name, [
    ['Rows', ([, rows]) => count(rows)],
    ['Positives', ([, , classes]) => count(classes?.positive)],
    ['Negatives', ([, , classes]) => count(classes?.negative)],
  ])
  const notes = present(
    `Rows are compared on ${counted(duplicates.columns.length, 'column')}.`,
    duplicates.repeatedByClass && 'A class counts only repeats of its own rows.',
  )
  return { ...table, notes: [notes.join(' ')] }
}

function pairSection({ correlations, nameOf }: Subject): Section {
  return {
    head: ['Strongest correlations', 'With', "Pearson's r"],
    rows: correlations.slice(0, MAX_PAIRS).map(({ a, b, r }) => [nameOf(a), nameOf(b), metric(r)]),
    notes: present(correlations.length > MAX_PAIRS && 'The JSON report has more pairs.'),
  }
}

/** A column has the same name in every table, cut to `nameWidth`. */
export function featureSections(featureReport: CheckedRows, nameWidth = 40): Section[] {
  const columns = featureReport.features.map(({ column }) => column)
  const short = shortNames(columns.map(printable), nameWidth)
  const names = new Map(columns.map((column, index) => [column, short[index] || '""']))
  const subject = { ...featureReport, nameOf: (column: string) => names.get(column) ?? column }
  return [
    numericSection,
    categoricalSection,
    missingSection,
    patternSection,
    duplicateSection,
    pairSection,
  ]
    .map((sectionOf) => sectionOf(subject))
    .filter(({ rows }) => rows.length > 0)
}
