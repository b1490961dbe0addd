// Turns a cell's replicates into intervals. Differences and means are taken within each replicate.

import { fBetaOf } from '../../metrics/confusion.js'
import { percentileInterval, percentileP } from '../../metrics/interval.js'
import type { Settings } from '../../options/settings.js'
import { DEFAULT_LEVEL } from '../../options/types.js'
import type { Intervals, Resampled } from '../cell.js'
import { gapOf, type Pair } from '../comparison.js'
import { meanOf, sum } from '../means.js'
import type { CellReplicates, Replicates } from './resample.js'

export function intervalsOf(replicates: Replicates, level: number): Intervals {
  return Object.fromEntries(
    Object.entries(replicates).map(([name, values]) => [name, percentileInterval(values, level)]),
  )
}

export function differenceOf(first: Float64Array, second: Float64Array, level: number) {
  const gaps = first.map((value, replicate) => gapOf(value, second[replicate]))
  const interval = percentileInterval(gaps, level)
  return { interval, p: percentileP(gaps, interval) }
}

function taskReplicates(
  { problems, classes }: CellReplicates,
  { multiclass, multilabel }: Settings,
): Replicates {
  const drawn = problems.map(({ figures }) => figures).filter(({ rocAuc }) => rocAuc)
  if (drawn.length === 0 || !(multiclass || multilabel)) return classes
  const each = (name: string, at: number) => drawn.map((figures) => figures[name]?.[at] ?? NaN)
  const derived = (derive: (at: number) => number) => drawn[0].rocAuc.map((_, at) => derive(at))
  const macro = (name: string) => derived((at) => meanOf(each(name, at)))
  if (multiclass) return { ...classes, rocAucOvr: macro('rocAuc') }
  const total = (name: string, at: number) => sum(each(name, at).map((count) => count || 0))
  return {
    macroRocAuc: macro('rocAuc'),
    macroAveragePrecision: macro('averagePrecision'),
    ...(drawn.every(({ f1 }) => f1) && {
      macroF1: macro('f1'),
      microF1: derived((at) => fBetaOf(total('tp', at), total('fp', at), total('fn', at), 1)),
    }),
  }
}

export function resampledOf(
  replicates: CellReplicates,
  pairs: Pair[],
  settings: Settings,
): Resampled {
  const { level = DEFAULT_LEVEL, referenceGroup } = settings
  const all = replicates.problems.map(({ figures }) => figures)
  return {
    problems: all.map((figures) => intervalsOf(figures, level)),
    differences: pairs.map(([a, b]) =>
      Object.fromEntries(
        Object.keys(all[a])
          .filter((name) => name in all[b])
          .map((name) => [name, differenceOf(all[a][name], all[b][name], level)]),
      ),
    ),
    task: intervalsOf(taskReplicates(replicates, settings), level),
    rocAucs:
      referenceGroup === undefined
        ? undefined
        : all.map(({ rocAuc }) => rocAuc ?? new Float64Array(0)),
  }
}
