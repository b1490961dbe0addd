// Which models the plots show, where there are more of them than colours.

import { shortNames } from '../names.js'
import type { Findings } from '../report.js'
import { bestFirst } from '../sections/standings.js'
import { lacksLabels } from '../sections/wording.js'
import { type Figure, KEY_WIDTH, MAX_PLOTTED_MODELS } from './figure.js'
import type { Plotted } from './plotted.js'

const isFindings = (plotted: Plotted): plotted is Findings => 'input' in plotted
const isRanked = (plotted: Plotted) => !(isFindings(plotted) && lacksLabels(plotted))

/** The best models, in the report's order. A model's place here picks its colour. */
export function plottedIndices(plotted: Plotted): number[] {
  const { models } = plotted.report
  const ranked = !isRanked(plotted)
    ? models
    : isFindings(plotted)
      ? bestFirst(plotted)
      : models.toSorted((left, right) => right.rocAuc - left.rocAuc)
  return ranked
    .slice(0, MAX_PLOTTED_MODELS)
    .map((model) => models.indexOf(model))
    .sort((left, right) => left - right)
}

/** Draws from the plotted models alone, under names that fit a legend and can be told apart. */
export function ofPlottedModels(
  plotted: Plotted,
  figuresOf: (shown: Plotted) => Figure[],
): Figure[] {
  const { report, details } = plotted
  const indices = plottedIndices(plotted)
  const names = shortNames(
    indices.map((index) => report.models[index].score),
    KEY_WIDTH,
  )
  const kept = <Model>(models: Model[]) =>
    indices.map((index, at) => ({ ...models[index], score: names[at] }))
  const isAll = indices.length === report.models.length
  const groups = isAll
    ? report.groups
    : report.groups?.map((group) => ({ ...group, models: kept(group.models) }))
  const shown = {
    ...plotted,
    report: { ...report, models: kept(report.models), groups },
    details: kept(details),
  }
  const scope = `The ${isRanked(plotted) ? 'best' : 'first'} ${indices.length} of ${report.models.length} models are shown.`
  return figuresOf(shown).map((each) => {
    const figure = { ...each, models: indices }
    if (each.model === undefined)
      return isAll ? figure : { ...figure, scope, caption: `${each.caption} ${scope}` }
    const model = indices[each.model]
    return { ...figure, model, id: each.id.replace(/\d+$/, String(model + 1)) }
  })
}
