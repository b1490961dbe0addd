// The steps that run on Spark's driver. They see labels, quantiles and partial results, never rows.

import type { Study } from '../../analyses/analysis.js'
import { planOf } from '../../analyses/plan.js'
import { withoutUndefined } from '../../analyses/report.js'
import { type Backend, MAX_CUTS, type Tally } from '../../backend/backend.js'
import { cutsFromSample, onlyKeyOf } from '../../engine/cuts.js'
import { tiePoints } from '../../engine/sweep.js'
import {
  emptyTallies,
  packTally,
  rangeIn,
  rowsOf,
  talliesFrom,
  tallyAt,
} from '../../engine/tallies.js'
import { runNow } from '../../engine/work.js'
import { RocsweepError } from '../../errors.js'
import { isMissing } from '../../input/decimal.js'
import { BinaryLabels } from '../../input/labels.js'
import { checkValue, NUMBER } from '../../input/options.js'
import { type ModelPlan, modelFold } from '../../metrics/model.js'
import type { Settings } from '../../options/settings.js'
import { renderJson } from '../../report/json.js'
import { conclude } from '../../study/conclude.js'
import { inProcessHost } from '../../study/host.js'
import { quoted } from '../../text.js'
import { type Sealed, seal, unseal } from './packets.js'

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

function settingsOf({ threshold, columns }: Job): Settings {
  return {
    weight: columns.weight === null ? undefined : true,
    threshold: threshold === null ? undefined : Number(threshold),
    plotPoints: true,
  }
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
  const plan = planOf(settingsOf(job), tallyAt(totals, 0))
  const ranges = Array.from({ length: cuts.length + 1 }, (_, range) => ({
    range,
    own: tallyAt(tallies, range),
    above: tallyAt(totals, range + 1),
    through: tallyAt(totals, range),
    plan,
    tie: onlyKeyOf(cuts, range),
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
  const rows = rowsOf(all)
  // Spark has done the scan and the sweep, and holds the rows.
  const study: Study = {
    table: {
      setup: { settings: settingsOf(job), scores: 1, rows },
      rows,
      scores: [{ name: score, isFloat32: false }],
      positiveLabel: job.positiveLabel,
      weightlessPositives: all.positives - plan.sampled.positiveRows,
      classNames: [],
      firstRows: new Float64Array(0),
      collected: [],
      stores: {},
      release() {},
    },
    stores: {},
    stored: [],
    folded: [],
    plans: [plan],
    models: [{ score, ...fold.finish(parts.reduce(fold.join)) }],
  }
  const whole = withoutUndefined({
    ...runNow(conclude(inProcessHost(backend), study)).report,
    dropped: 0,
    label,
    weight: weight ?? undefined,
    backend: backend.name,
  })
  return JSON.parse([...renderJson(whole)].join(''))
}
