// Whole curves as CSV, in pieces, so that a curve of any length can be written.

import { printerOf } from '../backend/choose-printer.js'
import { reusable } from '../engine/rows.js'
import type { Sweep } from '../engine/sweep.js'
import {
  CONFUSION_CURVE,
  type Curve,
  DET_CURVE,
  GAIN_CURVE,
  PR_CURVE,
  rocCurveOf,
  type Stretch,
} from '../metrics/curves.js'
import type { Totals } from '../metrics/fold.js'
import { printable } from '../text.js'

/** The slowest to write come first, so that threads which share them finish together. */
export const CURVE_FILES: Record<string, Curve<string>> = {
  'gain.csv': GAIN_CURVE,
  'pr.csv': PR_CURVE,
  'det.csv': DET_CURVE,
  'confusion.csv': CONFUSION_CURVE,
  'roc.csv': rocCurveOf(true),
}

export interface CurveSource {
  score: string
  sweep: Sweep
  totals: Totals
  /** Whether the sweep is of negated scores. */
  isReversed?: boolean
}

const FORMULA = /^\s*(?:[=+\-\uff1d\uff0b\uff0d\uff20]|@(?!\d+$))/
const NUMBER = /^[+-](?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i

/** Quoted where needed. An apostrophe keeps a spreadsheet from running the text as a formula. */
export function csvText(given: string): string {
  const text = printable(given)
  const inert = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert
}

function multiply(values: Float64Array, factor: number, into: Float64Array): Float64Array {
  for (let point = 0; point < into.length; point++) into[point] = factor * values[point]
  return into
}

/** The point that flags nothing has no threshold on a PR curve. The printer leaves a NaN blank. */
function blankUnflagged({ size, tp, fp }: Stretch, thresholds: Float64Array): void {
  for (let point = 0; point < size; point++)
    if (tp[point] + fp[point] === 0) thresholds[point] = NaN
}

/** UTF-8. Each piece must be used at once, since the next, of any curve, may overwrite it. */
export function* curveCsv(
  curve: Curve<string>,
  models: readonly CurveSource[],
): Generator<Uint8Array> {
  const names = [
    'thresholds',
    ...Object.keys(curve.columns).filter((name) => name !== 'thresholds'),
  ]
  yield new TextEncoder().encode(`${['model', 'threshold', ...names.slice(1)].join()}\n`)
  const buffers = names.map(() => reusable(Float64Array))
  const fpBuffer = reusable(Float64Array)
  for (const { score, sweep, totals, isReversed } of models) {
    const model = csvText(score)
    const print = printerOf(sweep.backend)
    for (const traced of curve.trace(sweep, totals)) {
      const { size, fp } = traced
      const stretch = { ...traced, fp: multiply(fp, totals.negativeScale, fpBuffer(size)) }
      const columns = buffers.map((buffer) => buffer(size))
      for (const [index, name] of names.entries())
        curve.columns[name](stretch, totals, columns[index])
      if (isReversed) multiply(columns[0], -1, columns[0])
      if (curve.endsWithoutThreshold) blankUnflagged(stretch, columns[0])
      yield* print(model, columns)
    }
  }
}
