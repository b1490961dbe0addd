// Marshals typed arrays to assembly/sweep. That module's memory never grows, so views stay valid.

import binary from '#wasm/sweep'
import type { SumAreas } from '../backend.js'
import {
  type Backend,
  FIELDS,
  type Floats,
  type Loaded,
  MAX_CUTS,
  MAX_ROWS,
  type Sum,
} from '../backend.js'
import { lazily } from '../lazily.js'
import { addTo } from '../sum.js'
import { type Constants, instantiate } from './instantiate.js'
import { createWasmResampler } from './resampler.js'

type Column = 'SCORES' | 'WEIGHTS' | 'COSTS' | 'EXTRA' | 'INPUT' | 'CUTS' | 'SORTED'
type Output = 'THRESHOLDS' | 'AREAS' | 'TOTAL' | 'TP' | 'FP' | 'TP_COST' | 'FP_COST'

interface Kernels extends Constants<Column | Output | 'NARROW' | 'CLASSES' | 'OFFSETS' | 'ORDER'> {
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

export function createWasmBackend(): Backend {
  const kernels = instantiate<Kernels>(binary)
  const { buffer } = kernels.memory
  const floats = (name: Column | Output) =>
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
  const areas = new Float64Array(buffer, kernels.AREAS.value, 4)
  const total = new Float64Array(buffer, kernels.TOTAL.value, 4)
  let indexedCuts: Float64Array | undefined
  let cutCount = 0

  const sumAreas: SumAreas = ({ tp, fp }, first, last, positive, negative) => {
    const offset = 8 * first
    kernels.sumAreas(
      tp.byteOffset + offset,
      fp.byteOffset + offset,
      last - first,
      positive,
      negative,
    )
    return { doubleRoc: areas[0], steps: areas[1], trapezoids: areas[2], widestGap: areas[3] }
  }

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

    spare: lazily(createWasmBackend),
    createResampler: createWasmResampler,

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
