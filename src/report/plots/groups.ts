// The plots of groups: groups from the worst down, and periods over time.

import type { GroupReport } from '../../analyses/report.js'
import { SHIFT_LIMITS } from '../../metrics/psi.js'
import { printable, shortened } from '../../text.js'
import { periodsWithGaps, startOfPeriod } from '../gaps.js'
import { shortNames, widthOf } from '../names.js'
import {
  groupName,
  periodsOf,
  type ShownSlicing,
  type Sliced,
  shownSlicings,
  type Trend,
  trendsOf,
  worseFirst,
} from '../sections/slicings.js'
import { plottedModels } from './curves.js'
import { colourOf, type Figure, MUTED } from './figure.js'
import type { Plotted } from './plotted.js'

const MAX_GROUPS = 12
const NAME_WIDTH = 20
const MAX_DOTTED_PERIODS = 40
const MAX_DATE_TICKS = 4
const DASHED = { stroke: MUTED, strokeDasharray: '4 3' }

const SYMBOLS = [
  'circle',
  'square',
  'triangle',
  'diamond',
  'cross',
  'star',
  'wye',
  'hexagon',
] as const

const numbered = (id: string, index: number) => (index > 0 ? `${id}-${index + 1}` : id)

/** Groups too small to judge come last, or chance would put them on top. */
function plottedGroups(slicing: ShownSlicing, models: number[]): GroupReport[] {
  const ranked = slicing.groups.filter((group) => Number.isFinite(group.models[0].rocAuc))
  const kept = worseFirst(ranked, models).slice(0, MAX_GROUPS)
  if (slicing.isOrdered) return ranked.filter((group) => kept.includes(group))
  const merit = (group: GroupReport) =>
    Math.min(...models.map((model) => group.models[model].rocAuc)) +
    (group.models[0].standing === 'few' ? 1 : 0)
  return worseFirst(
    kept.sort((left, right) => merit(left) - merit(right)),
    models,
  )
}

function slicingFigure(plotted: Plotted, slicing: ShownSlicing, index: number): Figure[] {
  const models = plottedModels(plotted)
  const groups = plottedGroups(slicing, [...models.keys()])
  if (groups.length === 0) return []
  const dots = groups.flatMap((group, row) =>
    models.map(({ colour }, model) => {
      const { rocAuc, rocAucInterval } = group.models[model]
      const y = row + (0.6 * (model - (models.length - 1) / 2)) / models.length
      return {
        rocAuc,
        lower: rocAucInterval?.lower ?? NaN,
        upper: rocAucInterval?.upper ?? NaN,
        y,
        colour,
        symbol: SYMBOLS[model],
      }
    }),
  )
  const ranged = dots.filter(({ lower }) => Number.isFinite(lower))
  const least = Math.min(
    0.45,
    ...dots.map(({ rocAuc }) => rocAuc),
    ...ranged.map(({ lower }) => lower),
  )
  const names = shortNames(groups.map(groupName).map(printable), NAME_WIDTH)
  const labels = groups.map((group, row) => {
    const standings = group.models.slice(0, models.length).map(({ standing }) => standing)
    const standing = standings.includes('worse') ? 'worse' : standings[0]
    return names[row] + (standing ? ` (${standing})` : '')
  })
  const which =
    slicing.count > groups.length
      ? ' Of the rest, only the largest with both classes are shown.'
      : ''
  return [
    {
      id: numbered('segments', index),
      title: `ROC AUC by ${shortened(slicing.by)}`,
      caption: `${slicing.isOrdered ? 'Groups are in their own order' : 'The worst groups come first'}${ranged.length > 0 ? ', with intervals' : ''}.${which}`,
      legend: [
        ...models.map((model, at) => ({ ...model, symbol: SYMBOLS[at] })),
        { name: 'chance', colour: MUTED, dashed: true },
      ],
      options: (Plot) => ({
        marginLeft: Math.max(110, 16 + 6.5 * Math.max(...labels.map(widthOf))),
        marginTop: 10,
        x: { label: 'ROC AUC', domain: [least, 1], ticks: 5 },
        y: {
          label: null,
          domain: [groups.length - 0.5, -0.5],
          ticks: [...groups.keys()],
          grid: true,
          tickFormat: (row: number) => labels[row],
        },
        color: { type: 'identity' },
        symbol: { type: 'identity' },
        marks: [
          Plot.ruleX([0.5], DASHED),
          Plot.ruleY(ranged, {
            x1: 'lower',
            x2: 'upper',
            y: 'y',
            stroke: 'colour',
            strokeWidth: 1.5,
          }),
          Plot.dot(dots, {
            x: 'rocAuc',
            y: 'y',
            fill: 'colour',
            symbol: 'symbol',
            r: models.length > 1 ? 4 : 5,
          }),
        ],
      }),
    },
  ]
}

export function slicingFigures(plotted: Plotted): Figure[] {
  return shownSlicings(plotted)
    .filter((slicing) => !slicing.isTime || periodsOf(slicing).length < 2)
    .flatMap((slicing, index) => slicingFigure(plotted, slicing, index))
}

const CAPTIONS: Record<Trend['id'], string> = {
  'roc-auc': "How well each period's labelled rows are ranked.",
  'flag-rate': 'The share of each period that is flagged, whether or not its labels have come.',
  psi: "How far each period's scores have moved from the reference.",
  labelled: 'Where labels are missing, the other figures rest on part of the rows.',
}

function trendFigure(
  { id, name, lines }: Trend,
  periods: GroupReport[],
  names: string[],
): Omit<Figure, 'id' | 'title'> {
  const areHours = periods.some(({ group }) => group?.includes('T'))
  const dates = periods.map((period) => new Date(startOfPeriod(period)))
  const stride = Math.ceil(dates.length / MAX_DATE_TICKS)
  const legend: Figure['legend'] = lines.flatMap(({ model }) =>
    model === undefined ? [] : { name: names[model], colour: colourOf(model) },
  )
  if (id === 'psi') legend.push({ name: 'a moderate shift', colour: MUTED, dashed: true })
  const ranges = (id === 'roc-auc' ? lines : []).flatMap(({ model = 0 }) => {
    const intervals = periods.map(({ models }) => models[model].rocAucInterval)
    return intervals.some(Boolean) ? { intervals, fill: colourOf(model) } : []
  })
  return {
    caption: CAPTIONS[id] + (ranges.length > 0 ? ' Intervals are shaded.' : ''),
    legend,
    options: (Plot) => ({
      marginRight: 40,
      x: {
        type: 'utc',
        label: null,
        ticks: dates.filter((_, index) => (dates.length - 1 - index) % stride === 0),
        tickFormat: areHours ? '%m-%d %H:%M' : '%Y-%m-%d',
      },
      y: {
        label: name,
        ticks: 5,
        grid: true,
        nice: true,
        zero: id !== 'roc-auc',
        ...(id === 'flag-rate' && { tickFormat: '~%' }),
        ...(id === 'labelled' && { domain: [0, 1], tickFormat: '~%' }),
      },
      marks: [
        id === 'psi' ? Plot.ruleY([SHIFT_LIMITS.moderate], DASHED) : null,
        ranges.map(({ intervals, fill }) =>
          Plot.areaY(intervals, {
            x: dates,
            y1: (each) => each?.lower,
            y2: (each) => each?.upper,
            fill,
            fillOpacity: 0.12,
          }),
        ),
        lines.map(({ model, values }) =>
          Plot.line(values, {
            x: dates,
            y: values,
            stroke: model === undefined ? 'var(--ink)' : colourOf(model),
            strokeWidth: 2,
            marker: values.filter(Number.isFinite).length <= MAX_DOTTED_PERIODS && 'dot',
          }),
        ),
      ],
    }),
  }
}

export function periodFigures(sliced: Sliced, models: readonly { score: string }[]): Figure[] {
  const names = models.map(({ score }) => score)
  return shownSlicings(sliced)
    .filter(({ isTime }) => isTime)
    .flatMap((slicing, index) => {
      const periods = periodsWithGaps(slicing)
      return trendsOf(periods, [...names.keys()]).map((trend) => ({
        id: numbered(`periods-${trend.id}`, index),
        title: `${trend.name} by ${shortened(slicing.by)}`,
        ...trendFigure(trend, periods, names),
      }))
    })
}
