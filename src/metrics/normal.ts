// The standard normal distribution. It is here, and not from a library, because the array API is
// synchronous and must import none.

const SERIES_LIMIT = 2.5
const FRACTION_DEPTH = 200

function density(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
}

/** The chance of exceeding |z|, accurate far into the tail. */
export function upperTail(z: number): number {
  const size = Math.abs(z)
  if (size > SERIES_LIMIT) {
    // Laplace's continued fraction for Mills' ratio.
    let denominator = size
    for (let depth = FRACTION_DEPTH; depth > 0; depth--) denominator = size + depth / denominator
    return density(size) / denominator
  }
  // The area from 0 is the density times z + z³/3 + z⁵/(3·5) + ...
  let sum = 0
  for (let term = size, odd = 3; term > sum * Number.EPSILON; term *= (size * size) / odd, odd += 2)
    sum += term
  return 0.5 - density(size) * sum
}

/** The z for which -z to z holds the share `level`. */
export function criticalValue(level: number): number {
  const tail = (1 - level) / 2
  let z = 0
  // The tail is convex, so Newton's steps climb to the root and never pass it.
  for (let step = 1; step > 1e-13; z += step) step = (upperTail(z) - tail) / density(z)
  return z
}
