import { getVector, setVector } from '../memory'

export function clearCounts(counts: usize, length: i32): void {
  memory.fill(counts, 0, <usize>(length + 4) * 4)
}

/** Replaces each count by the sum of those before it, and returns the largest count. */
export function countsToOffsets(counts: usize, length: i32): i32 {
  const zero = i32x4.splat(0)
  let carry = zero
  let largest = zero
  for (let index = 0; index < length; index += 4) {
    const own = getVector<i32>(counts, index)
    largest = i32x4.max_s(largest, own)
    let sums = i32x4.add(own, v128.shuffle<i32>(zero, own, 3, 4, 5, 6))
    sums = i32x4.add(sums, v128.shuffle<i32>(zero, sums, 2, 3, 4, 5))
    setVector<i32>(counts, index, i32x4.add(carry, i32x4.sub(sums, own)))
    carry = i32x4.add(carry, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3))
  }
  largest = i32x4.max_s(largest, v128.shuffle<i32>(largest, largest, 2, 3, 0, 1))
  return max(i32x4.extract_lane(largest, 0), i32x4.extract_lane(largest, 1))
}
