// Rows held in memory, with every column that a study uses.

import type { Floats, Rows } from '../backend/backend.js'
import { gather, indicesWhere } from '../engine/rows.js'
import type { Coding } from '../input/dictionary.js'

export const AMOUNT_COLUMNS = ['weights', 'costFp', 'costFn'] as const
export const TEXT_COLUMNS = ['by', 'cluster', 'id'] as const

export interface Sample
  extends Partial<Record<(typeof AMOUNT_COLUMNS)[number], Floats>>,
    Partial<Record<(typeof TEXT_COLUMNS)[number], Coding>> {
  classes: Uint8Array
  /** One column for each model. */
  scores: Floats[]
}

/** What each row costs if it is classed wrongly, times its weight; 0 where its class's cost is a constant. */
function costsOf({ classes, weights, costFp, costFn }: Sample): Float64Array | undefined {
  if (!costFp && !costFn) return undefined
  const costs = new Float64Array(classes.length)
  for (let row = 0; row < costs.length; row++) {
    costs[row] = ((classes[row] ? costFn : costFp)?.[row] ?? 0) * (weights?.[row] ?? 1)
  }
  return costs
}

export function rowsByModel(sample: Sample): Rows[] {
  const { classes, weights } = sample
  const costs = costsOf(sample)
  return sample.scores.map((scores) => ({ classes, scores, weights, costs }))
}

export function pickSample(sample: Sample, indices: Uint32Array): Sample {
  const floats = (values: Floats) => gather(values, indices, new Float64Array(indices.length))
  const picked: Sample = {
    classes: gather(sample.classes, indices, new Uint8Array(indices.length)),
    scores: sample.scores.map(floats),
  }
  for (const name of AMOUNT_COLUMNS) picked[name] = sample[name] && floats(sample[name])
  for (const name of TEXT_COLUMNS) {
    const coding = sample[name]
    picked[name] = coding && {
      ...coding,
      codes: gather(coding.codes, indices, new Int32Array(indices.length)),
    }
  }
  return picked
}

export function weightySample(sample: Sample): Sample {
  const { weights } = sample
  return weights?.includes(0)
    ? pickSample(
        sample,
        indicesWhere(weights.length, (row) => weights[row] > 0),
      )
    : sample
}
