// The steps that run in Spark's tasks. Each reads all of its input before it writes, so that
// neither side of the pipe waits on the other.

import type { Field, Rows, Tally } from '../backend/backend.js'
import { Arena, firstArena } from '../engine/arena.js'
import { onlyScoreOf, rangesFor } from '../engine/cuts.js'
import { piecesOf } from '../engine/pieces.js'
import type { Engine } from '../engine/ranges.js'
import { allocateRows, copyRows, countOnes, sliceRows } from '../engine/rows.js'
import { Store } from '../engine/store.js'
import { blocksOf, sweepOf } from '../engine/sweep.js'
import {
  addTallies,
  emptyTallies,
  emptyTally,
  packTally,
  rowsOf,
  type Tallies,
  tallyAt,
} from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import { weightyRows } from '../input/arrays.js'
import { foldBlocks } from '../metrics/fold.js'
import { modelFold } from '../metrics/model.js'
import { ALL_ROWS, type Assignment, cutsOf, type Job } from './driver.js'
import { bodyOf, type Frame, rowsIn, type Sealed, seal, send, unseal } from './frames.js'

/** Spark shuffles blocks of rows, not single rows, which is most of what makes this quick. */
const BLOCK_ROWS = 1 << 16

type Frames = AsyncIterable<Frame<{ range: number; text: string }>>

function fieldsOf({ columns }: Job): Field[] {
  return columns.weight === null ? ['scores'] : ['scores', 'weights']
}

function sendBlocks(range: number, pieces: Iterable<Rows>, block: Rows): void {
  let filled = 0
  const flush = () => filled > 0 && send({ range }, ...bodyOf(sliceRows(block, 0, filled)))
  for (const piece of pieces) {
    if (filled + piece.classes.length > BLOCK_ROWS) {
      flush()
      filled = 0
    }
    copyRows(piece, block, filled)
    filled += piece.classes.length
  }
  flush()
}

/** Cuts a partition's rows into ranges. A range of one score needs only its tally. */
export async function split(job: Job, frames: Frames, engine: Engine): Promise<void> {
  const fields = fieldsOf(job)
  const cuts = cutsOf(job)
  const store = new Store(engine.backend, new Arena(engine.space), { fields, cuts })
  const all = emptyTally()
  for await (const { body } of frames) {
    const rows = rowsIn(body, fields.includes('weights'))
    const positives = countOnes(rows.classes)
    all.positives += positives
    all.negatives += rows.classes.length - positives
    store.add(weightyRows(rows))
  }
  const stored = store.finish()
  const block = allocateRows(fields, BLOCK_ROWS)
  send({ range: ALL_ROWS, text: seal(all) })
  for (let range = 0; range <= cuts.length; range++) {
    const tally = tallyAt(stored.tallies, range)
    if (rowsOf(tally) === 0) continue
    send({ range, text: seal(tally) })
    if (onlyScoreOf(cuts, range) === undefined)
      sendBlocks(range, piecesOf(engine.space.disk, stored, range), block)
  }
}

/** Adds up the tallies that the input partitions gave for each range. */
export async function count(_: Job, frames: Frames): Promise<void> {
  const totals = new Map<number, Tallies>()
  for await (const { header } of frames) {
    const total = totals.get(header.range) ?? emptyTallies(1)
    totals.set(header.range, addTallies(total, packTally(unseal<Tally>(header.text))))
  }
  for (const [range, total] of totals) send({ range, text: seal(tallyAt(total, 0)) })
}

/** Takes one range's blocks, and gives its part of the fold. */
function rangeSweeper(engine: Engine, fields: Field[], { own, above, plan }: Assignment) {
  const arena = firstArena(engine.space)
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
  frames: Frames,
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
  } of frames) {
    if (current?.range !== range) {
      finish()
      current = { range, ...rangeSweeper(engine, fields, unseal(job.assignments[range])) }
    }
    current.store.add(rowsIn(body, fields.includes('weights')))
  }
  finish()
  for (const result of results) send(result)
}
