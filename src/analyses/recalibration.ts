// Fits a map from score to probability on the rows of `chooseOn`, and reports it beside the main
// rows' figures.

import type { Runner } from '../engine/pass.js'
import type { Steps } from '../engine/work.js'
import { hasBothClasses, type Totals } from '../metrics/fold.js'
import type { IsotonicMap } from '../metrics/isotonic.js'
import { reweighting } from '../metrics/prior.js'
import { givesProbabilities, type Recalibration } from '../metrics/probability.js'
import { fittedRowsFold } from '../metrics/separation.js'
import { spell } from '../option-names.js'
import { counted } from '../text.js'
import type { Analysis, Study } from './analysis.js'
import { fitLogits } from './calibration-fit.js'
import { foldingPass } from './folding-pass.js'

/** A fit to fewer rows of a class is mostly noise. Isotonic regression is freer, so needs more. */
const FEW_TO_FIT = { sigmoid: 30, isotonic: 100 }

const fittedRowsOf = ([logits, totals]: [boolean, Totals]) =>
  reweighting(fittedRowsFold({ logits }), totals)
const findingFitted = foldingPass('rows to fit', fittedRowsOf)

/** Null where the classes do not overlap, or the fit does not converge. */
function* fitSigmoid(
  run: Runner,
  { stored, models, plans }: Study,
  problem: number,
): Steps<Recalibration | null> {
  const { totals, logits: areLogits } = plans[problem]
  // Scores that are not probabilities go into the fit unchanged, as logits do.
  const logits = !!areLogits || !givesProbabilities(models[problem].spread, {})
  const plan: [boolean, Totals] = [logits, totals]
  const { summaries } = yield* run(findingFitted, { inputs: [{ stored: stored[problem], plan }] })
  const { join, finish } = fittedRowsOf(plan)
  const fitted = finish(summaries[0].reduce(join))
  if (!hasBothClasses(fitted)) return null
  const { free, centre } = yield* fitLogits(
    run,
    stored[problem],
    { logits, negativeScale: totals.negativeScale },
    fitted,
  )
  if (!free) return null
  const { slope, offset } = free.line
  return {
    method: 'sigmoid',
    input: logits ? 'score' : 'logit',
    slope,
    intercept: offset - slope * centre,
  }
}

/** Fits each model's recalibration. `study` is that of the `chooseOn` rows. */
export function* fitRecalibrations(run: Runner, study: Study): Steps {
  const { recalibrate } = study.table.setup.settings
  for (const [problem, model] of recalibrate ? study.models.entries() : []) {
    if (!hasBothClasses(study.plans[problem].totals)) model.recalibration = null
    else if (recalibrate === 'sigmoid') model.recalibration = yield* fitSigmoid(run, study, problem)
    else model.recalibration = { method: 'isotonic', ...(model.isotonic as IsotonicMap) }
  }
}

function doubtsOn({ models, plans }: Study, problem: number): (string | false)[] {
  const [{ recalibration: map, rocAuc }, { sampled }] = [models[problem], plans[problem]]
  const rows = `the rows of ${spell('chooseOn')}`
  if (!map) {
    const cause = hasBothClasses(sampled)
      ? 'a threshold separates their classes, or the fit does not converge'
      : 'they have only one class'
    return [
      `No map could be fitted on ${rows}: ${cause}. The figures that need probabilities are left out.`,
    ]
  }
  const { positiveRows, negativeRows } = sampled
  const fewer =
    positiveRows <= negativeRows
      ? counted(positiveRows, 'positive')
      : counted(negativeRows, 'negative')
  const isTurned = map.method === 'sigmoid' ? map.slope <= 0 : rocAuc < 0.5
  return [
    Math.min(positiveRows, negativeRows) < FEW_TO_FIT[map.method] &&
      `The map was fitted on only ${fewer}, which is too few to trust it. Fit it on more rows${map.method === 'isotonic' ? `, or use ${spell('recalibrate', 'sigmoid')}` : ''}.`,
    isTurned &&
      `On ${rows} a higher score means a lower risk, so a fit would turn the ranking round. ${map.method === 'sigmoid' ? 'The map is not used' : 'The map is flat instead'}. Check which class is positive.`,
  ]
}

export const recalibration: Analysis = {
  isWanted: ({ settings }) => !!settings.recalibrate && !settings.isChoosing,
  passes: [findingFitted],

  conclude({ study, report, warn }) {
    for (const [problem, model] of report.models.entries()) {
      const [{ spread, unmapped }, { recalibration: map, logits }] = [
        study.models[problem],
        study.plans[problem],
      ]
      const before = unmapped && givesProbabilities(spread, { logits }) ? unmapped : null
      model.recalibration = map ? { ...map, before } : null
      const chosenOn = study.chosenOn as Study
      for (const doubt of doubtsOn(chosenOn, problem)) warn(doubt, problem)
      const fitted = chosenOn.models[problem].spread
      warn(
        givesProbabilities(spread, { logits }) !== givesProbabilities(fitted, { logits }) &&
          `The scores run from ${spread.lowest} to ${spread.highest} here, but from ${fitted.lowest} to ${fitted.highest} in the rows of ${spell('chooseOn')}, so a map from those may not apply. Put both on one scale.`,
        problem,
      )
    }
  },
}
