// Compensated sums, so that a total does not depend on the order of its terms.

import type { Sum } from './backend.js'

/** Knuth's two-sum: the rounding error of each addition is found exactly, and kept. */
export function addTo(sum: Sum, term: number): void {
  const value = sum.value + term
  const added = value - sum.value
  sum.error += sum.value - (value - added) + (term - added)
  sum.value = value
}

export function addAll(sum: Sum, terms: ArrayLike<number>, start: number, end: number): void {
  let { value, error } = sum
  for (let index = start; index < end; index++) {
    const next = value + terms[index]
    const added = next - value
    error += value - (next - added) + (terms[index] - added)
    value = next
  }
  sum.value = value
  sum.error = error
}

export function sumOf(value: number): Sum {
  return { value, error: 0 }
}

export function joinSums(left: Sum, right: Sum): Sum {
  const sum = { value: left.value, error: left.error + right.error }
  addTo(sum, right.value)
  return sum
}

export function totalOf(sum: Sum): number {
  return Number.isFinite(sum.value) ? sum.value + sum.error : sum.value
}
