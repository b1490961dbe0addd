// The isotonic fit of the label on the score. Its steps are the sides of the ROC curve's convex
// hull.

import type { Fold } from './fold.js'
import { lastBetween } from './fold.js'

/** Ascending points. The map is linear between them, and constant beyond the ends. */
export interface IsotonicMap {
  scores: number[]
  probabilities: number[]
}

/** Steps one after another, from the highest scores down, each as four numbers. */
type Steps = number[]
const [HIGHEST, LOWEST, POSITIVE, NEGATIVE, WIDTH] = [0, 1, 2, 3, 4]

/** Appends a step of lower scores, pooling adjacent violators. Returns the new length. */
function addStep(
  steps: Steps,
  length: number,
  highest: number,
  lowest: number,
  positive: number,
  negative: number,
): number {
  let at = length
  while (
    at > 0 &&
    steps[at - WIDTH + POSITIVE] * negative <= positive * steps[at - WIDTH + NEGATIVE]
  ) {
    at -= WIDTH
    highest = steps[at + HIGHEST]
    positive += steps[at + POSITIVE]
    negative += steps[at + NEGATIVE]
  }
  steps[at + HIGHEST] = highest
  steps[at + LOWEST] = lowest
  steps[at + POSITIVE] = positive
  steps[at + NEGATIVE] = negative
  return at + WIDTH
}

export const isotonicFold: Fold<IsotonicMap, Steps> = {
  of({ size, thresholds, tp, fp }) {
    const steps: Steps = []
    let length = 0
    for (let point = 1, start = 1; point <= size; point++) {
      // The hull can have a corner only after some positives and before a negative.
      if (point < size && (fp[point + 1] === fp[point] || tp[point + 1] === tp[start - 1])) continue
      length = addStep(
        steps,
        length,
        thresholds[start],
        thresholds[point],
        tp[point] - tp[start - 1],
        fp[point] - fp[start - 1],
      )
      start = point + 1
    }
    return steps.slice(0, length)
  },
  join(upper, lower) {
    const steps = upper.slice()
    let { length } = steps
    for (let at = 0; at < lower.length; at += WIDTH)
      length = addStep(
        steps,
        length,
        lower[at + HIGHEST],
        lower[at + LOWEST],
        lower[at + POSITIVE],
        lower[at + NEGATIVE],
      )
    return steps.slice(0, length)
  },
  finish(steps) {
    const map: IsotonicMap = { scores: [], probabilities: [] }
    for (let at = steps.length - WIDTH; at >= 0; at -= WIDTH) {
      for (const score of new Set([steps[at + LOWEST], steps[at + HIGHEST]])) {
        map.scores.push(score)
        map.probabilities.push(steps[at + POSITIVE] / (steps[at + POSITIVE] + steps[at + NEGATIVE]))
      }
    }
    return map
  },
}

/** Successive scores are usually close, so the last segment is tried before a search. */
export function interpolator({ scores, probabilities }: IsotonicMap): (score: number) => number {
  const last = scores.length - 1
  let at = 0
  return (score) => {
    if (score <= scores[0]) return probabilities[0]
    if (!(score < scores[last])) return probabilities[last]
    if (!(scores[at] <= score && score < scores[at + 1]))
      at = lastBetween(0, last, (place) => scores[place] <= score)
    // Next to an infinite score, the finite end's probability applies.
    const share =
      scores[at] === -Infinity ? 1 : (score - scores[at]) / (scores[at + 1] - scores[at])
    return probabilities[at] + share * (probabilities[at + 1] - probabilities[at])
  }
}
