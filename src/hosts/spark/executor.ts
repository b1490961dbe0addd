// The steps that run in Spark's tasks. Each reads all of its input before it writes, so that
// neither side of the pipe waits on the other.

import type { Field, Tally } from '../../backend/backend.js'
import { Arena } from '../../engine/arena.js'
import { onlyKeyOf, rangesFor } from '../../engine/cuts.js'
import type { Engine } from '../../engine/ranges.js'
import { allocateRows, copyRows, countOnes, type Rows, sliceRows } from '../../engine/rows.js'
import { slicesOf } from '../../engine/slices.js'
import { Store } from '../../engine/store.js'
import { blocksOf, sweepOf } from '../../engine/sweep.js'
import {
  addTallies,
  emptyTallies,
  emptyTally,
  packTally,
  rowsOf,
  type Tallies,
  tallyAt,
} from '../../engine/tallies.js'
import { RocsweepError } from '../../errors.js'
import { weightyRows } from '../../input/arrays.js'
import { foldBlocks } from '../../metrics/fold.js'
import { modelFold } from '../../metrics/model.js'
import { ALL_ROWS, type Assignment, cutsOf, type Job } from './driver.js'
import { bodyOf, type Packet, rowsIn, type Sealed, seal, send, unseal } from './packets.js'

/** Spark shuffles blocks of rows, not single rows, which is most of what makes this quick. */
const BLOCK_ROWS = 1 << 16

type Packets = AsyncIterable<Packet<{ range: number; text: string }>>

function fieldsOf({ columns }: Job): Field[] {
  return columns.weight === null ? ['keys'] : ['keys', 'weights']
}

function sendBlocks(range: number, slices: Iterable<Rows>, block: Rows): void {
  let filled = 0
  const flush = () => filled > 0 && send({ range }, ...bodyOf(sliceRows(block, 0, filled)))
  for (const slice of slices) {
    if (filled + slice.classes.length > BLOCK_ROWS) {
      flush()
      filled = 0
    }
    copyRows(slice, block, filled)
    filled += slice.classes.length
  }
  flush()
}

/** Cuts a partition's rows into ranges. A range of one score needs only its tally. */
export async function split(job: Job, packets: Packets, engine: Engine): Promise<void> {
  const fields = fieldsOf(job)
  const cuts = cutsOf(job)
  const store = new Store(engine.backend, new Arena(engine.space), { fields, cuts })
  const all = emptyTally()
  for await (const { body } of packets) {
    const rows = rowsIn(body, fields.includes('weights'))
    const positives = countOnes(rows.classes)
    all.positives += positives
    all.negatives += rows.classes.length - positives
    store.add(weightyRows(rows))
  }
  const stored = store.finish()
  const block = allocateRows({ fields }, BLOCK_ROWS)
  send({ range: ALL_ROWS, text: seal(all) })
  for (let range = 0; range <= cuts.length; range++) {
    const tally = tallyAt(stored.tallies, range)
    if (rowsOf(tally) === 0) continue
    send({ range, text: seal(tally) })
    if (onlyKeyOf(cuts, range) === undefined)
      sendBlocks(range, slicesOf(engine.space.disk, stored, range), block)
  }
}

/** Adds up the tallies that the input partitions gave for each range. */
export async function count(_: Job, packets: Packets): Promise<void> {
  const totals = new Map<number, Tallies>()
  for await (const { header } of packets) {
    const total = totals.get(header.range) ?? emptyTallies(1)
    totals.set(header.range, addTallies(total, packTally(unseal<Tally>(header.text))))
  }
  for (const [range, total] of totals) send({ range, text: seal(tallyAt(total, 0)) })
}

/** Takes one range's blocks, and gives its part of the fold. */
function rangeSweeper(engine: Engine, fields: Field[], { own, above, plan }: Assignment) {
  const arena = new Arena(engine.space)
  const store = new Store(engine.backend, arena, { fields, cuts: rangesFor(rowsOf(own)) })
  function finish(): unknown {
    const sweep = sweepOf(engine, store.finish(), { above: packTally(above) })
    if (sweep.total.positives !== own.positives || sweep.total.negatives !== own.negatives) {
      throw new RocsweepError(
        'WORKER_FAILED',
        'The rows changed between two passes. The DataFrame is not deterministic: write it out first.',
      )
    }
    const part = foldBlocks(modelFold(plan), blocksOf(sweep))
    arena.release()
    return part
  }
  return { store, finish }
}

/** The blocks must come grouped by range. */
export async function sweep(
  job: Job & { assignments: Record<number, Sealed<Assignment>> },
  packets: Packets,
  engine: Engine,
): Promise<void> {
  const fields = fieldsOf(job)
  const results: object[] = []
  let current: (ReturnType<typeof rangeSweeper> & { range: number }) | undefined
  const finish = () =>
    current && results.push({ range: current.range, text: seal(current.finish()) })
  for await (const {
    header: { range },
    body,
  } of packets) {
    if (current?.range !== range) {
      finish()
      current = { range, ...rangeSweeper(engine, fields, unseal(job.assignments[range])) }
    }
    current.store.add(rowsIn(body, fields.includes('weights')))
  }
  finish()
  for (const result of results) send(result)
}
