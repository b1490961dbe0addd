// Checks gates before any file is read, by trying them on a report of a few made-up rows.

import { conclude } from '../analysis/conclude.js'
import { examineHeld } from '../analysis/examined.js'
import { multiclassOf } from '../analysis/multiclass.js'
import type { Backend } from '../backend/backend.js'
import { checkGateNames } from '../report/gates.js'
import { asksForMulticlass, type TableOptions } from './options.js'

const CLASSES = Uint8Array.of(0, 1, 0, 1)
const SCORES = Float64Array.of(0.2, 0.4, 0.6, 0.8)

export function checkGates(backend: Backend, options: TableOptions & { train?: unknown }): void {
  if (!options.min) return
  const codes = new Int32Array(CLASSES)
  if (asksForMulticlass(options)) {
    const hasScores = options.score !== undefined || options.predicted === undefined
    const scores = hasScores ? [SCORES, SCORES] : undefined
    const sample = { names: ['a', 'b'], labels: codes, predictions: codes, scores }
    checkGateNames(options.min, multiclassOf(backend, sample, options).multiclass)
    return
  }
  const by = options.by === undefined ? undefined : { codes, names: ['a', 'b'] }
  const sample = { classes: CLASSES, scores: [SCORES], by }
  const few = { ...options, replicates: 2 }
  const held = { sample, names: [''], positives: 2, positiveLabel: '1' }
  const examined = examineHeld(backend, held, few)
  const companions = { chosenOn: examined, training: options.train ? examined : undefined }
  checkGateNames(options.min, conclude(backend, examined, few, companions).models[0])
}
