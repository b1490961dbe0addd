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

/**
 * Stops the module from starting unless `initialMemory`, in its asconfig.json, reaches `end`.
 * Growing instead would detach a buffer, after which V8 slows every typed array in the process.
 */
export function requireMemory(end: usize): void {
  assert(end <= (<usize>memory.size()) << 16, 'initialMemory is too small for the layout')
}
