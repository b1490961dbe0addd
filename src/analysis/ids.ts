// Rows that repeat, or that the model was trained on. Over-sampling before the split leaks this way.

import type { Coding } from '../input/dictionary.js'

export interface IdCounts {
  distinct: number
  /** Rows whose id an earlier row has. */
  repeated: number
  /** The same among the training rows. */
  repeatedInTraining?: number
  /** Rows whose id is also among the training rows. */
  inTraining?: number
}

function repeatsIn({ codes, names }: Coding): number {
  return codes.length - names.length
}

export function idCountsOf(ids: Coding, training?: Coding): IdCounts {
  const counts = { distinct: ids.names.length, repeated: repeatsIn(ids) }
  if (!training) return counts
  const trained = new Set(training.names)
  const isLeaked = ids.names.map((name) => +trained.has(name))
  const inTraining = ids.codes.reduce((sum, code) => sum + isLeaked[code], 0)
  return { ...counts, repeatedInTraining: repeatsIn(training), inTraining }
}
