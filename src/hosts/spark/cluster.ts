// Asks python/rocsweep/_spark.py to run tasks, and knows where their rows lie. To the engine, a
// store on the cluster is one spilled run, which only tasks read.

import { deserialize, serialize } from 'node:v8'
import { Arena, type SpilledRun } from '../../engine/arena.js'
import type { Holding } from '../../engine/pass.js'
import { type Engine, runningTotalsOf, type Span } from '../../engine/ranges.js'
import type { Stored } from '../../engine/store.js'
import { addTallies, rangeIn, tallyAt } from '../../engine/tallies.js'
import type { Stores } from '../../engine/workspace.js'
import { RocsweepError } from '../../errors.js'
import { type Packet, receive, send } from '../python/packets.js'
import { type Blocks, blockAt, firstIdsOf, keepBlock } from './blocks.js'
import type { JobOrder, Receipt, ScanOrder, Source, SpanOrder } from './protocol.js'

/** Python's answer is any number of packets, and then one with an empty header. */
async function* answerTo<Header>(
  request: object,
  body?: Uint8Array,
): AsyncGenerator<Packet<Header>> {
  send(request, body)
  for (
    let packet = await receive<Header>();
    Object.keys(packet.header as object).length > 0;
    packet = await receive()
  )
    yield packet
}

/** Cuts a store down to the span's ranges, plus one for all above, so a task is sent little. */
function narrowed(stored: Stored, { start, end }: Span): Pick<SpanOrder, 'stored' | 'span'> {
  const [first, last] = [Math.max(0, start - 1), Math.min(stored.cuts.length, end)]
  const width = rangeIn(stored.tallies, 0).length
  const tallies = stored.tallies.slice(first * width, (last + 1) * width)
  if (last === end) rangeIn(tallies, end - first).set(rangeIn(runningTotalsOf(stored), end))
  return {
    stored: { ...stored, cuts: stored.cuts.slice(first, last), tallies, runs: [], textRuns: [] },
    span: { start: start - first, end: end - first },
  }
}

export class Cluster {
  /** A run's `file` is its place in this list. */
  private readonly files: Pick<Source, 'output' | 'firstId'>[] = []
  private outputs = 0

  constructor(private readonly engine: Engine) {}

  /**
   * Runs tasks, and gives `take` each one's receipt, in the order of their partitions. `empty` has
   * the stores that they fill.
   */
  async run(
    request: object,
    order: ScanOrder | JobOrder,
    empty: Stores,
    take: (receipt: Receipt, partition: number) => void,
  ): Promise<Holding> {
    const output = this.outputs++
    const arena = new Arena(this.engine.space)
    function release(): void {
      arena.release()
      send({ ask: 'release', output })
    }
    const keeps = Object.keys(empty).length > 0
    const receipts = answerTo<{ partition: number }>(
      { ...request, output, keeps },
      serialize(order),
    )
    for await (const { header, body } of receipts) {
      const { error, ...receipt }: Receipt = deserialize(body)
      if (error) throw new RocsweepError(error.code, error.message, error)
      take(receipt, header.partition)
      for (const [name, tallies] of Object.entries(receipt.tallies))
        addTallies(empty[name].tallies, tallies)
    }
    for (const [name, firstId] of Object.entries(firstIdsOf(empty))) {
      const stored = empty[name]
      if (stored.isResult) await this.fetch(arena, stored, output, firstId)
      else stored.runs.push(this.runOf(stored, { output, firstId }))
    }
    return { stores: empty, release }
  }

  orderOf(stored: Stored, span: Span): Pick<SpanOrder, 'stored' | 'span' | 'sources'> {
    const sources = (stored.runs as SpilledRun[]).map(({ file, offsets }) => {
      const sides = new Int8Array(span.end - span.start).map((_, place) => {
        const [start, middle, end] = offsets.subarray(2 * (span.start + place))
        return middle === start ? 1 : middle === end ? 0 : -1
      })
      const { output, firstId } = this.files[file]
      return { output, firstId: firstId + span.start, sides }
    })
    return { ...narrowed(stored, span), sources }
  }

  private runOf({ cuts, tallies }: Stored, file: (typeof this.files)[0]): SpilledRun {
    const offsets = new Float64Array(2 * cuts.length + 3)
    for (let range = 0; range <= cuts.length; range++) {
      const { negatives, positives } = tallyAt(tallies, range)
      offsets[2 * range + 1] = offsets[2 * range] + negatives
      offsets[2 * range + 2] = offsets[2 * range + 1] + positives
    }
    return { offsets, file: this.files.push(file) - 1, position: 0 }
  }

  /** Brings a store of figures, such as those of every group, to the driver. */
  private async fetch(
    arena: Arena,
    stored: Stored,
    output: number,
    firstId: number,
  ): Promise<void> {
    const request = { ask: 'fetch', output, first: firstId, last: firstId + stored.cuts.length }
    for await (const packet of answerTo<Blocks>(request)) {
      for (const [index, id] of packet.header.ids.entries())
        keepBlock(arena, stored, id - firstId, blockAt(packet, index))
    }
  }
}
