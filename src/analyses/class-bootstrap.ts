// Intervals for the multiclass figures, from the draws of the binary bootstrap. A row's count in a
// replicate depends only on its number, so the confusion matrix and every class's AUC see one sample.

import type { Floats } from '../backend/backend.js'
import { MAX_REPLICATES } from '../backend/resampler.js'
import { rangesFor } from '../engine/cuts.js'
import { keyCuts, keysOfNumbers } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import { PAUSE, type Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { labelKey } from '../input/labels.js'
import type { RatioOptions } from '../metrics/confusion.js'
import { percentileInterval } from '../metrics/interval.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { counted, listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { DEFAULT_REPLICATES } from './bootstrap.js'
import { classKeys, classPlacer } from './class-codes.js'
import { likeliestClasses } from './class-counts.js'
import { agreementOf, meanOf, ratiosOf, sum } from './class-figures.js'
import { fieldsFor, rowMarker } from './frame.js'
import type { Multiclass } from './report.js'
import { Drawer, type Draws, summingAreas, totalling } from './resampling.js'
import { FEW_FOR_INTERVAL } from './warnings.js'

const STORE = 'class cells'
const [MARK, LABEL, PREDICTION] = [0, 1, 2]
const REPLICATE_BYTES = 100
/** The most classes times replicates that are drawn at once. */
const MAX_TOTALS = 2 ** 14
/** With fewer rows than this right, or wrong, the intervals are too narrow. */
const FEW_OUTCOMES = 10

/** For each class, its weight in each replicate. */
type Margins = Record<'tp' | 'fp' | 'fn', Float64Array[]>

function addInto(total: Float64Array, terms: Float64Array): Float64Array {
  for (let at = 0; at < total.length; at++) total[at] += terms[at]
  return total
}

function rowsByCell(
  labels: Int32Array,
  predictions: Int32Array,
  classes: number,
): Map<number, number[]> {
  const cells = new Map<number, number[]>()
  for (let row = 0; row < labels.length; row++) {
    const cell = labels[row] * classes + predictions[row]
    const rows = cells.get(cell)
    if (rows) rows.push(row)
    else cells.set(cell, [row])
  }
  return cells
}

function countRows(
  labels: Int32Array,
  predictions: Int32Array,
  weights: Floats | undefined,
  counts: { rows: number[]; right: number; wrong: number },
): void {
  for (let row = 0; row < labels.length; row++) {
    if (weights?.[row] === 0) continue
    counts.rows[labels[row]]++
    if (labels[row] === predictions[row]) counts.right++
    else counts.wrong++
  }
}

const drawingCells: Pass<Draws & { names: string[] }, Margins> = {
  name: 'bootstrap classes',
  stage: 'resampling',
  *run({ stored, span, plan, workspace: { engine } }) {
    const { names, replicates } = plan
    const drawer = new Drawer(engine.backend, plan)
    const place = classPlacer(names)
    const [tp, fp, fn] = [0, 1, 2].map(() => names.map(() => new Float64Array(replicates)))
    for (const range of walkRanges(engine, stored, span)) {
      for (const slice of range?.slices() ?? []) {
        const { riders = [], weights } = slice
        const units = drawer.unitsOf(slice)
        for (const [cell, rows] of rowsByCell(
          place(riders[LABEL]),
          place(riders[PREDICTION]),
          names.length,
        )) {
          drawer.kernel.sums[0].fill(0)
          yield* drawer.draw(units, weights, new Uint8Array(rows.length), Uint32Array.from(rows))
          const [label, prediction] = [Math.floor(cell / names.length), cell % names.length]
          for (const total of label === prediction ? [tp[label]] : [fn[label], fp[prediction]])
            addInto(total, drawer.kernel.sums[0])
        }
      }
      yield PAUSE
    }
    return { tp, fp, fn }
  },
}

function figuresOf(spans: Margins[], replicate: number, options: RatioOptions) {
  const [tp, fp, fn] = (['tp', 'fp', 'fn'] as const).map((name) =>
    spans[0][name].map((_, index) => sum(spans.map((span) => span[name][index][replicate]))),
  )
  const [supports, predicted] = [fn, fp].map((wrong) =>
    wrong.map((weight, index) => weight + tp[index]),
  )
  return {
    accuracy: sum(tp) / sum(supports),
    ...agreementOf(supports, predicted, sum(tp), options),
    macroF1: meanOf(tp.map((right, index) => ratiosOf(right, fp[index], fn[index], options).f1)),
  }
}

/** For each class, its ROC AUC against the rest in each replicate. */
function* areasOf(
  { study, run }: Conclusion,
  draws: Draws,
  shareOf: (step: number) => [number, number],
): Steps<Float64Array[]> {
  const zeros = (): Float64Array => new Float64Array(draws.replicates)
  const effort = Math.max(1, draws.replicates / 16)
  const totals = yield* run(totalling, {
    effort,
    share: shareOf(1),
    inputs: study.stored.map((stored) => ({ stored, plan: { ...draws, cutoff: NaN } })),
  })
  const drawn = totals.summaries.map((spans) => {
    const [fp, tp] = [zeros(), zeros()]
    const above = spans.map(({ sums }) => {
      const before = { fp: fp.slice(), tp: tp.slice() }
      addInto(fp, sums[0])
      addInto(tp, sums[1])
      return before
    })
    return { fp, tp, above }
  })
  const plan = { ...draws, scales: zeros().fill(1) }
  const areas = yield* run(summingAreas, {
    effort,
    share: shareOf(2),
    inputs: study.stored.map((stored, index) => ({ stored, plan, given: drawn[index].above })),
  })
  return drawn.map(({ fp, tp }, index) =>
    areas.summaries[index]
      .reduce((total, { lost }) => addInto(total, lost), zeros())
      .map((lost, at) => 1 - lost / (2 * tp[at] * fp[at])),
  )
}

export const classBootstrap: Analysis<{
  rows: Map<unknown, number>
  right: number
  wrong: number
}> = {
  isWanted: ({ settings }) => !!settings.multiclass && settings.ci === 'bootstrap',
  passes: [drawingCells],
  rider: rowMarker,

  scanStores({ settings, rows }) {
    const fields = fieldsFor(settings)
    return { [STORE]: { fields, riders: 3, cuts: keyCuts(rangesFor(rows, fields.length + 3)) } }
  },

  /** It also counts rows, since the warnings cannot go by weight. */
  collect(_, workspace) {
    const mark = rowMarker()
    const [takeKeys, ...takers] = [0, 1, 2].map(() => reusable(Float64Array))
    const counts = { rows: [] as number[], right: 0, wrong: 0 }
    let names: readonly string[] = []
    return {
      add(frame) {
        const { classes, weights, classNames = [] } = frame
        const labels = frame.labels as Int32Array
        const predictions = frame.predictions ?? likeliestClasses(frame.scores)
        names = classNames
        while (counts.rows.length < names.length) counts.rows.push(0)
        countRows(labels, predictions, weights, counts)
        const marks = mark(frame)
        const codes = [labels, predictions].map((each, index) =>
          classKeys(each, names, takers[index](each.length)),
        )
        const { keys } = keysOfNumbers(marks, takeKeys(marks.length))
        workspace.add(STORE, { classes, keys, weights, riders: [marks, ...codes] })
      },
      finish: () => ({
        ...counts,
        rows: new Map(counts.rows.map((rows, code) => [labelKey(names[code]), rows])),
      }),
    }
  },

  *conclude(conclusion) {
    const { study, settings, collected, rider, report, resultBytes, run, warn } = conclusion
    const { replicates: all = DEFAULT_REPLICATES, seed = 0, level = DEFAULT_LEVEL } = settings
    const { classNames: names, firstRows } = study.table
    if (all * REPLICATE_BYTES > resultBytes) {
      const message = `The figures of ${counted(all, 'replicate')} do not fit in memory. Lower --replicates, or raise --memory.`
      throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['replicates', 'memory'] })
    }
    const atOnce = Math.min(MAX_REPLICATES, 2 * Math.ceil(MAX_TOTALS / names.length / 2))
    const results: Record<string, Float64Array> = {}
    for (let first = 0; first < all; first += atOnce) {
      const replicates = Math.min(atOnce, all - first)
      const draws = { seed, first, replicates, rider, firstRows }
      const shareOf = (step: number): [number, number] => [
        (first + (replicates * step) / 3) / all,
        (first + (replicates * (step + 1)) / 3) / all,
      ]
      const cells = yield* run(drawingCells, {
        effort: Math.max(1, replicates / 16),
        share: shareOf(0),
        inputs: [{ stored: study.stores[STORE], plan: { ...draws, rider: MARK, names } }],
      })
      const areas = study.stored.length > 0 ? yield* areasOf(conclusion, draws, shareOf) : undefined
      for (let at = 0; at < replicates; at++) {
        const figures = {
          ...figuresOf(cells.summaries[0], at, settings),
          ...(areas && { rocAucOvr: meanOf(areas.map((each) => each[at])) }),
        }
        for (const [name, value] of Object.entries(figures)) {
          results[name] ??= new Float64Array(all)
          results[name][first + at] = value
        }
      }
    }
    const multiclass = report.multiclass as Multiclass
    multiclass.intervals = Object.fromEntries(
      Object.entries(results).map(([name, values]) => [name, percentileInterval(values, level)]),
    ) as Multiclass['intervals']

    const small = names.filter((name) => {
      const count = sum(collected.map(({ rows }) => rows.get(labelKey(name)) ?? 0))
      return count > 0 && count < FEW_FOR_INTERVAL
    })
    warn(
      small.length > 0 &&
        `Fewer than ${FEW_FOR_INTERVAL} rows have the class ${listed(small)}, so the bootstrap intervals may be too narrow.`,
    )
    warn(
      Math.min(sum(collected.map(({ right }) => right)), sum(collected.map(({ wrong }) => wrong))) <
        FEW_OUTCOMES &&
        'Very few predictions are right, or wrong, so the bootstrap intervals are too narrow.',
    )
  },
}
