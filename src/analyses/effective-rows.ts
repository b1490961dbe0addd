// How many equal rows each class's weighted rows are worth, for the verdict on a model's fit.

import type { Floats } from '../backend/backend.js'
import type { ClassSizes } from '../metrics/fit.js'
import type { Analysis, Study } from './analysis.js'

interface Collected {
  /** The sum of the negatives' squared weights, and of the positives'. */
  squaredWeights: number[]
}

function addSquares(classes: Uint8Array, weights: Floats, into: number[]): void {
  for (let row = 0; row < classes.length; row++) into[classes[row]] += weights[row] * weights[row]
}

export const effectiveRows: Analysis<Collected> = {
  isWanted: ({ settings: { weight, train, isTraining } }) => !!weight && !!(train || isTraining),

  collect() {
    const squaredWeights = [0, 0]
    return {
      add: ({ classes, weights }) => addSquares(classes, weights as Floats, squaredWeights),
      finish: () => ({ squaredWeights }),
    }
  },

  // The training analysis reads what was collected, from both tables.
  conclude() {},
}

const isOwn = (each: unknown): each is Collected => 'squaredWeights' in Object(each)

/** Kish's effective sample size, which without weights is the number of rows. */
export function effectiveRowsOf({ table, plans: [{ sampled }] }: Study): ClassSizes {
  const collected = table.collected.flat().filter(isOwn)
  function size(side: number, total: number): number {
    if (!sampled.weighted || total === 0) return total
    return total ** 2 / collected.reduce((sum, each) => sum + each.squaredWeights[side], 0)
  }
  const { negatives = 1, positives = 1 } = table.designEffects ?? {}
  return {
    negatives: size(0, sampled.negative) / negatives,
    positives: size(1, sampled.positive) / positives,
  }
}
