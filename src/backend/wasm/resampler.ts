import binary from '#wasm/resample'
import { MAX_REPLICATES, MAX_RESAMPLED_ROWS, type Resampler, SUM_COUNT } from '../resampler.js'
import { type Constants, instantiate } from './instantiate.js'

type Kernels = Pick<Resampler, 'resample'> &
  Constants<'UNITS' | 'VALUES' | 'CODES' | 'SALTS' | 'SCALES' | 'SUMS' | 'SUM_BYTES'>

export function createWasmResampler(): Resampler {
  const { memory, resample, UNITS, VALUES, CODES, SALTS, SCALES, SUMS, SUM_BYTES } =
    instantiate<Kernels>(binary)
  const { buffer } = memory
  return {
    units: new Int32Array(buffer, UNITS.value, MAX_RESAMPLED_ROWS),
    values: new Float64Array(buffer, VALUES.value, MAX_RESAMPLED_ROWS),
    codes: new Uint8Array(buffer, CODES.value, MAX_RESAMPLED_ROWS),
    salts: new Int32Array(buffer, SALTS.value, MAX_REPLICATES / 2),
    scales: new Float64Array(buffer, SCALES.value, MAX_REPLICATES),
    sums: Array.from(
      { length: SUM_COUNT },
      (_, index) => new Float64Array(buffer, SUMS.value + index * SUM_BYTES.value, MAX_REPLICATES),
    ),
    resample,
  }
}
