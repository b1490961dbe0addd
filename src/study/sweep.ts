// Sweeps a scanned table: each problem's figures, for the whole and for the groups that are listed.

import type { NamedModel, Scanned, Study } from '../analyses/analysis.js'
import { askedForListed } from '../analyses/groups/index.js'
import { groupPlansOf } from '../analyses/groups/table.js'
import { reversedPlan, withOwnSpread } from '../analyses/reversed.js'
import { sampleOf } from '../analyses/sample.js'
import { countAll } from '../analyses/tallying.js'
import type { Runner } from '../engine/pass.js'
import { runningTotalsOf } from '../engine/ranges.js'
import { tallyAt } from '../engine/tallies.js'
import type { Steps } from '../engine/work.js'
import { cellOf, type Figures } from '../estimate/cell.js'
import { pairsOf } from '../estimate/comparison.js'
import { problemStore } from '../estimate/design.js'
import { estimate, layoutOf } from '../estimate/estimate.js'
import { planOf } from '../estimate/plan.js'
import { distributionOf } from '../metrics/distribution.js'
import { type Folded, type ModelPlan, thresholdOf } from '../metrics/model.js'
import { givesProbabilities } from '../metrics/probability.js'
import { areProbabilities } from '../metrics/spread.js'
import type { Vertex } from '../metrics/vertex.js'

/** What the model flags at its threshold. Only probabilities and logits have a default one. */
function flaggedOf(
  { chosen, spread }: Folded,
  figures: Figures,
  plan: ModelPlan,
): Vertex | undefined {
  const { tp, fp, tpCost = 0, fpCost = 0 } = figures
  const hasThreshold = plan.threshold !== undefined || plan.logits || areProbabilities(spread)
  return (
    chosen ?? (hasThreshold ? { threshold: thresholdOf(plan), tp, fp, tpCost, fpCost } : undefined)
  )
}

export function* sweepTable<Table extends Scanned>(
  run: Runner,
  table: Table,
  chosenOn?: Study<Table>,
): Steps<Study<Table>> {
  const { setup, scores } = table
  const { settings } = setup
  const stored = scores.map((_, score) => table.stores[problemStore(score)])
  const asked = scores.map(({ name }, score) =>
    planOf(settings, tallyAt(runningTotalsOf(stored[score]), 0), name),
  )
  const plans = asked.map(
    (plan, score): ModelPlan => ({
      ...(setup.reversed?.[score] ? reversedPlan(plan, settings) : plan),
      floatWidth: scores[score].floatWidth,
      ...(chosenOn &&
        plan.choice && { choice: undefined, threshold: chosenOn.models[score].flagged?.threshold }),
      recalibration: chosenOn?.models[score].recalibration,
    }),
  )

  const sample = sampleOf(table)
  // Groups use the whole table's thresholds, so they must wait if this sweep is to choose any.
  const areKnown = plans.every(({ choice }) => !choice)
  const listed = areKnown ? askedForListed(setup, groupPlansOf(settings, plans)) : []
  const pairs = pairsOf(
    scores.map(({ name }) => ({ score: name })),
    settings,
  )
  const { estimates, folded } = yield* estimate(
    run,
    sample,
    [{ division: 0, plans }, ...listed],
    pairs,
    plans,
  )
  const [{ columns, classesIn }, ...ofListed] = estimates
  const whole = cellOf(
    layoutOf(sample.design, plans),
    columns.map(([value]) => value),
    0,
    { classes: classesIn(0) },
  )

  const distributions = yield* countAll(
    run,
    folded.flatMap(({ quantiles }, score) =>
      quantiles ? { stored: stored[score], ...distributionOf(quantiles, plans[score].totals) } : [],
    ),
  )
  const models = folded.map((own, score): NamedModel => {
    const { chosen, ...rest } = own
    const figures = Object.assign(whole.figures[score], chosen)
    const { rocAuc, averagePrecision, ks, variance } = figures
    const model: NamedModel = {
      score: scores[score].name,
      ...rest,
      ...{ rocAuc, averagePrecision, ks, variance },
      flagged: settings.multiclass ? undefined : flaggedOf(own, figures, plans[score]),
      distribution: distributions[score],
    }
    if (!givesProbabilities(own.spread, plans[score]))
      model.calibration = model.decisionCurve = undefined
    if (!setup.reversed?.[score]) return model
    const { threshold, choice } = asked[score]
    return withOwnSpread(model, threshold !== undefined || !!choice || !!settings.logits)
  })
  return { table, stored, models, plans, whole, listed: areKnown ? ofListed : undefined, chosenOn }
}
