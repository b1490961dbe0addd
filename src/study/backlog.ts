// How much work each helper has waiting, and how much reading it should have.

import { MAX_ROWS } from '../backend/backend.js'
import type { Helper as AnyHelper } from './host.js'

type Helper = Pick<AnyHelper, 'hasStarted'>

/** The most pieces that may wait for a helper, since each takes memory once it is read. */
const MAX_PIECES = 7
/** With this many rows left, it pays to queue work for a helper that is still starting. */
const ROWS_WORTH_A_WAIT = 1 << 21

export class Backlogs {
  private readonly waiting = new Map<Helper, number>()

  /** The least busy of the helpers that have no more waiting than their limit. */
  leastBusy<Each extends Helper>(
    helpers: readonly Each[],
    limitOf: (helper: Helper) => number,
  ): Each | undefined {
    return helpers
      .filter((helper) => this.of(helper) <= limitOf(helper))
      .sort((left, right) => this.of(left) - this.of(right))[0]
  }

  /** Counts `amount` against the helper until it answers. */
  add(helper: Helper, amount: number, answer: Promise<unknown>): void {
    this.waiting.set(helper, this.of(helper) + amount)
    const settle = () => this.waiting.set(helper, this.of(helper) - amount)
    answer.then(settle, settle)
  }

  private of(helper: Helper): number {
    return this.waiting.get(helper) ?? 0
  }
}

interface Outlook {
  /** How many pieces are to be handed out now. */
  pieces: number
  /** How many follow them. Infinity where that is unknown. */
  piecesLeft: number
  rowsPerPiece: number
}

/**
 * A helper needs enough pieces to stay busy while the main thread reads some and stores a run of
 * rows. Near the end it gets less, so that the threads finish together.
 */
export function readingLimit(
  helper: Helper,
  { pieces, piecesLeft, rowsPerPiece }: Outlook,
): number {
  if (!helper.hasStarted) {
    return piecesLeft < Infinity && piecesLeft * rowsPerPiece >= ROWS_WORTH_A_WAIT ? 0 : -1
  }
  const enough = Math.min(MAX_PIECES, Math.ceil(MAX_ROWS / rowsPerPiece)) + pieces - 1
  return Math.max(0, Math.min(enough, Math.ceil(piecesLeft / 2) + 1 - pieces))
}
