// Compensated sums, so that a total does not depend on the order of its terms.

import type { Sum } from './backend.js'

/** Knuth's two-sum: the exact rounding error of `value + term`. */
export function lostInSum(value: number, term: number): number {
  const sum = value + term
  const added = sum - value
  return value - (sum - added) + (term - added)
}

export function addTo(sum: Sum, term: number): void {
  sum.error += lostInSum(sum.value, term)
  sum.value += term
}

export function addAll(sum: Sum, terms: ArrayLike<number>, start: number, end: number): void {
  let { value, error } = sum
  for (let index = start; index < end; index++) {
    error += lostInSum(value, terms[index])
    value += terms[index]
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
