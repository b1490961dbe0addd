// The multiclass figures of each group. For each slicing, rows are partitioned by group, with their
// scores, their class and any prediction riding along. A row without a label is stored as a positive.

import { type Floats, MAX_ROWS } from '../backend/backend.js'
import { rangesFor } from '../engine/cuts.js'
import { GroupSweeper } from '../engine/group-sweep.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { keyCuts, nameAt } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { allocateRows, copyRows, gather, type Rows, reusable } from '../engine/rows.js'
import { PAUSE, type Work } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { counted, grouped } from '../text.js'
import type { Analysis, Setup } from './analysis.js'
import { classKeys, classPlacer, markClass } from './class-codes.js'
import { classCounter } from './class-counts.js'
import {
  confusionMatrix,
  DEFAULT_TOP_K,
  meanOf,
  multiclassOf,
  type Ranked,
  sum,
} from './class-figures.js'
import { type Frame, fieldsFor } from './frame.js'
import {
  AVERAGE_PRECISION,
  type GroupPlan,
  modelColumns,
  ROC_AUC,
  tableWidth,
  writeFigures,
} from './group-table.js'
import type { GroupReport, Multiclass, MulticlassGroup, MulticlassOptions } from './report.js'
import { countingGroups } from './segment-bins.js'
import { isOrdered, namesOf, PLAIN_SLICING } from './slicing.js'

/** About what a group's figures take as objects. */
const groupBytes = (classes: number) => 1500 + 300 * classes + 8 * classes ** 2

const rowStore = (slicing: number) => `class groups ${slicing}`
const slicingsOf = ({ slicings = [PLAIN_SLICING] }: Setup) => slicings

interface Plan extends MulticlassOptions {
  names: string[]
  scores: number
  hasPredictions: boolean
}

interface Found {
  name: string | null
  rows: number
  unlabelled: number
  multiclass: Multiclass
}

/** Some of a group's labelled rows. */
type Part = Frame & { labels: Int32Array }

/** One binary problem, with nothing but its areas. */
const AREAS_ONLY: GroupPlan = {
  negativeScale: 1,
  hasLabels: true,
  isJoined: false,
  hasRowCosts: false,
  leastForVariance: Infinity,
  leastJudged: Infinity,
  models: [{ score: '', whole: { rocAuc: NaN, averagePrecision: NaN, ks: NaN }, cutoff: NaN }],
}

const newSweeper = (engine: Engine) => new GroupSweeper(engine)

function joined(parts: Iterable<Rows>, size: number): Rows {
  let all: Rows | undefined
  let filled = 0
  for (const part of parts) {
    all ??= allocateRows({ fields: part.weights ? ['keys', 'weights'] : ['keys'] }, size)
    copyRows(part, all, filled)
    filled += part.keys.length
  }
  return all as Rows
}

/** The areas of `size` rows, which are sorted at once where they fit. */
function* areasOf(
  sweeper: GroupSweeper,
  parts: Iterable<Rows>,
  size: number,
): Work<Ranked['perClass'][0]> {
  const fits = size <= MAX_ROWS
  const group: Groups = {
    count: 1,
    names: { keys: new Float64Array(1) },
    negatives: [size],
    positives: [0],
    members: fits ? new Int32Array(0) : undefined,
    *slices() {
      for (const rows of fits ? [joined(parts, size)] : parts)
        yield { ...rows, riders: [rows.keys] }
    },
  }
  const table = Array.from({ length: tableWidth(1) }, () => new Float64Array(1))
  yield* writeFigures(sweeper, group, table, AREAS_ONLY, 0)
  yield PAUSE
  const own = modelColumns(table, 0)
  return { rocAuc: own[ROC_AUC][0], averagePrecision: own[AVERAGE_PRECISION][0] }
}

function balancedWeights({ labels, weights }: Part, supports: number[]): Float64Array {
  const shares = new Float64Array(labels.length)
  for (let row = 0; row < shares.length; row++)
    shares[row] = (weights ? weights[row] : 1) / (supports[labels[row]] || 1)
  return shares
}

function* rankedOf(
  sweeper: GroupSweeper,
  parts: () => Iterable<Part>,
  rows: number,
  supports: number[],
): Work<Ranked> {
  function* versusRest(classes: number[], isBalanced = false): Generator<Rows> {
    for (const part of parts()) {
      const weights = isBalanced ? balancedWeights(part, supports) : part.weights
      for (const index of classes) {
        const marks = markClass(part.labels, index, new Uint8Array(part.labels.length))
        yield { classes: marks, keys: part.scores[index], weights }
      }
    }
  }
  const perClass = supports.map(() => ({ rocAuc: NaN, averagePrecision: NaN }))
  const balanced: number[] = []
  if (sum(supports) === 0) return { perClass, oneVersusOne: NaN, pooled: NaN }
  for (const [index, support] of supports.entries()) {
    if (support === 0) continue
    perClass[index] = yield* areasOf(sweeper, versusRest([index]), rows)
    // Where all classes weigh the same, the AUC against the rest is the mean of those against each.
    balanced.push((yield* areasOf(sweeper, versusRest([index], true), rows)).rocAuc)
  }
  const pooled = yield* areasOf(sweeper, versusRest([...supports.keys()]), rows * supports.length)
  return { perClass, oneVersusOne: meanOf(balanced), pooled: pooled.rocAuc }
}

/** For each group, the places of its labelled rows in a slice. */
function placesOf({ classes }: Rows, { count, members }: Groups): number[][] {
  const places = Array.from({ length: count }, (): number[] => [])
  for (let row = 0; row < classes.length; row++)
    if (classes[row] === 0) places[members && count > 1 ? members[row] : 0].push(row)
  return places
}

const grouping: Pass<Plan, Found[]> = {
  name: 'class groups',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    const { names, scores } = plan
    const sweeper = workspace.shared(newSweeper)
    const place = classPlacer(names)
    function partOf({ riders = [], weights }: Rows, places: number[]): Part {
      const indices = Uint32Array.from(places)
      const pick = (values: Floats) => gather(values, indices, new Float64Array(indices.length))
      return {
        number: 0,
        classes: new Uint8Array(indices.length),
        classNames: names,
        scores: riders.slice(0, scores).map(pick),
        labels: place(pick(riders[scores])),
        predictions: plan.hasPredictions ? place(pick(riders[scores + 1])) : undefined,
        weights: weights && pick(weights),
      }
    }
    const found: Found[] = []
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const [slice] = groups.members ? groups.slices() : []
      const places = slice && placesOf(slice, groups)
      for (let group = 0; group < groups.count; group++) {
        const whole = slice && partOf(slice, places[group])
        const parts = function* (): Generator<Part> {
          if (whole) yield whole
          else for (const each of groups.slices()) yield partOf(each, placesOf(each, groups)[0])
        }
        const counter = classCounter(plan.topK ?? DEFAULT_TOP_K)
        for (const part of parts()) {
          counter.add(part)
          yield PAUSE
        }
        const counts = [counter.finish()]
        const rows = groups.negatives[group]
        const supports = confusionMatrix(names, counts).map(sum)
        const ranked = scores > 0 ? yield* rankedOf(sweeper, parts, rows, supports) : undefined
        found.push({
          name: nameAt(groups.names, group),
          rows,
          unlabelled: groups.positives[group],
          multiclass: multiclassOf(names, counts, ranked, plan),
        })
      }
    }
    return found
  },
}

/** The missing name comes last. */
function byName({ name: left }: Found, { name: right }: Found): number {
  if (left === null || right === null) return left === null ? 1 : -1
  return left < right ? -1 : 1
}

const bySize = (left: Found, right: Found) => right.rows - left.rows || byName(left, right)

/** What it collects says whether the rows come with predictions. */
export const classGroups: Analysis<boolean> = {
  isWanted: ({ settings }) => !!settings.by && !!settings.multiclass,
  passes: [grouping],

  scanStores(setup) {
    const fields = fieldsFor(setup.settings)
    const riders = setup.scores + 2
    const shape = { fields, riders, cuts: keyCuts(rangesFor(setup.rows, fields.length + riders)) }
    return Object.fromEntries(slicingsOf(setup).map((_, index) => [rowStore(index), shape]))
  },

  collect(_, workspace) {
    const takers = [reusable(Float64Array), reusable(Float64Array)]
    const takeMarks = reusable(Uint8Array)
    let hasPredictions = false
    function add({
      by = [],
      labels,
      predictions,
      classNames = [],
      scores,
      weights,
      classes: { length },
    }: Frame): void {
      hasPredictions ||= !!predictions
      const keys = [labels, predictions].map((codes, index) =>
        codes ? classKeys(codes, classNames, takers[index](length)) : takers[index](length).fill(0),
      )
      const classes = takeMarks(length).fill(+!labels)
      for (const [index, names] of by.entries())
        workspace.add(rowStore(index), { ...names, classes, weights, riders: [...scores, ...keys] })
    }
    return { add, addUnlabelled: add, finish: () => hasPredictions }
  },

  *conclude({ study, settings, collected, report, resultBytes, run, warn }) {
    const { setup, classNames: names } = study.table
    const slicings = slicingsOf(setup)
    const inputs = <Each>(plan: Each) =>
      slicings.map((_, index) => ({ stored: study.stores[rowStore(index)], plan }))
    const counts = (yield* run(countingGroups, {
      inputs: inputs(undefined),
      share: [0, 0.1],
    })).summaries.map(sum)
    const most = Math.floor(resultBytes / groupBytes(names.length))
    if (sum(counts) > most) {
      const message = `The figures of ${counted(sum(counts), 'group')} do not fit in memory: with ${names.length} classes there is room for ${grouped(most)}. Allow more memory, or make fewer groups.`
      throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['by', 'memory'] })
    }
    const { beta, zeroDivision, topK } = settings
    const plan = {
      names,
      scores: setup.scores,
      hasPredictions: collected.includes(true),
      beta,
      zeroDivision,
      topK,
    }
    const { summaries } = yield* run(grouping, {
      inputs: inputs(plan),
      effort: 1 + 3 * setup.scores,
      share: [0.1, 1],
    })
    const groups = slicings.flatMap((slicing, index) =>
      summaries[index]
        .flat()
        .sort(isOrdered(slicing) ? byName : bySize)
        .map(({ name, rows, unlabelled, multiclass }): MulticlassGroup => {
          const { group, keys } = namesOf(slicing, name)
          return {
            group,
            ...(slicing.by && { by: slicing.by, keys }),
            rows,
            ...(settings.isJoined && { unlabelled }),
            models: [],
            multiclass,
          }
        }),
    )
    if (slicings[0].by)
      report.slicings = slicings.map(({ by }, index) => ({ by, groups: counts[index] }))
    report.groups = groups as unknown as GroupReport[]
    const lacking = groups.filter(({ multiclass: { perClass } }) =>
      perClass.some(({ support, precision }) => support === 0 || Number.isNaN(precision)),
    ).length
    warn(
      lacking > 0 &&
        `In ${counted(lacking, 'group')}, some class has no rows or is never predicted. The figures that need it are undefined there.`,
    )
    warn(
      settings.ci &&
        'With more than two classes, the intervals are for the whole table. Groups have none.',
    )
  },
}
