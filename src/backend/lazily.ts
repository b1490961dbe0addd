/** Gives a function that makes the value on its first call, and then keeps it. */
export function lazily<Value>(create: () => Value): () => Value {
  let value: Value | undefined
  return () => {
    value ??= create()
    return value
  }
}
