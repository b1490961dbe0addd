// Long work is a generator that yields now and then, so that whoever runs it can let messages and
// signals in.

export const PAUSE = undefined
export type Pause = typeof PAUSE

export type Work<Result = void> = Generator<Pause, Result>

/** Like an async function, but it is synchronous wherever there is no promise to wait for. */
export type Steps<Result = void> = Generator<Promise<unknown>, Result, unknown>

/** The `await` of Steps. */
export function* wait<Value>(value: Value | Promise<Value>): Steps<Value> {
  return value instanceof Promise ? ((yield value) as Value) : value
}

/** Runs a generator to its end without pausing. It must not wait for I/O. */
export function runNow<Result>(work: Work<Result> | Steps<Result>): Result {
  for (;;) {
    const step = work.next(PAUSE)
    if (step.done) return step.value
    if (step.value) throw new Error('A promise was met where there is no waiting.')
  }
}

export async function runLater<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next()
  while (!step.done) {
    step = await step.value.then(
      (value) => steps.next(value),
      (error) => steps.throw(error),
    )
  }
  return step.value
}
