// The steps that run on Spark's driver. They see labels, quantiles and partial results, never rows.

import { conclude, withoutUndefined } from '../analysis/conclude.js'
import { planOf } from '../analysis/plan.js'
import { type Backend, MAX_CUTS, type Tally } from '../backend/backend.js'
import { cutsFromSample, onlyScoreOf } from '../engine/cuts.js'
import { tiePoints } from '../engine/sweep.js'
import {
  emptyTallies,
  packTally,
  rangeIn,
  rowsOf,
  talliesFrom,
  tallyAt,
} from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import { isMissing } from '../input/decimal.js'
import { BinaryLabels } from '../input/labels.js'
import { checkValue, NUMBER } from '../input/options.js'
import { balanceOf } from '../metrics/balance.js'
import { type ModelPlan, modelFold } from '../metrics/model.js'
import { renderJson } from '../report/json.js'
import { quoted } from '../text.js'
import { type Sealed, seal, unseal } from './frames.js'

/** Under this number, in place of a range's, goes the count of all rows, whatever their weight. */
export const ALL_ROWS = -1

/** What every step is told. Numbers that may be infinite come as text. */
export interface Job {
  columns: { label: string; score: string; weight: string | null }
  threshold: string | null
  cuts: Sealed<number[]>
  /** By range. Empty ranges are left out. */
  tallies: Record<number, Sealed<Tally>>
}

export interface Assignment {
  own: Tally
  above: Tally
  plan: ModelPlan
}

export function cutsOf({ cuts }: Job): Float64Array {
  return Float64Array.from(unseal(cuts))
}

function optionsOf({ threshold }: Job) {
  return { threshold: threshold === null ? undefined : Number(threshold), plotPoints: true }
}

export function classify(job: Job & { labels: string[]; positive: string | null }) {
  const place = `column ${quoted(job.columns.label)}`
  checkValue('threshold', Number(job.threshold), NUMBER)
  const known = new BinaryLabels(job.positive ?? undefined, '`positive`')
  for (const label of job.labels) {
    if (isMissing(label))
      throw new RocsweepError(
        'MISSING_VALUE',
        `${place}: ${quoted(label)} is a missing value. Filter such rows out first.`,
      )
    known.see(label, () => place)
  }
  return {
    positiveLabel: known.positiveLabel(place),
    classes: job.labels.map((label) => known.classOf(label)),
  }
}

export function cut({ quantiles, ranges }: { quantiles: string[]; ranges: number }) {
  const cuts = cutsFromSample(Float64Array.from(quantiles, Number), Math.min(ranges, MAX_CUTS))
  return { cuts: seal([...cuts]) }
}

/** Each range that holds rows, highest scores first. `tie` is its score, if it can hold only one. */
function rangesOf(job: Job) {
  const cuts = cutsOf(job)
  const tallies = emptyTallies(cuts.length + 1)
  for (let range = 0; range <= cuts.length; range++) {
    if (job.tallies[range]) rangeIn(tallies, range).set(packTally(unseal(job.tallies[range])))
  }
  const totals = talliesFrom(tallies)
  const plan = planOf(optionsOf(job), tallyAt(totals, 0), job.columns.weight !== null)
  const ranges = Array.from({ length: cuts.length + 1 }, (_, range) => ({
    range,
    own: tallyAt(tallies, range),
    above: tallyAt(totals, range + 1),
    through: tallyAt(totals, range),
    plan,
    tie: onlyScoreOf(cuts, range),
  }))
  return ranges.filter(({ own }) => rowsOf(own) > 0).reverse()
}

export function assign(job: Job) {
  const swept = rangesOf(job).filter(({ tie }) => tie === undefined)
  return Object.fromEntries(
    swept.map(({ range, own, above, plan }) => [range, seal<Assignment>({ own, above, plan })]),
  )
}

export function report(
  job: Job & { parts: Record<number, Sealed<unknown[]>>; positiveLabel: string },
  backend: Backend,
) {
  const ranges = rangesOf(job)
  const [{ plan }] = ranges
  const fold = modelFold(plan)
  const parts = ranges.map(({ range, tie, ...tallies }) => {
    if (tie !== undefined) return fold.of(tiePoints(tie, tallies))
    if (job.parts[range]) return unseal(job.parts[range])
    throw new RocsweepError(
      'WORKER_FAILED',
      'A range of scores went missing. If the DataFrame is not deterministic, write it out first.',
    )
  })
  const all = unseal(job.tallies[ALL_ROWS])
  const { label, score, weight } = job.columns
  const balance = balanceOf(
    { rows: rowsOf(all), positives: all.positives, positiveLabel: job.positiveLabel },
    plan.totals,
  )
  const study = conclude(
    backend,
    { balance, plan, models: [{ score, ...fold.finish(parts.reduce(fold.join)) }] },
    optionsOf(job),
  )
  const whole = withoutUndefined({
    ...study,
    dropped: 0,
    label,
    weight: weight ?? undefined,
    backend: backend.name,
  })
  return JSON.parse([...renderJson(whole)].join(''))
}
