import binary from '#wasm/resample'
import type { Resampler } from '../resampler.js'
import { instantiate } from './instantiate.js'

const PAGE_BYTES = 1 << 16

type Kernels = Record<'draw' | 'accumulate' | 'sumAreas', (...numbers: number[]) => void>

/** Has a memory of its own, with room for `bytes`, which goes when the resampler does. */
export function createWasmResampler(bytes: number): Resampler {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) + 2 })
  const kernels = instantiate<Kernels>(binary, { memory })
  // The first page is the compiler's.
  let end = PAGE_BYTES
  function take(size: number): number {
    const start = end
    end += 32 * Math.ceil(size / 32)
    return start
  }
  return {
    integers: (length) => new Int32Array(memory.buffer, take(4 * length), length),
    floats: (length) => new Float64Array(memory.buffer, take(8 * length), length),
    draw: (state, counts, start, size) =>
      kernels.draw(state.byteOffset, counts.byteOffset, start, size),
    accumulate: (units, values, counts, sums) =>
      kernels.accumulate(
        units.byteOffset,
        values.byteOffset,
        units.length,
        counts.byteOffset,
        sums.byteOffset,
      ),
    sumAreas: (steps, negatives, positives, scale, areas) =>
      kernels.sumAreas(
        steps.byteOffset,
        steps.length / 3,
        negatives.byteOffset,
        positives.byteOffset,
        scale,
        areas.byteOffset,
      ),
  }
}
