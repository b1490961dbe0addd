// Typed access to raw regions: `region` is an address, `index` counts elements.

export function get<T>(region: usize, index: i32): T {
  return load<T>(region + <usize>index * sizeof<T>())
}

export function set<T>(region: usize, index: i32, value: T): void {
  store<T>(region + <usize>index * sizeof<T>(), value)
}

/** The 16 bytes that start at element `index` of a region of T. */
export function getVector<T>(region: usize, index: i32): v128 {
  return v128.load(region + <usize>index * sizeof<T>())
}

export function setVector<T>(region: usize, index: i32, value: v128): void {
  v128.store(region + <usize>index * sizeof<T>(), value)
}

/** Adds one to a counter, and returns what it held before. */
export function bump(counters: usize, index: i32): i32 {
  const address = counters + <usize>index * 4
  const before = load<i32>(address)
  store<i32>(address, before + 1)
  return before
}

/** Makes every address below `end` usable. Pages cost nothing until they are touched. */
export function reserve(end: usize): void {
  const missing = <i32>((end + 0xffff) >> 16) - memory.size()
  if (missing > 0 && memory.grow(missing) < 0) unreachable()
}
