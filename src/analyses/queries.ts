// Ranking within each user or query, of which only the means are kept. Every figure is a sum over a
// query's points, so each block adds its share to the means, and nothing is held for a query.

import type { Field, Sum } from '../backend/backend.js'
import type { CellBlocks } from '../backend/study-kernels.js'
import { addAll, joinSums, sumOf, totalOf } from '../backend/sum.js'
import { rangesFor } from '../engine/cuts.js'
import { GroupSweeper, type GroupTotals } from '../engine/group-sweep.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts, withoutTexts } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { type Rows, reusable } from '../engine/rows.js'
import { joinStored, type StoreShape } from '../engine/store.js'
import { PAUSE } from '../engine/work.js'
import { isTask } from '../estimate/design.js'
import { classesFor, withLabel } from '../estimate/sample.js'
import { hasBothClasses } from '../metrics/fold.js'
import { Discounts, writeTopK } from '../metrics/top-k.js'
import type { Analysis, Setup } from './analysis.js'

interface QueryPlan {
  models: number
  depths: readonly number[]
}

interface QuerySums {
  count: number
  withPositive: number
  /** The rows of the queries that have both classes. */
  rankedRows: number
  /** For each model: ROC AUC times rows, and then hits, recall and NDCG at each depth. */
  sums: Sum[][]
}

function joinQuerySums(left: QuerySums, right: QuerySums): QuerySums {
  return {
    count: left.count + right.count,
    withPositive: left.withPositive + right.withPositive,
    rankedRows: left.rankedRows + right.rankedRows,
    sums: left.sums.map((sums, model) =>
      sums.map((sum, index) => joinSums(sum, right.sums[model][index])),
    ),
  }
}

/** A query with no scored row does not count. */
function countQueries({ count, positives }: Groups, totals: GroupTotals, into: QuerySums): void {
  for (let query = 0; query < count; query++) {
    const [positive, negative] = [totals.positive[query], totals.negative[query]]
    if (positive + negative === 0) continue
    into.count++
    into.withPositive += +(positives[query] > 0)
    if (positive > 0 && negative > 0) into.rankedRows += positive + negative
  }
}

export const UNSCORED = 'unscored'

/** Rival models share their rows' classes, and so one store. Each label or class needs its own. */
const storesOf = ({ settings, scores }: Setup) =>
  Array.from({ length: isTask(settings) ? scores : 1 }, (_, at) => `queries ${at}`)

const modelsInStore = ({ settings, scores }: Setup) => (isTask(settings) ? 1 : scores)

export function queriesShape(setup: Setup): StoreShape {
  const [{ settings, rows }, scores] = [setup, modelsInStore(setup)]
  const fields: Field[] = settings.hasUnscored ? ['keys', 'weights'] : ['keys']
  return { fields, riders: scores, cuts: keyCuts(rangesFor(rows, fields.length + scores)) }
}

/**
 * Rows for relevant items that were never scored. Their weight of 0 keeps them out of the ranks.
 */
export function unscoredRows(keys: Float64Array, models: number): Rows {
  const zeros = new Float64Array(keys.length)
  return {
    keys,
    classes: new Uint8Array(keys.length).fill(1),
    weights: zeros,
    riders: Array(models).fill(zeros),
  }
}

/** Writes what each query's block adds to its ROC AUC, times its rows. */
function writeAreas(
  { points: { tp, fp }, firsts, lasts }: CellBlocks,
  { positive, negative }: GroupTotals,
  into: Float64Array,
): void {
  for (let query = 0; query < into.length; query++) {
    const pairs = positive[query] * negative[query]
    const last = pairs > 0 ? lasts[query] : 0
    let doubleArea = 0
    for (let point = firsts[query]; point < last; point++)
      doubleArea += (fp[point + 1] - fp[point]) * (tp[point + 1] + tp[point])
    into[query] = pairs && (doubleArea / (2 * pairs)) * (positive[query] + negative[query])
  }
}

function toolsOf(engine: Engine) {
  return {
    sweeper: new GroupSweeper(engine),
    discounts: new Discounts(),
    columns: Array.from({ length: 6 }, () => reusable(Float64Array)),
  }
}

const querying: Pass<QueryPlan, QuerySums> = {
  name: 'queries',
  stage: 'grouping',
  *run({ stored, span, plan: { models, depths }, workspace }) {
    const { sweeper, discounts, columns } = workspace.shared(toolsOf)
    const sums = Array.from({ length: models }, () =>
      Array.from({ length: 1 + 3 * depths.length }, () => sumOf(0)),
    )
    const found: QuerySums = { count: 0, withPositive: 0, rankedRows: 0, sums }
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const { count } = groups
      const [positive, negative, relevant, ...terms] = columns.map((take) => take(count))
      const totals = { positive, negative }
      relevant.set(groups.positives)
      for (const [model, own] of sums.entries()) {
        yield* sweeper.sweep(groups, model, totals, (blocks) => {
          writeAreas(blocks, totals, terms[0])
          addAll(own[0], terms[0], 0, count)
          for (const [depth, k] of depths.entries()) {
            writeTopK(blocks, relevant, k, discounts, terms)
            for (const [figure, values] of terms.entries())
              addAll(own[1 + 3 * depth + figure], values, 0, count)
          }
        })
      }
      countQueries(groups, totals, found)
    }
    return found
  },
}

/** Rounding must not take a mean of perfect rankings past 1. */
const meanOf = (sum: Sum, count: number) => Math.min(1, totalOf(sum) / count)

export const queries: Analysis = {
  isWanted: ({ settings }) => !!settings.query && !settings.hasNoLabels,
  passes: [querying],

  scanStores: (setup) =>
    Object.fromEntries(storesOf(setup).map((name) => [name, queriesShape(setup)])),

  collect(setup, workspace) {
    const { settings } = setup
    const [takeOnes, takeClasses] = [reusable(Float64Array), reusable(Uint8Array)]
    return {
      add(frame) {
        const { query, scores, isAll } = frame
        const names = settings.hasUnscored
          ? { keys: withoutTexts(query as Keys), weights: takeOnes(frame.classes.length).fill(1) }
          : (query as Keys)
        for (const [at, store] of storesOf(setup).entries()) {
          const riders = isTask(settings) ? [scores[at]] : scores
          workspace.add(
            store,
            withLabel({ ...names, classes: classesFor(frame, at, takeClasses), riders }),
            isAll,
          )
        }
      },
    }
  },

  *conclude({ study, settings: { at: depths = [] }, report, warn, run }) {
    const { setup, stores } = study.table
    const plan = { models: modelsInStore(setup), depths }
    const inputs = storesOf(setup).map((name) => ({
      stored: joinStored([name, UNSCORED].flatMap((each) => stores[each] ?? [])),
      plan,
    }))
    const found = (yield* run(querying, { inputs })).summaries.map((spans) =>
      spans.reduce(joinQuerySums),
    )
    for (const [index, model] of report.models.entries()) {
      const { count, withPositive, rankedRows, sums } = found[Math.floor(index / plan.models)]
      const [areas, ...tops] = sums[index % plan.models]
      const at = depths.map((k, depth) => {
        const [hits, recalls, ndcgs] = tops.slice(3 * depth)
        return {
          k,
          precision: meanOf(hits, k * withPositive),
          recall: meanOf(recalls, withPositive),
          ndcg: meanOf(ndcgs, withPositive),
        }
      })
      model.queries = { count, rocAuc: meanOf(areas, rankedRows), at }
    }
    warn(
      found.every(({ rankedRows }) => rankedRows === 0) &&
        hasBothClasses(study.plans[0].sampled) &&
        'No query has both classes, so ROC AUC within queries is undefined. Check that the column holds users or queries, and not ids of rows.',
    )
  },
}
