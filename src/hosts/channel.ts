// Calls from one thread to the services of another, which answers them in order.

import { RocsweepError } from '../errors.js'

export interface Request {
  name: string
  args: unknown[]
}

/** An error without a code is a bug. */
export interface Reply {
  result?: unknown
  error?: Partial<RocsweepError> & { message: string }
}

export class Channel<Services> {
  failure: unknown
  private readonly waiting: { resolve(result: never): void; reject(error: unknown): void }[] = []

  /** `bug` turns the message of an unexpected error into what the caller gets. */
  constructor(
    private readonly send: (request: Request) => void,
    private readonly bug: (message: string) => Error,
  ) {}

  /** The promise may be awaited late, or never. */
  ask<Name extends keyof Services>(
    name: Name,
    ...args: Services[Name] extends (...args: infer Args) => unknown ? Args : never
  ): Promise<Services[Name] extends (...args: never) => infer Result ? Awaited<Result> : never> {
    const answer = new Promise<never>((resolve, reject) => {
      if (this.failure) return reject(this.failure)
      this.waiting.push({ resolve, reject })
      this.send({ name: name as string, args })
    })
    answer.catch(() => {})
    return answer
  }

  receive({ result, error }: Reply): void {
    const { resolve, reject } = this.waiting.shift() ?? {}
    if (!error) resolve?.(result as never)
    else
      reject?.(
        error.code ? new RocsweepError(error.code, error.message, error) : this.bug(error.message),
      )
  }

  /** Rejects every pending request, and all later ones. */
  fail(failure: unknown): void {
    this.failure ??= failure
    for (const { reject } of this.waiting.splice(0)) reject(this.failure)
  }
}

/** Returns the listener that answers requests, on the thread that has the services. */
export function serve(services: object, send: (reply: Reply) => void): (request: Request) => void {
  async function answer({ name, args }: Request): Promise<void> {
    try {
      send({
        result: await (services as Record<string, (...args: unknown[]) => unknown>)[name](...args),
      })
    } catch (error) {
      // A RangeError is how a browser refuses memory.
      const isRefused = error instanceof RangeError && !globalThis.process
      if (error instanceof RocsweepError) send({ error: { ...error, message: error.message } })
      else
        send({ error: { code: isRefused ? 'LIMIT_EXCEEDED' : undefined, message: String(error) } })
    }
  }
  let answered = Promise.resolve()
  return (request) => {
    answered = answered.then(() => answer(request))
  }
}
