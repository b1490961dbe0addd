// The bootstrap's kernel. It draws the same counts as the WebAssembly one, from a table.

import {
  ENDS_STEP,
  ENDS_TIE,
  FP_BEFORE,
  LOST,
  MAX_REPLICATES,
  MAX_RESAMPLED_ROWS,
  OPENS_TIE,
  PRECISE,
  type Resampler,
  SUM_COUNT,
  TP_BEFORE,
} from '../resampler.js'

/** 65,536 times the chance of at most 0, 1, 2... The last is set so that the mean is exactly 1. */
const POISSON = [24109, 48219, 60273, 64292, 65296, 65491]
const MIN_NORMAL = 2 ** -1022

let countTable: Uint8Array | undefined

/** The count that each 16 random bits stand for. */
function countsByBits(): Uint8Array {
  if (countTable) return countTable
  countTable = new Uint8Array(1 << 16)
  for (const [count, least] of POISSON.entries()) countTable.fill(count + 1, least)
  return countTable
}

/** 16 random bits for each of a pair of replicates. */
function bitsOf(unit: number, salt: number): number {
  let bits = Math.imul(unit ^ salt, 0x7feb352d)
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b)
  // The top bits are flipped to match WebAssembly, which compares each half as signed.
  return bits ^ (bits >>> 16) ^ 0x80008000
}

/** How often one replicate counts each unit. */
export function drawCounts(
  units: Int32Array,
  salts: Int32Array,
  replicate: number,
  into: Uint8Array,
): void {
  const counts = countsByBits()
  const salt = salts[replicate >> 1]
  const shift = 16 * (replicate & 1)
  for (let row = 0; row < units.length; row++)
    into[row] = counts[(bitsOf(units[row], salt) >>> shift) & 0xffff]
}

export function createJsResampler(): Resampler {
  const units = new Int32Array(MAX_RESAMPLED_ROWS)
  const values = new Float64Array(MAX_RESAMPLED_ROWS)
  const codes = new Uint8Array(MAX_RESAMPLED_ROWS)
  const salts = new Int32Array(MAX_REPLICATES / 2)
  const scales = new Float64Array(MAX_REPLICATES)
  const sums = Array.from({ length: SUM_COUNT }, () => new Float64Array(MAX_REPLICATES))
  const counts = countsByBits()

  function addDraws(unit: number, value: number, into: Float64Array, replicates: number): void {
    for (let replicate = 0; replicate < replicates; replicate += 2) {
      const bits = bitsOf(unit, salts[replicate >> 1])
      into[replicate] += counts[bits & 0xffff] * value
      into[replicate + 1] += counts[bits >>> 16] * value
    }
  }

  function addStep(fpAbove: Float64Array, replicates: number): void {
    const [fp, tp] = sums
    const tpBefore = sums[TP_BEFORE]
    const lost = sums[LOST]
    const precise = sums[PRECISE]
    for (let at = 0; at < replicates; at++) {
      const gain = tp[at] - tpBefore[at]
      lost[at] += gain * (fpAbove[at] + fp[at])
      precise[at] += gain * (tp[at] / Math.max(tp[at] + fp[at] * scales[at], MIN_NORMAL))
      tpBefore[at] = tp[at]
    }
  }

  function resample(rows: number, replicates: number): void {
    for (let row = 0; row < rows; row++) {
      const code = codes[row]
      if (code & OPENS_TIE) sums[FP_BEFORE].set(sums[0])
      addDraws(units[row], values[row], sums[code & 7], replicates)
      if (code & (ENDS_STEP | ENDS_TIE)) addStep(sums[code & ENDS_TIE ? FP_BEFORE : 0], replicates)
    }
  }

  return { units, values, codes, salts, scales, sums, resample }
}
