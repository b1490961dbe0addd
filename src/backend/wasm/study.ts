// Marshals typed arrays to assembly/study, which is assembly/sweep with more kernels.

import binary from '#wasm/study'
import { type Backend, MAX_ROWS } from '../backend.js'
import { lazily } from '../lazily.js'
import type { Floats, Points } from '../points.js'
import { STANDING_ROWS, type StudyKernels } from '../study-kernels.js'
import { backendOn, type SweepKernels, sumAreasOn } from './backend.js'
import { type Constants, instantiate } from './instantiate.js'
import { createWasmResampler } from './resampler.js'

type Region =
  | 'CELL_THRESHOLDS'
  | 'CELL_TP'
  | 'CELL_FP'
  | 'ABOVE'
  | 'GIVEN'
  | 'RESULT'
  | 'SUMS'
  | 'BOUNDS'
  | 'BINS'
  | 'DEALT'
type Integers = 'FIRSTS' | 'LASTS' | 'MEMBERS'

type Kernel =
  | 'addStandings'
  | 'addToTable'
  | 'binValues'
  | 'deal'
  | 'narrowToFloats'
  | 'narrowToWholes'
  | 'numberKeys'
  | 'packShorts'
  | 'placeInCells'
  | 'placeRows'
  | 'spreadPlacements'
  | 'sumByCode'
  | 'sumFit'
  | 'sumLosses'
  | 'sumPlacements'
  | 'tallyCells'
  | 'writeLogits'

type Kernels = SweepKernels &
  Constants<Region | Integers> &
  Record<Kernel, (...addressesAndNumbers: number[]) => number>

function studyOn(kernels: Kernels): StudyKernels {
  const { buffer } = kernels.memory
  const floats = (name: Region, length = MAX_ROWS) =>
    new Float64Array(buffer, kernels[name].value, length)
  const bytes = (name: Region | Integers, length: number) =>
    new Uint8Array(buffer, kernels[name].value, length)
  const [firsts, lasts, members] = (['FIRSTS', 'LASTS', 'MEMBERS'] as const).map(
    (name) => new Int32Array(buffer, kernels[name].value, MAX_ROWS),
  )
  const [thresholds, tp, fp, counts] = (
    ['CELL_THRESHOLDS', 'CELL_TP', 'CELL_FP', 'ABOVE'] as const
  ).map((name) => floats(name, 2 * MAX_ROWS))
  const [given, result, sums] = [floats('GIVEN'), floats('RESULT'), floats('SUMS', 6)]
  const sumAreas = sumAreasOn(kernels)
  const [label, own, ahead, likeliest, highest, mass, squares] = Array.from(
    { length: 7 },
    (_, column) => result.subarray(column * STANDING_ROWS, (column + 1) * STANDING_ROWS),
  )

  let dealtCells = 0

  /** The values' address in the module's memory. If they lie outside it, they go to `spare`. */
  function addressOf(values: Floats, spare: Float64Array): number {
    if (values.buffer === buffer) return values.byteOffset
    spare.set(values)
    return spare.byteOffset
  }

  const study: StudyKernels = {
    narrow(column) {
      const { byteOffset, length } = column
      new Float64Array(buffer, byteOffset + 8 * length, 3).fill(0)
      const bits = kernels.narrowToWholes(byteOffset, length)
      if (bits >= 2 ** 16) return new Uint32Array(buffer, result.byteOffset, length)
      if (bits < 0)
        return kernels.narrowToFloats(byteOffset, length)
          ? new Float32Array(buffer, result.byteOffset, length)
          : column
      kernels.packShorts(length)
      return new Uint16Array(buffer, result.byteOffset, length)
    },

    numberKeys(rows) {
      const count = kernels.numberKeys(rows)
      return { members: members.subarray(0, rows), firsts: firsts.subarray(0, count) }
    },

    tallyCells(cells, negatives, into) {
      given.set(cells)
      kernels.tallyCells(negatives, cells.length, into.length / 2)
      for (let cell = 0; 2 * cell < into.length; cell++) {
        into[2 * cell] += firsts[cell]
        into[2 * cell + 1] += lasts[cell]
      }
    },

    deal(cells, negatives, above) {
      const count = above.length / 2
      dealtCells = count
      given.set(cells)
      counts.set(above)
      kernels.deal(negatives, cells.length, count)
      above.set(counts.subarray(0, above.length))
      const points: Points = {
        size: cells.length + count - 1,
        thresholds,
        tp,
        fp,
        costs: undefined,
        sumAreas,
        study,
      }
      return { points, firsts: firsts.subarray(0, count), lasts: lasts.subarray(0, count) }
    },

    placeRows(negatives, rows) {
      kernels.placeRows(negatives, rows)
      return result.subarray(0, rows)
    },

    placeInCells(negatives, rows) {
      kernels.placeInCells(negatives, dealtCells)
      return result.subarray(0, rows)
    },

    spreadPlacements(values, negatives, models, first) {
      given.set(values)
      kernels.spreadPlacements(negatives, values.length, models, first)
      return {
        table: result.subarray(0, values.length),
        classes: members.subarray(0, values.length / models),
      }
    },

    sumPlacements({ tp, fp }, first, last, negativeOrigin, positiveOrigin) {
      kernels.sumPlacements(
        tp.byteOffset + 8 * first,
        fp.byteOffset + 8 * first,
        last - first,
        negativeOrigin,
        positiveOrigin,
      )
      return sums
    },

    sumLosses({ thresholds, tp, fp }, first, last, { logits = false, oddsFactor = 1 }) {
      const start = 8 * first
      kernels.sumLosses(
        thresholds.byteOffset + start,
        tp.byteOffset + start,
        fp.byteOffset + start,
        last - first,
        +logits,
        oddsFactor,
        Math.log(oddsFactor),
      )
      return sums
    },

    logitsOf(scores, { logits = false, oddsFactor = 1 }, centre) {
      kernels.writeLogits(
        addressOf(scores, given),
        scores.length,
        +logits,
        Math.log(oddsFactor),
        centre,
      )
      return result.subarray(0, scores.length)
    },

    sumFit(_, weights, [start, end], label, { offset, slope }) {
      const sign = 2 * label - 1
      kernels.sumFit(start, end, weights ? addressOf(weights, given) : 0, sign, offset, slope)
      return [sums[0], sign * sums[1], sign * sums[2], sums[3], sums[4], sums[5]]
    },

    sumByCode(codes, values, count) {
      given.set(codes)
      kernels.sumByCode(addressOf(values, result), codes.length, count)
      return counts.subarray(0, count)
    },

    binValues(values, bounds, bins, into) {
      given.set(values)
      floats('BOUNDS', bounds.length).set(bounds)
      bytes('BINS', bins.length).set(bins)
      kernels.binValues(values.length, bounds.length)
      into.set(bytes('RESULT', values.length))
    },

    addToTable(table, first, second, slots, weights) {
      const own = floats('CELL_THRESHOLDS', table.length)
      own.set(table)
      bytes('MEMBERS', slots.length).set(first.bins)
      bytes('DEALT', slots.length).set(second.bins)
      bytes('RESULT', slots.length).set(slots)
      if (weights) given.set(weights)
      kernels.addToTable(slots.length, first.stride, second.stride, +!!weights)
      table.set(own)
    },

    standings: {
      ...{ label, own, ahead, likeliest, highest, mass, squares },
      add(scores, index) {
        given.set(scores)
        kernels.addStandings(scores.length, index)
      },
    },
  }
  return study
}

export function createStudyBackend(): Backend {
  const kernels = instantiate<Kernels>(binary)
  return {
    ...backendOn(kernels, studyOn(kernels)),
    spare: lazily(createStudyBackend),
    createResampler: createWasmResampler,
  }
}
