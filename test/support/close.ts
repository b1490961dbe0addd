import { expect } from 'vitest'

const RELATIVE_TOLERANCE = 1e-12
// Differences such as Gini or tn = negatives - fp cancel to near 0, where no relative bound holds.
const ABSOLUTE_TOLERANCE = 1e-13

type Expected = Record<string, number | ArrayLike<number>>

function isClose(actual: unknown, expected: number, exact: boolean): boolean {
  if (typeof actual !== 'number') return false
  if (Number.isNaN(expected)) return Number.isNaN(actual)
  if (exact || !Number.isFinite(expected)) return actual === expected
  return Math.abs(actual - expected) <= RELATIVE_TOLERANCE * Math.abs(expected) + ABSOLUTE_TOLERANCE
}

function firstDifference(actual: unknown, expected: Expected[string], exact: boolean) {
  if (typeof expected === 'number') {
    return isClose(actual, expected, exact) ? undefined : `${actual}, expected ${expected}`
  }
  if (!(actual instanceof Float64Array)) return 'not a Float64Array'
  if (actual.length !== expected.length) {
    return `${actual.length} values, expected ${expected.length}`
  }
  const index = actual.findIndex((value, at) => !isClose(value, expected[at] as number, exact))
  return index < 0 ? undefined : `${actual[index]} at ${index}, expected ${expected[index]}`
}

/**
 * Checks each figure or column that `expected` names. Thresholds are observed scores, so they must
 * match exactly. A failure shows one place a column, as a diff of a long curve is unreadable.
 */
export function expectClose(actual: object | null | undefined, expected: Expected): void {
  const differences = Object.entries(expected).flatMap(([key, value]) => {
    const found = (actual as Record<string, unknown> | null | undefined)?.[key]
    const difference = firstDifference(found, value, key.startsWith('threshold'))
    return difference === undefined ? [] : [`${key}: ${difference}`]
  })
  expect(differences).toEqual([])
}
