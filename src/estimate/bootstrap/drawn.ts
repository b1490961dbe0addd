// Turns the sums of the bootstrap's passes into one model's figures in each replicate.

import { choiceFold, choiceScreen } from '../../metrics/choice.js'
import { decisionOf, ratesOf } from '../../metrics/decision.js'
import { hasBothClasses, type Totals } from '../../metrics/fold.js'
import type { ModelPlan } from '../../metrics/model.js'
import { giniOf } from '../../metrics/roc-auc.js'
import { FLAG_NOTHING, type Flagged } from '../../metrics/vertex.js'
import type { Settings } from '../../options/settings.js'
import { type Above, COST, type DrawnTotals, FLAGGED } from './areas.js'
import { type CurveFigures, type CurveSummary, flaggedOf, type Replicate } from './curves.js'

export function sumOfAll(lists: readonly Float64Array[]): Float64Array {
  return lists.reduce((total, list) => total.map((value, replicate) => value + list[replicate]))
}

/** What one model's replicates have drawn in all, and above each span. */
export class Drawn {
  readonly above: Above[] = []
  /** For each span, the fp, tp, fpCost and tpCost above it. */
  readonly sumsAbove: Float64Array[][] = []
  private readonly sums: Float64Array[]

  constructor(
    spans: DrawnTotals[],
    private readonly plan: ModelPlan,
    private readonly settings: Settings,
  ) {
    let sums = spans[0].sums.map((sum): Float64Array => new Float64Array(sum.length))
    const none = sums[0]
    for (const span of spans) {
      const [fp, tp] = [0, 1].map((side) => sumOfAll([sums[side], sums[side + FLAGGED]]))
      this.above.push({ fp, tp })
      const costs = [COST, COST + 1].map((sum) =>
        sums[sum] ? sumOfAll([sums[sum], sums[sum + FLAGGED]]) : none,
      )
      this.sumsAbove.push([fp, tp, ...costs])
      sums = sums.map((sum, index) => sumOfAll([sum, span.sums[index]]))
    }
    this.sums = sums
  }

  /** What each replicate's negatives are multiplied by, relative to its positives. */
  get scales(): Float64Array {
    return this.sums[0].map((_, replicate) => {
      const [negative, positive] = this.scalesOf(replicate)
      return negative / positive
    })
  }

  /**
   * `isFull` adds derived figures, such as Gini, which get intervals only if `metrics` names them.
   */
  figuresOf(
    replicate: number,
    lost: number,
    precise: number,
    hasThreshold: boolean,
    isFull: boolean,
  ): object[] {
    const [negative, positive] = [this.total(0, replicate), this.total(1, replicate)]
    const ranking = {
      rocAuc: 1 - lost / (2 * positive * negative),
      averagePrecision: negative > 0 ? precise / positive : NaN,
    }
    const [fpScale, tpScale] = this.scalesOf(replicate)
    const all: object[] = isFull ? [ranking, { gini: giniOf(ranking.rocAuc) }] : [ranking]
    if (!hasThreshold || !Number.isFinite(fpScale + tpScale)) return all
    const { costs, beta, zeroDivision } = this.plan
    const totals = this.totalsOf(replicate)
    const decision = decisionOf(this.flaggedOf(replicate), { totals, costs, beta, zeroDivision })
    // On small samples, merging these objects would cost more than the resampling.
    all.push(decision)
    if (isFull) all.push(ratesOf(decision, this.plan))
    return all
  }

  /** What the pass over curves needs of each replicate. One that cannot be scaled is left out. */
  replicatesFor({ choice, costs, drift }: CurveFigures): (Replicate | undefined)[] {
    return Array.from(this.sums[0], (_, replicate) => {
      const scales = this.scalesOf(replicate)
      if (!Number.isFinite(scales[0] + scales[1])) return undefined
      const totals = { ...this.plan.totals, ...this.totalsOf(replicate), weighted: true }
      if (!choice) return { scales, totals, floor: -Infinity }
      const known = this.sumsAbove.map((sums) => flaggedOf(sums, replicate, scales))
      const { meritAt } = choiceScreen(choice, totals, costs, drift)
      const floor = Math.max(...[...known, this.flaggedOf(replicate)].map(meritAt))
      return { scales, totals, floor }
    })
  }

  /** The figures at the threshold that this replicate would choose. */
  chosenIn(
    replicate: number,
    { totals }: Replicate,
    { choice = {}, drift }: CurveFigures,
    spans: CurveSummary[],
  ): object {
    const { costs, beta, zeroDivision } = this.plan
    const { join, finish } = choiceFold(choice, totals, costs, drift)
    const candidates = spans.flatMap(({ candidates }) => candidates[replicate] ?? [])
    const vertex = candidates.length > 0 ? finish(candidates.reduce(join)) : FLAG_NOTHING
    return decisionOf(vertex, { totals, costs, beta, zeroDivision, drift })
  }

  /** What the replicate flags at the sample's own threshold. */
  private flaggedOf(replicate: number): Flagged {
    const [fpScale, tpScale] = this.scalesOf(replicate)
    const at = (total: number) => this.sums[total]?.[replicate] ?? 0
    return {
      fp: at(FLAGGED) * fpScale,
      tp: at(FLAGGED + 1) * tpScale,
      fpCost: at(COST + FLAGGED) * fpScale,
      tpCost: at(COST + FLAGGED + 1) * tpScale,
    }
  }

  private totalsOf(replicate: number): Pick<Totals, 'positive' | 'negative' | 'positiveCost'> {
    const [fpScale, tpScale] = this.scalesOf(replicate)
    return {
      positive: this.total(1, replicate) * tpScale,
      negative: this.total(0, replicate) * fpScale,
      positiveCost: this.sums[COST] ? this.total(COST + 1, replicate) * tpScale : 0,
    }
  }

  private total(side: number, replicate: number): number {
    return this.sums[side][replicate] + this.sums[side + FLAGGED][replicate]
  }

  /**
   * Scales a replicate to the sample's total weight: class by class if stratified or reweighted.
   */
  private scalesOf(replicate: number): [negative: number, positive: number] {
    const { sampled, totals } = this.plan
    const { stratified, truePrevalence } = this.settings
    const [negative, positive] = [this.total(0, replicate), this.total(1, replicate)]
    if ((stratified || truePrevalence) && hasBothClasses(sampled))
      return [totals.negative / negative, totals.positive / positive]
    const scale = (totals.negative + totals.positive) / (negative + positive)
    return [scale, scale]
  }
}
