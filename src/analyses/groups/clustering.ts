// How one group's rows are clustered. Its clusters may be far larger than most of the table's.

import type { Clustering } from '../../estimate/cell.js'
import type { Frame } from '../../estimate/frame.js'
import { sum } from '../../estimate/means.js'

/** Past this many clusters, those seen so far stand for the rest. */
const MAX_CLUSTERS = 4096

export class ClusterTally {
  /** Each cluster's weight of negatives and of positives. */
  private readonly totals = new Map<number, number[]>()
  private readonly squares = [0, 0];

  /** Counts the frames as it passes them on. */
  *counting(frames: Iterable<Frame>): Generator<Frame> {
    const { totals, squares } = this
    for (const frame of frames) {
      const { units = [], classes, weights } = frame
      for (let row = 0; row < units.length; row++) {
        if (totals.size < MAX_CLUSTERS && !totals.has(units[row])) totals.set(units[row], [0, 0])
        const [own, weight] = [totals.get(units[row]), weights?.[row] ?? 1]
        if (!own) continue
        own[classes[row]] += weight
        squares[classes[row]] += weight * weight
      }
      yield frame
    }
  }

  finish(): Clustering {
    const totals = [...this.totals.values()]
    const effects = this.squares.map(
      (ofRows, side) => sum(totals.map((own) => own[side] ** 2)) / ofRows || 1,
    )
    return { count: totals.length, designEffect: Math.max(...effects) }
  }
}
