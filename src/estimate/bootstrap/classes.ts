// Intervals for the multiclass figures, from the draws of the binary bootstrap. A row's count in a
// replicate depends only on its number, so the confusion matrix and every class's AUC see one
// sample.

import type { Floats } from '../../backend/points.js'
import { rangesFor } from '../../engine/cuts.js'
import { keyCuts, keysOfNumbers } from '../../engine/keys.js'
import type { Job, Pass, Runner } from '../../engine/pass.js'
import { walkRanges } from '../../engine/ranges.js'
import type { Rows } from '../../engine/rows.js'
import { reusable } from '../../engine/rows.js'
import type { StoreShape } from '../../engine/store.js'
import { PAUSE, type Steps } from '../../engine/work.js'
import type { Stores } from '../../engine/workspace.js'
import type { RatioOptions } from '../../metrics/confusion.js'
import { classKeys, classPlacer } from '../class-codes.js'
import { likeliestClasses } from '../class-counts.js'
import type { Design } from '../design.js'
import type { Frame } from '../frame.js'
import { fieldsFor, rowMarker } from '../frame.js'
import { meanOf, sum } from '../means.js'
import { agreementOf, ratiosOf } from '../multiclass.js'
import type { Ratio } from '../report.js'
import { Drawer, type Draws } from './areas.js'

export const CLASS_STORE = 'class outcomes'
const [UNIT, LABEL, PREDICTION] = [0, 1, 2]

export function classShape({ settings, rows }: Design): StoreShape {
  const fields = fieldsFor(settings)
  return { fields, riders: 3, cuts: keyCuts(rangesFor(rows, fields.length + 3)) }
}

/** Returns a function from a frame and its units of resampling to the rows for CLASS_STORE. */
export function classRows(): (frame: Frame, units: Floats) => Rows {
  const mark = rowMarker()
  const [takeKeys, ...takers] = [0, 1, 2].map(() => reusable(Float64Array))
  return (frame, units) => {
    const { classes, weights, classNames = [] } = frame
    const codes = [
      frame.labels as Int32Array,
      frame.predictions ?? likeliestClasses(frame.scores),
    ].map((each, index) => classKeys(each, classNames, takers[index](each.length)))
    const { keys } = keysOfNumbers(mark(frame), takeKeys(classes.length))
    return { classes, keys, weights, riders: [units, ...codes] }
  }
}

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

export const drawingOutcomes: Pass<Draws & { names: readonly string[] }, Margins> = {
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

/** One replicate's figures. A class's ratio has the class's index in its key, as in `recall 2`. */
function figuresOf(
  spans: Margins[],
  replicate: number,
  options: RatioOptions,
  ratios: readonly Ratio[],
) {
  const [tp, fp, fn] = (['tp', 'fp', 'fn'] as const).map((name) =>
    spans[0][name].map((_, index) => sum(spans.map((span) => span[name][index][replicate]))),
  )
  const [supports, predicted] = [fn, fp].map((wrong) =>
    wrong.map((weight, index) => weight + tp[index]),
  )
  const classes = tp.map((right, index) => ratiosOf(right, fp[index], fn[index], options))
  return {
    accuracy: sum(tp) / sum(supports),
    ...agreementOf(supports, predicted, sum(tp), options),
    macroF1: meanOf(classes.map(({ f1 }) => f1)),
    ...Object.fromEntries(
      classes.flatMap((each, index) =>
        ratios.filter((name) => name in each).map((name) => [`${name} ${index}`, each[name]]),
      ),
    ),
  }
}

/** The figures of the confusion matrix, in each of the replicates that are drawn. */
export function* resampleClasses(
  run: Runner,
  {
    design,
    stores,
    classNames: names,
  }: { design: Design; stores: Stores; classNames: readonly string[] },
  draws: Draws,
  ratios: readonly Ratio[],
  job: Omit<Job<unknown>, 'inputs'>,
): Steps<Record<string, number>[]> {
  const inputs = [{ stored: stores[CLASS_STORE], plan: { ...draws, rider: UNIT, names } }]
  const [spans] = (yield* run(drawingOutcomes, { ...job, inputs })).summaries
  const length = spans.length > 0 ? draws.replicates : 0
  return Array.from({ length }, (_, replicate) =>
    figuresOf(spans, replicate, design.settings, ratios),
  )
}
