// Whole curves as CSV, in pieces, so that a curve of any length can be written.

import type { Sweep } from '../engine/sweep.js'
import {
  CONFUSION_CURVE,
  type Curve,
  DET_CURVE,
  GAIN_CURVE,
  PR_CURVE,
  rocCurveOf,
} from '../metrics/curves.js'
import type { Totals } from '../metrics/fold.js'

export const CURVE_FILES: Record<string, Curve<string>> = {
  'roc.csv': rocCurveOf(true),
  'pr.csv': PR_CURVE,
  'det.csv': DET_CURVE,
  'confusion.csv': CONFUSION_CURVE,
  'gain.csv': GAIN_CURVE,
}

export interface CurveSource {
  score: string
  sweep: Sweep
  totals: Totals
  /** Whether the sweep is of negated scores. */
  isReversed?: boolean
}

/** Quoted where needed. An apostrophe keeps a spreadsheet from running the text as a formula. */
function csvText(text: string): string {
  const inert = /^(?:[=+\-\t\r]|@(?!\d+$))/.test(text) ? `'${text}` : text
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert
}

export function* curveCsv(curve: Curve<string>, models: readonly CurveSource[]): Generator<string> {
  const names = [
    'thresholds',
    ...Object.keys(curve.columns).filter((name) => name !== 'thresholds'),
  ]
  yield `${['model', 'threshold', ...names.slice(1)].join()}\n`
  for (const { score, sweep, totals, isReversed } of models) {
    const model = csvText(score)
    for (const traced of curve.trace(sweep, totals)) {
      const stretch = {
        ...traced,
        fp: traced.fp.subarray(0, traced.size).map((fp) => fp * totals.negativeScale),
      }
      const columns = names.map((name) => {
        const values = new Float64Array(stretch.size)
        curve.columns[name](stretch, totals, values)
        return values
      })
      let text = ''
      for (let point = 0; point < stretch.size; point++) {
        // The point that flags nothing has no threshold on a PR curve.
        const isBlank = curve.endsWithoutThreshold && stretch.tp[point] + stretch.fp[point] === 0
        text += `${model},${isBlank ? '' : (isReversed ? -1 : 1) * columns[0][point]}`
        for (let column = 1; column < columns.length; column++) text += `,${columns[column][point]}`
        text += '\n'
      }
      yield text
    }
  }
}
