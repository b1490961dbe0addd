// Sweeps each group by a score that rides along with its rows. Small groups share one sort, and
// make no object each. A large one is partitioned by score, as a whole table is.

import type { Backend, Tally } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { CellBlocks } from '../backend/study-kernels.js'
import { totalOf } from '../backend/sum.js'
import { Arena } from './arena.js'
import { asOnlyCell, Dealer, emptyCellTallies } from './cells.js'
import { rangesFor } from './cuts.js'
import type { Groups } from './groups.js'
import { type Engine, runningTotalsOf, walkRanges } from './ranges.js'
import { fieldsOf, gather, type Rows, reusable, withoutWeightless } from './rows.js'
import type { Slice } from './slices.js'
import { runRowsFor, Store } from './store.js'
import { blocksOf, pointsOf, sweepAsOneRange } from './sweep.js'
import { tallyAt } from './tallies.js'
import { PAUSE, type Work } from './work.js'

/** For each group: its whole weight in each class. */
export type GroupTotals = Record<'positive' | 'negative', Float64Array>

/** Takes each block. Only a large group has several. The totals are written before the first. */
type Visit = (blocks: CellBlocks) => void

function writeTotals({ tp, fp }: Tally, totals: GroupTotals): void {
  totals.positive[0] = totalOf(tp)
  totals.negative[0] = totalOf(fp)
}

function byScore({ classes, weights, costs, riders = [] }: Rows, rider: number): Rows {
  return withoutWeightless({ classes, keys: riders[rider], weights, costs })
}

export class GroupSweeper {
  private readonly engine: Engine
  private readonly backend: Backend
  private readonly dealer: Dealer
  private readonly takeCells = reusable(Float64Array)

  constructor({ backend, space }: Engine) {
    // A second backend, since the groups' rows are in the columns of the first.
    this.backend = backend.spare()
    this.engine = { backend: this.backend, space }
    this.dealer = new Dealer(this.backend)
  }

  *sweep(groups: Groups, rider: number, totals: GroupTotals, visit: Visit): Work {
    if (!groups.members) return yield* this.sweepLarge(groups, rider, totals, visit)
    const [rows] = groups.slices()
    if (groups.count > 1) return visit(this.sweepSmall(groups, rows, rider, totals))
    const sweep = sweepAsOneRange(this.backend, byScore(rows, rider))
    writeTotals(sweep.total, totals)
    for (const points of blocksOf(sweep)) visit(asOnlyCell(points))
  }

  private *sweepLarge(groups: Groups, rider: number, totals: GroupTotals, visit: Visit): Work {
    const { backend, space } = this.engine
    const arena = new Arena(space)
    try {
      let store: Store | undefined
      for (const slice of groups.slices()) {
        const fields = fieldsOf(slice)
        const cuts = rangesFor(groups.negatives[0] + groups.positives[0])
        store ??= new Store(
          backend,
          arena,
          { fields, cuts },
          runRowsFor(fields.length, space.bufferBytes / 2),
        )
        store.add(byScore(slice, rider))
        yield PAUSE
      }
      const stored = (store as Store).finish()
      const total = tallyAt(runningTotalsOf(stored), 0)
      writeTotals(total, totals)
      for (const range of walkRanges(this.engine, stored)) {
        if (range) visit(asOnlyCell(pointsOf(backend, range)))
        yield PAUSE
      }
    } finally {
      arena.release()
    }
  }

  /**
   * Sorts all the rows by score, and then deals them out to their groups, which keeps that order.
   */
  private sweepSmall(groups: Groups, rows: Rows, rider: number, totals: GroupTotals): CellBlocks {
    const { backend } = this
    const keys = (rows.riders as Floats[])[rider]
    const cells = this.takeCells(keys.length)
    cells.set(groups.members as Int32Array)
    backend.columns.keys.set(keys)
    backend.sort(keys.length)
    const tallies = emptyCellTallies(groups.count, fieldsOf(rows))
    const blocks = this.dealer.deal({ ...(rows as Slice), keys }, cells, tallies)
    gather(blocks.points.tp, blocks.lasts, totals.positive)
    gather(blocks.points.fp, blocks.lasts, totals.negative)
    return blocks
  }
}
