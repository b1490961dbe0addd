// What the summary says of where a model fails: in weak spots, and in groups.

import type { GroupModel, ModelReport, WeakSpot } from '../../analyses/report.js'
import { counted, grouped, percent, quoted, shortened } from '../../text.js'
import { amount, metric } from '../format.js'
import type { Findings } from '../report.js'
import { groupName, shownSlicings, worseFirst } from '../sections/slicings.js'
import { bestFirst } from '../sections/standings.js'
import { conditionsText, shownReasons } from '../sections/weak-spots.js'
import { amountOf, sentences, some } from './prose.js'

const MAX_TOLD = 3
const MAX_CONDITIONS = 200

/** Such as "ranks badly (ROC AUC 0.5123, against 0.8412 elsewhere)". */
function faultText(
  {
    reasons = [],
    rocAuc,
    othersRocAuc,
    observedPositives = NaN,
    expectedPositives = NaN,
  }: GroupModel | WeakSpot,
  whole: ModelReport,
): string {
  const counts = `${amountOf(observedPositives, 'positive')}, where the same scores elsewhere have ${amount(expectedPositives)}`
  const texts = {
    ranking: `ranks badly (ROC AUC ${metric(rocAuc)}, against ${metric(othersRocAuc)} elsewhere)`,
    underScored: `scores too low (${counts})`,
    overScored: `scores too high (${counts})`,
  }
  return shownReasons(reasons, whole)
    .map((reason) => texts[reason])
    .join(' and ')
}

function harmText(
  { reasons = [], operatingPoint: point }: GroupModel | WeakSpot,
  whole: ModelReport,
): string {
  if (!point) return ''
  const { tp, fn, fp, cost } = point
  const alarms = amountOf(Number(whole.operatingPoint?.fp), 'false alarm')
  const outcome = reasons.includes('overScored')
    ? `raises ${fp > 0 ? `${amount(fp)} of its ${alarms}` : 'no false alarms'}`
    : `catches ${amount(tp)} of ${amountOf(tp + fn, 'positive')}`
  const total = whole.operatingPoint?.cost
  return `There it ${outcome}${cost && total ? `, and its mistakes cost ${amount(cost)}, ${percent(cost / total)} of the total` : ''}.`
}

const leadersFirst = (findings: Findings) =>
  findings.details.length > 0 ? bestFirst(findings) : findings.report.models

function weakSpotsText(findings: Findings): string {
  const { search, models, rows } = findings.report
  if (!search) return ''
  const worstFirst = leadersFirst(findings)
    .flatMap((model) => (model.weakSpots ?? []).map((spot, place) => ({ model, spot, place })))
    .sort((left, right) => left.place - right.place)
  const told = worstFirst
    .slice(0, MAX_TOLD)
    .map(({ model, spot }) =>
      sentences(
        `Where ${shortened(conditionsText(spot, findings), MAX_CONDITIONS)} (${counted(spot.rows, 'row')}, ${percent(spot.rows / rows)}), ${quoted(model.score)} ${faultText(spot, model)}.`,
        harmText(spot, model),
      ),
    )
  const [unsearched, sound] = [null, 0].map((length) =>
    models
      .filter(({ weakSpots }) => (weakSpots?.length ?? null) === length)
      .map(({ score }) => quoted(score)),
  )
  const scope = `among ${grouped(search.candidates)} conditions on ${counted(search.columns.length, 'column')}`
  return sentences(
    ...told,
    worstFirst.length > MAX_TOLD &&
      `The tables have ${counted(worstFirst.length - MAX_TOLD, 'more weak spot')}.`,
    sound.length > 0 &&
      `No weak spot was found${sound.length < models.length ? ` for ${some(sound)}` : ''} ${scope}.`,
    unsearched.length > 0 &&
      `The rows could not be searched${unsearched.length < models.length ? ` for ${some(unsearched)}` : ''}.`,
    !search.hasAllPairs && 'Only the most promising pairs of columns were searched.',
    search.passedOver.length > 0 &&
      search.columns.length > 0 &&
      `Not searched: ${some(search.passedOver.map(quoted))}.`,
  )
}

function weakGroupsText(findings: Findings): string {
  const { models } = findings.report
  const slicings = shownSlicings(findings)
  if (slicings.length === 0) return ''
  const order = leadersFirst(findings).map((model) => models.indexOf(model))
  const weak = slicings.flatMap(({ by, groups }) =>
    worseFirst(groups, order).flatMap((group) => {
      const [first, ...others] = order.filter((model) => group.models[model].standing === 'worse')
      if (first === undefined) return []
      return sentences(
        `In ${quoted(groupName(group))} (${by}), ${quoted(models[first].score)} ${faultText(group.models[first], models[first])}.`,
        harmText(group.models[first], models[first]),
        others.length > 0 &&
          `${some(others.map((model) => quoted(models[model].score)))} ${others.length > 1 ? 'fail' : 'fails'} there too.`,
      )
    }),
  )
  const hasFew = slicings.some(({ groups }) =>
    groups.some((group) => group.models.some(({ standing }) => standing === 'few')),
  )
  return sentences(
    ...weak.slice(0, MAX_TOLD),
    weak.length > MAX_TOLD && 'Other groups are worse too: see the tables.',
    weak.length === 0 && 'No group was shown to be worse than the others.',
    hasFew && 'Some groups have too few positives or negatives to judge their ranking.',
  )
}

export const weaknessText = (findings: Findings) =>
  sentences(weakSpotsText(findings), weakGroupsText(findings))
