// How far each model's scores have moved from those of earlier rows. Both tables are stored at the
// same cuts and swept as one, with the earlier rows as negatives and these as positives.

import type { Tally } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import { totalOf } from '../backend/sum.js'
import { nextAbove, rangesFor } from '../engine/cuts.js'
import { runningTotalsOf } from '../engine/ranges.js'
import { reusable, withoutWeightless } from '../engine/rows.js'
import { joinStored, type Stored, type StoreShape } from '../engine/store.js'
import { tallyAt } from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import type { Frame } from '../estimate/frame.js'
import type { Totals } from '../metrics/fold.js'
import {
  decileScoresFold,
  SHIFT_LIMITS,
  type Stability,
  shiftOf,
  stabilityOf,
} from '../metrics/psi.js'
import { twoSampleFold } from '../metrics/two-samples.js'
import { spell } from '../option-names.js'
import type { Analysis, Scanned } from './analysis.js'
import { foldingPass, totalsOfStore } from './folding-pass.js'
import { binningGroups, countingGroups } from './groups/reference-bins.js'
import type { ModelReport } from './report.js'
import { countAll } from './tallying.js'

/** The reference fixes the cuts before the size of the other table is known. */
const MIN_RANGES = 128

export const driftStore = (score: number) => `drift ${score}`

export const decilesPass = foldingPass('reference', decileScoresFold)
export const gapsPass = foldingPass('drift', (plan: [Totals, boolean]) => twoSampleFold(...plan))

/** A request to `countAll` for each class's weight in each bin. A bin includes its upper edge. */
export function weightsInBins(stored: Stored, edges: readonly number[]) {
  const scores = Float64Array.from(
    edges.filter((edge) => edge < Infinity),
    nextAbove,
  )
  function finish(tallies: Tally[]): Record<'tp' | 'fp', number[]> {
    const from = [tallyAt(runningTotalsOf(stored), 0), ...tallies]
    // Emptiness is tested on row counts, since two sums of equal weights can differ by rounding.
    const weightsOf = (side: 'tp' | 'fp', rows: 'positives' | 'negatives') =>
      Array.from({ length: edges.length + 1 }, (_, bin) => {
        const [own, next] = [from[bin], from[bin + 1]]
        if ((own?.[rows] ?? 0) === (next?.[rows] ?? 0)) return 0
        return totalOf(own[side]) - (next ? totalOf(next[side]) : 0)
      })
    return { tp: weightsOf('tp', 'positives'), fp: weightsOf('fp', 'negatives') }
  }
  return { stored, scores, finish }
}

/** A score that either table holds as float32 is compared as one, so that ties stay ties. */
function isNarrow(tables: readonly Scanned[], score: number): boolean {
  return tables.some(({ scores }) => scores[score].floatWidth < 64)
}

export function differentScores(problem: string): RocsweepError {
  const message = `${problem} Drift needs the same score columns in both. Name them with ${spell('score')}.`
  return new RocsweepError('UNKNOWN_COLUMN', message, { options: ['score', 'reference'] })
}

function sumOfSquares(weights: Floats): number {
  let sum = 0
  for (let row = 0; row < weights.length; row++) sum += weights[row] * weights[row]
  return sum
}

/** Kish's effective sample size, from the squared weights that this analysis collected. */
export function effectiveRowsIn({ collected }: Scanned, weight: number): number {
  // No other analysis collects a number.
  const squares = collected.flat().filter((each) => typeof each === 'number')
  return weight ** 2 / squares.reduce((sum, each) => sum + each, 0)
}

export const DRIFT_REMEDY = "Check the model's inputs and its threshold."

export function driftWarning(stability: Stability): string | undefined {
  const [psi, byChance] = [stability.psi, stability.psiByChance].map((each) => each.toFixed(3))
  const shift = shiftOf(stability)
  if (shift === 'small') return undefined
  return shift === 'unclear'
    ? `There are too few rows to tell whether the scores have moved: PSI is ${psi}, but chance gives up to ${byChance}.`
    : `The scores have moved ${shift === 'large' ? 'far' : 'somewhat'} from the reference: PSI is ${psi}, above the usual limit of ${SHIFT_LIMITS[shift]} and more than chance gives. ${DRIFT_REMEDY}`
}

/** What it collects is the sum of the squared weights. */
export const drift: Analysis<number> = {
  isWanted: ({ settings, scores }) => !!settings.reference && scores > 0,
  passes: [decilesPass, gapsPass, countingGroups, binningGroups],

  scanStores({ settings: { referenceShapes, weight }, scores, rows }) {
    const own: StoreShape = {
      fields: weight ? ['keys', 'weights'] : ['keys'],
      cuts: Math.max(MIN_RANGES, rangesFor(2 * rows)),
    }
    const shapes = referenceShapes ?? Array.from({ length: scores }, () => own)
    if (shapes.length !== scores)
      throw differentScores(`The reference has ${shapes.length} scores, and these rows ${scores}.`)
    return Object.fromEntries(shapes.map((shape, score) => [driftStore(score), shape]))
  },

  collect({ settings: { referenceShapes } }, workspace) {
    const [takeClasses, takeOnes] = [reusable(Uint8Array), reusable(Float64Array)]
    const needsWeights = referenceShapes?.[0].fields.includes('weights')
    let squares = 0
    function add(frame: Frame): void {
      const { length } = frame.classes
      const classes = takeClasses(length).fill(referenceShapes ? 1 : 0)
      const weights = frame.weights ?? (needsWeights ? takeOnes(length).fill(1) : undefined)
      squares += frame.weights ? sumOfSquares(frame.weights) : length
      for (const [score, keys] of (frame.ownScores ?? frame.scores).entries())
        workspace.add(driftStore(score), withoutWeightless({ classes, keys, weights }), frame.isAll)
    }
    return { add, addUnlabelled: add, finish: () => squares }
  },

  *conclude({ study, settings, report, warn, run }) {
    const { table } = study
    const { stores } = table
    const reference = study.reference as Scanned
    const inputs = table.scores.map((_, score) => {
      const stored = joinStored([stores[driftStore(score)], reference.stores[driftStore(score)]])
      const plan = [totalsOfStore(stored), isNarrow([table, reference], score)]
      return { stored, plan: plan as [Totals, boolean] }
    })
    const { summaries } = yield* run(gapsPass, { inputs })
    // Without labels, no other analysis has anything to say of a model.
    report.models ??= table.scores.map(({ name }) => ({ score: name }) as ModelReport)

    const { referenceBins = [] } = settings
    const binned = yield* countAll(
      run,
      referenceBins.map(({ edges }, score) => weightsInBins(inputs[score].stored, edges)),
    )
    for (const [score, bins] of referenceBins.entries()) {
      const { plan } = inputs[score]
      const [{ positive, positiveRows: rows }] = plan
      const { join, finish } = twoSampleFold(...plan)
      const effectiveRows = effectiveRowsIn(table, positive)
      const stability = stabilityOf(bins, { weights: binned[score].tp, rows, effectiveRows })
      report.models[score].drift = { ...stability, ks: finish(summaries[score].reduce(join)) }
      warn(driftWarning(stability), score)
    }
  },
}
