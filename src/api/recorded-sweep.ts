// A sweep whose points are copied out of the backend, so that it can be folded again with no sort.

import type { Backend, Loaded } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import type { Rows } from '../engine/rows.js'
import { pointsOf, type Sweep } from '../engine/sweep.js'
import { sweepRows } from '../input/arrays.js'

interface RecordedSweep extends Sweep {
  /** From the highest scores to the lowest. They must not be changed. */
  blocks: Points[]
}

function copyOf({ size, thresholds, tp, fp }: Points): Points {
  const own = (values: Float64Array) => values.slice(0, size + 1)
  return { size, thresholds: own(thresholds), tp: own(tp), fp: own(fp) }
}

/** `Backend.keepTurns`, from a recorded block into its copy. */
function keepTurns({ size, thresholds, tp, fp }: Points, into: Points): number {
  let kept = 0
  for (let point = 1; point < size; point++) {
    // Read from the copy, where `turns` may have set NaN to keep the curve's first point.
    const tpBefore = point === 1 ? into.tp[0] : tp[point - 1]
    const isStraight =
      tp[point] - tpBefore === tp[point + 1] - tp[point] &&
      fp[point] - fp[point - 1] === fp[point + 1] - fp[point]
    if (isStraight) continue
    into.thresholds[++kept] = thresholds[point]
    into.tp[kept] = tp[point]
    into.fp[kept] = fp[point]
  }
  return kept
}

/** A backend that replays recorded points. It gives copies, since curves write to them. */
function replaying(backend: Backend, recorded: Map<Loaded, Points>): Backend {
  let block: Points
  let lent: Points
  return {
    ...backend,
    sweep(range) {
      block = recorded.get(range) as Points
      lent = copyOf(block)
      return lent
    },
    keepTurns: () => keepTurns(block, lent),
    countPairs: () => undefined,
    weighPairs: undefined,
    sumPrecisions: undefined,
  }
}

export function recordSweep(backend: Backend, rows: Rows): RecordedSweep {
  return sweepRows(backend, rows, (sweep) => {
    const recorded = new Map(
      Array.from(sweep.ranges(), (range) => {
        const { negatives, positives, fields, above, through } = range
        const points = copyOf(pointsOf(backend, range))
        return [{ negatives, positives, fields, above, through }, points] as const
      }),
    )
    const ranges = [...recorded.keys()]
    return {
      backend: replaying(backend, recorded),
      total: sweep.total,
      blocks: [...recorded.values()],
      ranges: (ascending) => (ascending ? [...ranges].reverse() : ranges),
      talliesAt: (scores) => sweepRows(backend, rows, (fresh) => fresh.talliesAt(scores)),
    }
  })
}
