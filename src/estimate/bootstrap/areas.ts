// The bootstrap's two passes over a model's rows. The first totals what each replicate draws in
// each span. The second uses those totals to sum each span's part of ROC AUC and average precision.

import type { Backend } from '../../backend/backend.js'
import { resamplerOf } from '../../backend/choose-resampler.js'
import type { Floats } from '../../backend/points.js'
import {
  ENDS_STEP,
  ENDS_TIE,
  LOST,
  MAX_RESAMPLED_ROWS,
  OPENS_TIE,
  PRECISE,
  type Resampler,
  TP_BEFORE,
} from '../../backend/resampler.js'
import { bitsOf, mix } from '../../engine/keys.js'
import type { Pass } from '../../engine/pass.js'
import { type StoredRange, walkRanges } from '../../engine/ranges.js'
import { gather, reusable } from '../../engine/rows.js'
import type { Slice } from '../../engine/slices.js'
import { PAUSE, type Work } from '../../engine/work.js'
import { writeRowNumbers } from '../frame.js'

/**
 * The kernel keeps eight totals. A row adds to the one at its class (0 or 1), plus FLAGGED if it is
 * flagged, plus COST when its cost is summed instead of its weight.
 */
export const FLAGGED = 2
export const COST = 4

export interface Draws {
  seed: number
  /** Which replicates to draw. `first` is even. */
  first: number
  replicates: number
  /**
   * The rider that holds each row's cluster or, if `firstRows` is given, its mark (see frame.ts).
   */
  rider: number
  firstRows?: Float64Array
}

export interface DrawnTotals {
  /** For each of the kernel's totals, its value in each replicate. */
  sums: Float64Array[]
  /** How many positives are flagged in the sample itself. */
  caught: number
}

export interface Above {
  fp: Float64Array
  tp: Float64Array
}

const hashOf = (whole: number, salt: number) => mix(whole ^ mix(Math.floor(whole / 2 ** 32) ^ salt))

function hashNumbers(numbers: Float64Array, salt: number, into: Int32Array): void {
  for (let row = 0; row < into.length; row++) into[row] = hashOf(numbers[row], salt)
}

function hashKeys(bits: Int32Array, salt: number, into: Int32Array): void {
  for (let row = 0; row < into.length; row++)
    into[row] = mix(bits[2 * row] ^ mix(bits[2 * row + 1] ^ salt))
}

/** Feeds one task's rows to the kernel. */
export class Drawer {
  readonly kernel: Resampler
  private readonly salt: number
  private readonly units = reusable(Int32Array)
  private readonly numbers = reusable(Float64Array)

  constructor(
    backend: Backend,
    private readonly draws: Draws,
  ) {
    this.kernel = resamplerOf(backend)
    this.salt = hashOf(draws.seed, 1)
    const { salts, sums } = this.kernel
    for (let pair = 0; 2 * pair < draws.replicates; pair++)
      salts[pair] = hashOf(draws.first / 2 + pair, ~this.salt)
    for (const sum of sums) sum.fill(0, 0, draws.replicates)
  }

  /** Each row's unit of resampling: a hash of its number, or of its cluster. */
  unitsOf({ riders = [] }: Slice): Int32Array {
    const {
      draws: { rider, firstRows },
      salt,
    } = this
    const values = riders[rider] as Float64Array
    const units = this.units(values.length)
    if (firstRows)
      hashNumbers(writeRowNumbers(values, firstRows, this.numbers(values.length)), salt, units)
    else hashKeys(bitsOf(values), salt, units)
    return units
  }

  /**
   * Adds rows to every replicate, in `order` if that is given. `codes` must be in that order
   * already. Without `values`, each row weighs 1.
   */
  *draw(
    units: Int32Array,
    values: Floats | undefined,
    codes: Uint8Array,
    order?: Uint32Array,
  ): Work {
    const { kernel } = this
    for (let start = 0; start < codes.length; start += MAX_RESAMPLED_ROWS) {
      const end = Math.min(codes.length, start + MAX_RESAMPLED_ROWS)
      const copy = (from: Floats | Int32Array, to: Float64Array | Int32Array) =>
        order ? gather(from, order.subarray(start, end), to) : to.set(from.subarray(start, end))
      copy(units, kernel.units)
      if (values) copy(values, kernel.values)
      else kernel.values.fill(1, 0, end - start)
      kernel.codes.set(codes.subarray(start, end))
      kernel.resample(end - start, this.draws.replicates)
      yield PAUSE
    }
  }

  copyOf(sum: number): Float64Array {
    return this.kernel.sums[sum].slice(0, this.draws.replicates)
  }
}

/** Writes which total each row adds to, and returns how many positives are flagged. */
function writeTotalCodes({ classes, keys }: Slice, cutoff: number, codes: Uint8Array): number {
  let caught = 0
  for (let row = 0; row < codes.length; row++) {
    const isFlagged = +(keys[row] >= cutoff)
    codes[row] = classes[row] + FLAGGED * isFlagged
    caught += classes[row] & isFlagged
  }
  return caught
}

export const totalling: Pass<Draws & { cutoff: number }, DrawnTotals> = {
  name: 'bootstrap totals',
  stage: 'resampling',
  *run({ stored, span, plan, workspace: { engine } }) {
    const drawer = new Drawer(engine.backend, plan)
    const take = reusable(Uint8Array)
    let caught = 0
    for (const range of walkRanges(engine, stored, span)) {
      for (const slice of range?.slices() ?? []) {
        const [units, codes] = [drawer.unitsOf(slice), take(slice.keys.length)]
        caught += writeTotalCodes(slice, plan.cutoff, codes)
        yield* drawer.draw(units, slice.weights, codes)
        if (slice.costs)
          yield* drawer.draw(
            units,
            slice.costs,
            codes.map((code) => code + COST),
          )
      }
      yield PAUSE
    }
    const length = stored.fields.includes('costs') ? 2 * COST : COST
    return { sums: Array.from({ length }, (_, sum) => drawer.copyOf(sum)), caught }
  },
}

/** Writes each row's class in order of score, with flags where steps end and ties open and end. */
function writeSortedCodes(
  sorted: Float64Array,
  order: Uint32Array,
  negatives: number,
  codes: Uint8Array,
): void {
  for (let rank = 0, start = 0, positives = 0; rank < codes.length; rank++) {
    codes[rank] = +(order[rank] >= negatives)
    positives += codes[rank]
    if (rank + 1 < codes.length && sorted[rank + 1] === sorted[rank]) continue
    if (rank === start) codes[rank] *= 1 + ENDS_STEP
    else if (positives > 0) {
      codes[start] |= OPENS_TIE
      codes[rank] |= ENDS_TIE
    }
    start = rank + 1
    positives = 0
  }
}

function* drawTie(drawer: Drawer, range: StoredRange, take: (length: number) => Uint8Array): Work {
  const rows = range.negatives + range.positives
  let done = 0
  for (const slice of range.slices()) {
    const codes = take(slice.classes.length)
    codes.set(slice.classes)
    if (done === 0) codes[0] |= OPENS_TIE
    done += codes.length
    if (done === rows) codes[codes.length - 1] |= ENDS_TIE
    yield* drawer.draw(drawer.unitsOf(slice), slice.weights, codes)
  }
}

export const summingAreas: Pass<
  Draws & { scales: Float64Array },
  Record<'lost' | 'precise', Float64Array>,
  Above
> = {
  name: 'bootstrap areas',
  stage: 'resampling',
  *run({ stored, span, plan, given, workspace: { engine } }) {
    const { backend } = engine
    const drawer = new Drawer(backend, plan)
    const { sums, scales } = drawer.kernel
    const take = reusable(Uint8Array)
    scales.set(plan.scales)
    sums[0].set(given.fp)
    for (const sum of [1, TP_BEFORE]) sums[sum].set(given.tp)
    for (const range of walkRanges(engine, stored, span)) {
      if (!range) yield PAUSE
      else if (range.tie !== undefined) yield* drawTie(drawer, range, take)
      else {
        const [slice] = range.slices()
        const codes = take(slice.keys.length)
        writeSortedCodes(backend.sort(codes.length), backend.order, slice.negatives, codes)
        yield* drawer.draw(drawer.unitsOf(slice), slice.weights, codes, backend.order)
      }
    }
    return { lost: drawer.copyOf(LOST), precise: drawer.copyOf(PRECISE) }
  },
}
