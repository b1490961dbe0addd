// The array API's whole curves.

import { BOOLEAN, wholeRule } from '../input/options.js'
import {
  CONFUSION_CURVE,
  type Curve,
  DET_CURVE,
  GAIN_CURVE,
  PR_CURVE,
  rocCurveOf,
} from '../metrics/curves.js'
import { swept } from './bind.js'
import { collectCurve } from './collect.js'
import type { CurveOptions, RocCurveOptions } from './types.js'

const RULES = { maxPoints: wholeRule(4) }

function traced<Column extends string>(curve: Curve<Column>) {
  return swept(RULES, (sweep, totals, { maxPoints }: CurveOptions) =>
    collectCurve(curve, sweep, totals, maxPoints),
  )
}

export const rocCurve = swept(
  { ...RULES, dropIntermediate: BOOLEAN },
  (sweep, totals, options: RocCurveOptions) =>
    collectCurve(rocCurveOf(options.dropIntermediate ?? true), sweep, totals, options.maxPoints),
)
export const prCurve = traced(PR_CURVE)
export const detCurve = traced(DET_CURVE)
export const confusionCurve = traced(CONFUSION_CURVE)
export const gainCurve = traced(GAIN_CURVE)
