/** The high 64 bits of the 128-bit product. */
export function multiplyHigh(left: u64, right: u64): u64 {
  const leftLow = <u64>(<u32>left)
  const rightLow = <u64>(<u32>right)
  const leftHigh = left >> 32
  const rightHigh = right >> 32
  const middle = leftHigh * rightLow + ((leftLow * rightLow) >> 32)
  const carried = leftLow * rightHigh + <u64>(<u32>middle)
  return leftHigh * rightHigh + (middle >> 32) + (carried >> 32)
}
