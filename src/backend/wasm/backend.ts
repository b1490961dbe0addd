// Marshals typed arrays to the kernels of assembly/sweep. That module's memory never grows, so
// views stay valid.

import { type Backend, FIELDS, type Loaded, MAX_CUTS, MAX_ROWS, type Sum } from '../backend.js'
import type { Areas, Floats, SumAreas } from '../points.js'
import type { StudyKernels } from '../study-kernels.js'
import { addTo } from '../sum.js'
import type { Constants } from './instantiate.js'

type Input = 'SCORES' | 'WEIGHTS' | 'COSTS' | 'EXTRA' | 'INPUT' | 'CUTS' | 'SORTED'
type Output = 'THRESHOLDS' | 'AREAS' | 'TOTAL' | 'TP' | 'FP' | 'TP_COST' | 'FP_COST'

export interface SweepKernels
  extends Constants<Input | Output | 'NARROW' | 'CLASSES' | 'OFFSETS' | 'ORDER'> {
  memory: WebAssembly.Memory
  widen(source: number, count: number, target: number): void
  indexCuts(count: number): void
  assignSlots(rows: number, cuts: number, narrow: number): number
  placeNarrow(rows: number, cuts: number, source: number): void
  place(rows: number, cuts: number, target: number): void
  addUp(column: number, start: number, end: number): void
  sort(rows: number): void
  countPairs(negatives: number, positives: number, isNarrow: number): number
  weighPairs(negatives: number, positives: number): number
  sumPrecisions(negatives: number, positives: number, fp: number, tp: number): number
  countRows(negatives: number, rows: number, fpAbove: number, tpAbove: number): void
  sumColumn(negatives: number, rows: number, ...addressesAndSums: number[]): void
  mergeTies(rows: number, hasCosts: number): number
  keepTurns(size: number): number
  sumAreas(tp: number, fp: number, size: number, positive: number, negative: number): void
}

/** A kernel that files rows gives -1 where their scores crowd together. */
const unlessCrowded = (result: number) => (result < 0 ? undefined : result)

export function sumAreasOn(kernels: SweepKernels): SumAreas {
  const areas = new Float64Array(kernels.memory.buffer, kernels.AREAS.value, 4)
  const found: Areas = { doubleRoc: NaN, steps: NaN, trapezoids: NaN, widestGap: NaN }
  return ({ tp, fp }, first, last, positive, negative) => {
    kernels.sumAreas(
      tp.byteOffset + 8 * first,
      fp.byteOffset + 8 * first,
      last - first,
      positive,
      negative,
    )
    found.doubleRoc = areas[0]
    found.steps = areas[1]
    found.trapezoids = areas[2]
    found.widestGap = areas[3]
    return found
  }
}

export function backendOn(kernels: SweepKernels, study?: StudyKernels): Omit<Backend, 'spare'> {
  const { buffer } = kernels.memory
  const floats = (name: Input | Output) =>
    new Float64Array(buffer, kernels[name].value, MAX_ROWS + 1)

  const columns = {
    keys: floats('SCORES'),
    weights: floats('WEIGHTS'),
    costs: floats('COSTS'),
  }
  const extra = floats('EXTRA')
  const input = floats('INPUT')
  const sorted = floats('SORTED')
  // Nothing is sorted while rows are partitioned, so float32 input can wait in its place.
  const narrowInput = new Float32Array(buffer, sorted.byteOffset, MAX_ROWS)
  const narrowKeys = new Float32Array(buffer, kernels.NARROW.value, MAX_ROWS)
  const classes = new Uint8Array(buffer, kernels.CLASSES.value, MAX_ROWS)
  const offsets = new Uint32Array(buffer, kernels.OFFSETS.value, 2 * (MAX_CUTS + 1) + 1)
  const cutTable = floats('CUTS')
  const thresholds = floats('THRESHOLDS')
  const totals = { tp: floats('TP'), fp: floats('FP') }
  const costs = { tp: floats('TP_COST'), fp: floats('FP_COST') }
  const total = new Float64Array(buffer, kernels.TOTAL.value, 4)
  let indexedCuts: Float64Array | undefined
  let cutCount = 0

  const sumAreas = sumAreasOn(kernels)

  function putInput(values: Floats): void {
    if (values.BYTES_PER_ELEMENT === 8) {
      input.set(values)
    } else {
      narrowInput.set(values)
      kernels.widen(narrowInput.byteOffset, values.length, input.byteOffset)
    }
  }

  function widenKeys({ negatives, positives, isNarrow }: Loaded): void {
    if (isNarrow)
      kernels.widen(narrowKeys.byteOffset, negatives + positives, columns.keys.byteOffset)
  }

  return {
    name: 'wasm',
    columns,
    narrowKeys,
    order: new Uint32Array(buffer, kernels.ORDER.value, MAX_ROWS),

    study,

    partition(rows, cuts, isNarrow) {
      if (cuts.length > 0 && cuts !== indexedCuts) {
        cutTable.set(cuts)
        kernels.indexCuts(cuts.length)
        indexedCuts = cuts
      }
      const count = rows.classes.length
      cutCount = cuts.length
      classes.set(rows.classes)
      for (const field of FIELDS) {
        const values = rows[field]
        if (!values) continue
        if (field === 'keys' && isNarrow) {
          narrowInput.set(values)
          if (!kernels.assignSlots(count, cuts.length, narrowInput.byteOffset)) return undefined
          kernels.placeNarrow(count, cuts.length, narrowInput.byteOffset)
          continue
        }
        putInput(values)
        if (field === 'keys' && !kernels.assignSlots(count, cuts.length, 0)) return undefined
        kernels.place(count, cuts.length, columns[field].byteOffset)
      }
      return offsets
    },

    place(values) {
      putInput(values)
      kernels.place(values.length, cutCount, extra.byteOffset)
      return extra.subarray(0, values.length)
    },

    addUp(sum, field, start, end) {
      kernels.addUp(columns[field].byteOffset, start, end)
      addTo(sum, total[0])
      addTo(sum, total[1])
      sum.error += total[2] + total[3]
    },

    sort(rows) {
      kernels.sort(rows)
      return sorted
    },

    sweep(loaded, above) {
      widenKeys(loaded)
      const { negatives, positives, fields } = loaded
      const rows = negatives + positives
      const sumColumn = (column: Float64Array, into: typeof totals, fp: Sum, tp: Sum) =>
        kernels.sumColumn(
          negatives,
          rows,
          column.byteOffset,
          into.fp.byteOffset,
          into.tp.byteOffset,
          fp.value,
          tp.value,
          fp.error,
          tp.error,
        )
      kernels.sort(rows)
      if (fields.includes('weights')) sumColumn(columns.weights, totals, above.fp, above.tp)
      else kernels.countRows(negatives, rows, above.negatives, above.positives)
      const hasCosts = fields.includes('costs')
      if (hasCosts) sumColumn(columns.costs, costs, above.fpCost, above.tpCost)
      const size = kernels.mergeTies(rows, Number(hasCosts))
      return {
        size,
        thresholds,
        tp: totals.tp,
        fp: totals.fp,
        costs: hasCosts ? costs : undefined,
        sumAreas,
        study,
      }
    },

    keepTurns: kernels.keepTurns,

    countPairs: ({ negatives, positives, isNarrow }) =>
      unlessCrowded(kernels.countPairs(negatives, positives, isNarrow ? 1 : 0)),

    weighPairs(loaded) {
      widenKeys(loaded)
      return unlessCrowded(kernels.weighPairs(loaded.negatives, loaded.positives))
    },

    sumPrecisions(loaded, { negatives: fp, positives: tp }) {
      widenKeys(loaded)
      return unlessCrowded(kernels.sumPrecisions(loaded.negatives, loaded.positives, fp, tp))
    },
  }
}
