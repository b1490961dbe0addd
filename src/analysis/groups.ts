// Each segment's figures, at the threshold of the whole.

import type { Backend, Rows } from '../backend/backend.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import { countOnes, pickRows, sliceRows } from '../engine/rows.js'
import { sweepRows } from '../input/arrays.js'
import type { Coding } from '../input/dictionary.js'
import { type OperatingPoint, operatingPointOf } from '../metrics/decision.js'
import { foldSweep, hasBothClasses, totalsIn } from '../metrics/fold.js'
import { type ModelPlan, modelFold } from '../metrics/model.js'
import { scaledBy } from '../metrics/prior.js'
import type { Examined, NamedModel } from './examined.js'
import { type AcrossGroups, type GroupModel, type GroupReport, rankingFiguresOf } from './report.js'
import { rowsByModel, type Sample } from './sample.js'

const UNRANKED = { rocAuc: NaN, averagePrecision: NaN, prAuc: NaN, ks: NaN, flagged: undefined }

/** A counting sort: the rows in order of group, and where each group starts. */
function sortByGroup({ codes, names }: Coding): { order: Uint32Array; starts: Uint32Array } {
  const starts = new Uint32Array(names.length + 1)
  for (const code of codes) starts[code + 1]++
  for (let code = 0; code < names.length; code++) starts[code + 1] += starts[code]
  const cursors = starts.slice()
  const order = new Uint32Array(codes.length)
  for (let row = 0; row < codes.length; row++) order[cursors[codes[row]]++] = row
  return { order, starts }
}

/** A million groups must still fit in one JSON document, so each has only these. */
function mainRatiosOf(point: OperatingPoint): GroupModel['operatingPoint'] {
  const { threshold, tp, fp, tn, fn, accuracy, precision, recall, specificity, f1, f2, mcc } = point
  const main = { threshold, tp, fp, tn, fn, accuracy, precision, recall, specificity, f1, f2, mcc }
  return point.cost === undefined ? main : Object.assign(main, { cost: point.cost })
}

/** The figures, and the weight that they carry in the mean: 0 if they are undefined. */
function evaluateGroup(
  backend: Backend,
  rows: Rows,
  { score, flagged, isFloat32 }: NamedModel,
  whole: ModelPlan,
): [GroupModel, number] {
  return sweepRows(backend, rows, (sweep) => {
    const sampled = totalsIn(sweep.total, whole.sampled.weighted)
    const totals = scaledBy(sampled, whole.totals.negativeScale)
    const weight = totals.positive + totals.negative
    const plan = {
      sampled,
      totals,
      costs: whole.costs,
      zeroDivision: whole.zeroDivision,
      threshold: flagged?.threshold,
      isFloat32,
    }
    const model = weight > 0 ? foldSweep(sweep, modelFold(plan)) : UNRANKED
    const operatingPoint =
      flagged && model.flagged ? mainRatiosOf(operatingPointOf(model.flagged, plan)) : null
    // For a million groups, spreading would take seconds longer.
    const figures = Object.assign(rankingFiguresOf(score, model), { operatingPoint })
    return [figures, hasBothClasses(totals) ? weight : 0]
  })
}

/** The groups, largest first, and each model's mean over those that have both classes. */
export function groupsOf(
  backend: Backend,
  { models, plan }: Examined,
  sample: Sample,
  by: Coding,
): { groups: GroupReport[]; means: AcrossGroups[] } {
  const { order, starts } = sortByGroup(by)
  const size = (code: number) => starts[code + 1] - starts[code]
  const name = (code: number) => by.names[code] ?? ''
  const codes = [...by.names.keys()].sort(
    (left, right) => size(right) - size(left) || (name(left) < name(right) ? -1 : 1),
  )
  const groups: GroupReport[] = []

  const means = rowsByModel(sample).map((unsorted, model) => {
    const sorted = pickRows(unsorted, order)
    const sums = { weight: sumOf(0), rocAuc: sumOf(0), averagePrecision: sumOf(0), ks: sumOf(0) }
    let skipped = 0
    for (const [index, code] of codes.entries()) {
      const rows = sliceRows(sorted, starts[code], starts[code + 1])
      const [figures, weight] = evaluateGroup(backend, rows, models[model], plan)
      const positives = countOnes(rows.classes)
      if (model > 0) groups[index].models.push(figures)
      else
        groups.push({
          group: by.names[code],
          rows: size(code),
          positives,
          negatives: size(code) - positives,
          models: [figures],
        })
      skipped += +(weight === 0)
      if (weight === 0) continue
      addTo(sums.weight, weight)
      for (const figure of ['rocAuc', 'averagePrecision', 'ks'] as const)
        addTo(sums[figure], weight * figures[figure])
    }
    const mean = (figure: keyof typeof sums) => totalOf(sums[figure]) / totalOf(sums.weight)
    return {
      groups: codes.length - skipped,
      skipped,
      rocAuc: mean('rocAuc'),
      averagePrecision: mean('averagePrecision'),
      ks: mean('ks'),
    }
  })
  return { groups, means }
}
