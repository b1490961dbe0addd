// The functions of python/rocsweep/metrics.py: one figure, or one curve, of plain arrays.

import { bindMetric } from '../../api/bind.js'
import { detCurve, prCurve, rocCurve } from '../../api/curves.js'
import { averagePrecision, rocAuc } from '../../api/metrics.js'
import { startStudyBackend } from '../../backend/choose-study.js'
import { lazily } from '../../backend/lazily.js'
import { gather, indicesWhere } from '../../engine/rows.js'
import { send } from './packets.js'

/** The body holds any weights as float64, then the scores, and then a byte for each row's class. */
export interface ArraysRequest {
  name: keyof typeof FUNCTIONS
  rows: number
  isFloat32: boolean
  hasWeights: boolean
  maxFpr: number | null
  dropsIntermediate: boolean
}

const backend = lazily(startStudyBackend)

type Input = [
  labels: Uint8Array,
  scores: Float32Array | Float64Array,
  options: { weights?: Float64Array },
]

/**
 * Keeps the first point, the last `ends`, and each other whose `level` differs from a neighbour's.
 */
function withoutLevelPoints(
  columns: Float64Array[],
  level: Float64Array,
  ends: number,
): Float64Array[] {
  const isLevel = (point: number) =>
    Object.is(level[point - 1], level[point]) && Object.is(level[point], level[point + 1])
  const kept = indicesWhere(
    level.length,
    (point) => point >= level.length - ends || !isLevel(point),
  )
  return columns.map((column) => {
    const own = kept.filter((point) => point < column.length)
    return gather(column, own, new Float64Array(own.length))
  })
}

const FUNCTIONS = {
  rocAuc: ([labels, scores, options]: Input, { maxFpr }: { maxFpr: number | null }) => [
    Float64Array.of(
      bindMetric(backend, rocAuc)(labels, scores, { ...options, maxFpr: maxFpr ?? undefined }),
    ),
  ],
  averagePrecision: (input: Input) => [
    Float64Array.of(bindMetric(backend, averagePrecision)(...input)),
  ],
  rocCurve(
    [labels, scores, options]: Input,
    { dropsIntermediate }: { dropsIntermediate: boolean },
  ) {
    const { fpr, tpr, thresholds } = bindMetric(backend, rocCurve)(labels, scores, {
      ...options,
      dropIntermediate: dropsIntermediate,
    })
    return [fpr, tpr, thresholds]
  },
  prCurve(input: Input, { dropsIntermediate }: { dropsIntermediate: boolean }) {
    const { precision, recall, thresholds } = bindMetric(backend, prCurve)(...input)
    return dropsIntermediate
      ? withoutLevelPoints([precision, recall, thresholds], recall, 2)
      : [precision, recall, thresholds]
  },
  detCurve(input: Input, { dropsIntermediate }: { dropsIntermediate: boolean }) {
    const { fpr, fnr, thresholds } = bindMetric(backend, detCurve)(...input)
    return dropsIntermediate
      ? withoutLevelPoints([fpr, fnr, thresholds], fnr, 1)
      : [fpr, fnr, thresholds]
  },
}

export function answerArrays(request: ArraysRequest, { buffer }: Uint8Array): void {
  const { name, rows, isFloat32, hasWeights } = request
  const weights = hasWeights ? new Float64Array(buffer, 0, rows) : undefined
  const scores = new (isFloat32 ? Float32Array : Float64Array)(
    buffer as ArrayBuffer,
    weights?.byteLength ?? 0,
    rows,
  )
  const labels = new Uint8Array(buffer, scores.byteOffset + scores.byteLength, rows)
  for (const column of FUNCTIONS[name]([labels, scores, { weights }], request))
    send({ answer: 'column' }, new Uint8Array(column.buffer, column.byteOffset, column.byteLength))
}
