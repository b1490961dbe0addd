// More than two classes. Each class's scores are swept once against the rest, with every row's true
// class riding along, which also sets the class against each other one.

import type { Floats } from '../backend/backend.js'
import { sumOf } from '../backend/sum.js'
import { reusable } from '../engine/rows.js'
import { emptyTally } from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import { totalsOf } from '../metrics/fold.js'
import { listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { type ClassCounts, classCounter } from './class-counts.js'
import { confusionMatrix, DEFAULT_TOP_K, meanOf, multiclassOf, sum } from './class-figures.js'
import { pooledAreas, pooledStores, pooler, poolingPass } from './pool.js'
import type { Multiclass } from './report.js'

function addByClass(
  placements: Float64Array,
  weights: Floats | undefined,
  labels: Floats,
  into: Float64Array,
): void {
  for (let row = 0; row < placements.length; row++)
    into[labels[row] | 0] += weights ? placements[row] * weights[row] : placements[row]
}

/** Hand and Till (2001): the mean over ordered pairs of classes, each on its own rows. */
function oneVersusOne(pairs: readonly Float64Array[], supports: readonly number[]): number {
  return meanOf(
    supports.flatMap((own, index) =>
      supports.map((other, rival) =>
        rival === index ? NaN : Math.min(1, pairs[index][rival] / (2 * own * other)),
      ),
    ),
  )
}

function warningsOf({ perClass, logLoss, mcc, kappa }: Multiclass): string[] {
  const absent = perClass.filter(({ support }) => support === 0).map((each) => each.class)
  const unused = perClass
    .filter(({ support, precision }) => support > 0 && Number.isNaN(precision))
    .map((each) => each.class)
  return [
    absent.length > 0 &&
      `No row has the class ${listed(absent)}, so its recall and AUC are undefined, and the averages skip them.`,
    unused.length > 0 &&
      `No row is predicted to be ${listed(unused)}, so its precision is undefined, and counts as 0 in the averages.`,
    Number.isNaN(logLoss) &&
      "Log loss is undefined, because some row's scores are not probabilities that add up to 1. So is the Brier score.",
    Number.isNaN(mcc) &&
      (Number.isNaN(kappa)
        ? 'MCC and kappa are undefined, because every row has the same class and is predicted to have it.'
        : 'MCC is undefined, because every row has the same class, or the same predicted class.'),
  ].filter((warning) => warning !== false)
}

/** In fewer rows than this, every row's scores may be in order by chance. */
const FEW_FOR_ORDER = 20

/** Some pipelines sort each row's scores, and list its classes beside them. A place then tells no class. */
function checkNotSorted(
  { study, collected, warn }: Conclusion<ClassCounts>,
  supports: number[],
): void {
  const { rows, scores } = study.table
  const isVaried = study.models.some(({ spread }) => spread.distinct > 1)
  const first = [0, scores.length - 1].find((_, side) =>
    collected.every(({ areSorted }) => areSorted[side]),
  )
  if (rows < FEW_FOR_ORDER || !isVaried || first === undefined) return
  const problem = `Every row's scores are sorted, highest ${first === 0 ? 'first' : 'last'}, but are read by their place.`
  const remedy = 'put each row in the order of the classes.'
  const arePlaced = scores.every(({ name }) => /^@\d+$|\[\d+\]$/.test(name))
  // A model may really always favour a class that holds most of the rows.
  if (arePlaced && supports[first] <= sum(supports) / 2)
    throw new RocsweepError('INVALID_INPUT', `${problem} To evaluate them, ${remedy}`, {
      options: ['score', 'classes'],
    })
  warn(`${problem} If the pipeline sorted them, the figures are wrong: ${remedy}`)
}

export const multiclass: Analysis<ClassCounts, Float64Array> = {
  isWanted: ({ settings }) => !!settings.multiclass,
  passes: [poolingPass],
  scanStores: pooledStores,

  collect({ settings }, workspace) {
    const counter = classCounter(settings.topK ?? DEFAULT_TOP_K)
    const pool = pooler(workspace)
    return {
      add(frame) {
        counter.add(frame)
        pool(frame)
      },
      finish: counter.finish,
    }
  },

  rider() {
    const take = reusable(Float64Array)
    return ({ labels = new Int32Array(0) }) => {
      const values = take(labels.length)
      values.set(labels)
      return values
    }
  },

  /** For each other class: twice the pairs that this class wins against it, plus those tied. */
  foldRows: ({ setup }) => ({
    of({ negatives, weights }, labels, placementsOf) {
      const pairs = new Float64Array(setup.scores)
      addByClass(placementsOf().subarray(0, negatives), weights, labels, pairs)
      return pairs
    },
    join: (left, right) => left.map((pairs, index) => pairs + right[index]),
  }),

  *conclude(conclusion) {
    const { study, settings, collected, folded } = conclusion
    const { classNames } = study.table
    const supports = confusionMatrix(classNames, collected).map(sum)
    // This refuses weights whose total is 0, or out of range.
    totalsOf({ ...emptyTally(), tp: sumOf(sum(supports)) }, true)
    checkNotSorted(conclusion, supports)
    const ranked =
      study.models.length > 0
        ? {
            perClass: study.models,
            oneVersusOne: oneVersusOne(folded, supports),
            pooled: (yield* pooledAreas(conclusion)).rocAuc,
          }
        : undefined
    const figures = multiclassOf(classNames, collected, ranked, settings)
    conclusion.report.multiclass = figures
    for (const warning of warningsOf(figures)) conclusion.warn(warning)
  },
}
