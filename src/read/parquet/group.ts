// Reads the needed columns of one row group, whole or a few pages at a time.

import type { BackendName } from '../../backend/backend.js'
import { withClocks } from '../binary/clocks.js'
import { columnPlace, ensure, located } from '../binary/damage.js'
import { assembled, detached, rowsBetween } from '../binary/lists.js'
import { columnarBatch } from '../columnar.js'
import type { Batch } from '../table.js'
import type { Seekable } from '../whole.js'
import { flatDecoder } from './flat.js'
import type { Lease } from './lease.js'
import {
  type Chunk,
  ensurePageRoom,
  fetchPage,
  type Page,
  type PagePlan,
  usesDictionary,
} from './pages.js'
import { readLevels } from './runs.js'
import { type Rows, Slots } from './slots.js'

export interface GroupPlan {
  /** What messages call the row group. */
  place: string
  rows: number
  columns: { index: number; name: string; chunks: Chunk[] }[]
  memory: number
  backend?: BackendName
}

interface DecodedPages extends Rows {
  isLast: boolean
}

const WRONG_ROWS = 'the column and its row group differ in length'

interface Limits {
  /** About what the pages that are decoded together should cost. */
  target: number
  /** The most that a chunk may keep while the others are decoded. */
  share: number
}

const keptCostOf = (pages: PagePlan[]) => pages.reduce((sum, { keptCost }) => sum + keptCost, 0)

/** Decodes a chunk, a few pages at a time. */
async function* runsOf(
  source: Seekable,
  chunk: Chunk,
  { memory, backend }: GroupPlan,
  { target, share }: Limits,
  lease?: Lease,
): AsyncGenerator<DecodedPages, undefined> {
  const allocate = (length: number) => lease?.bytes(length) ?? new Uint8Array(length)
  const decode =
    flatDecoder(chunk) ?? (await (await import('./general.js')).generalDecoder(chunk.leaf, memory))
  const fetch = (page: PagePlan) => fetchPage(source, chunk, page, backend)
  const [dictionary, another] = chunk.pages.filter(({ isDictionary }) => isDictionary)
  ensure(!another, 'the column has two dictionaries')
  const plans = chunk.pages.filter(({ isDictionary }) => !isDictionary)

  const depth = chunk.leaf.itemLevels.length
  /** A list may go on from one page into the next. */
  async function startsRow(plan: PagePlan): Promise<boolean> {
    if (depth === 0) return true
    const page = await fetch(plan)
    return readLevels(page, page.unpack().repetitions, depth, new Int8Array(1))[0] === 0
  }

  /**
   * Decodes the pages from `first`, and passes over `skipped` rows. If they exceed the chunk's
   * share it keeps only some rows, and `resume` says where to decode the same pages again.
   */
  async function runAt(first: number, skipped: number) {
    const pages: Page[] = []
    let [next, cost] = [first, 0]
    for (; next < plans.length; next++) {
      const plan = plans[next]
      if (next > first && cost + plan.cost > target && (await startsRow(plan))) break
      cost += plan.cost
      ensurePageRoom(cost + (dictionary?.cost ?? 0), memory)
      pages.push(await fetch(plan))
    }
    const entries = dictionary && pages.some(usesDictionary) ? await fetch(dictionary) : undefined
    const slots = new Slots(pages, chunk.leaf, allocate)
    const { count, values } = slots.rowsOf(decode(slots, entries))
    const keptCost = keptCostOf(pages)
    if (keptCost + (entries?.keptCost ?? 0) <= share) return { count, values, resume: [next, 0] }
    const rowCost = Math.max(keptCost / count, entries ? entries.keptCost / entries.slots : 0)
    const end = Math.min(count, skipped + Math.ceil(share / rowCost))
    const kept = detached(rowsBetween(values, skipped, end))
    return { count: end - skipped, values: kept, resume: end < count ? [first, end] : [next, 0] }
  }

  for (let [first, skipped] = [0, 0]; first < plans.length; ) {
    const { count, values, resume } = await runAt(first, skipped)
    ;[first, skipped] = resume
    yield { count, values, isLast: first === plans.length }
  }
}

/** Hands out a chunk's rows in any amounts, since the pages of different chunks end apart. */
class ChunkRows {
  private run: DecodedPages = { count: 0, values: [], isLast: false }
  private used = 0

  constructor(private readonly runs: AsyncGenerator<DecodedPages, undefined>) {}

  /** How many rows can be taken now, out of the `left` that the group should still have. */
  async ready(left: number): Promise<number> {
    if (this.used === this.run.count) {
      const { value } = await this.runs.next()
      ensure(value, WRONG_ROWS)
      this.run = value
      this.used = 0
    }
    const count = this.run.count - this.used
    ensure(this.run.isLast ? count === left : count < left, WRONG_ROWS)
    return count
  }

  take(count: number): Rows['values'] {
    this.used += count
    return rowsBetween(this.run.values, this.used - count, this.used)
  }
}

/** `partCost` is about the most memory that a batch should take. */
export async function* batchesOf(
  source: Seekable,
  plan: GroupPlan,
  partCost: number,
  lease?: Lease,
): AsyncGenerator<Batch> {
  const chunkCount = plan.columns.flatMap(({ chunks }) => chunks).length
  const share = partCost === Infinity ? Infinity : plan.memory / chunkCount
  const limits = { target: partCost / chunkCount, share }
  const columns = plan.columns.map(({ index, name, chunks }) => ({
    index,
    clock: chunks[0].leaf.clock,
    place: columnPlace(plan.place, name),
    parts: chunks.map((chunk) => new ChunkRows(runsOf(source, chunk, plan, limits, lease))),
  }))
  for (let left = plan.rows; left > 0; ) {
    let rows = left
    for (const { place, parts } of columns) {
      for (const part of parts)
        rows = Math.min(rows, await located(source.name, place, () => part.ready(left)))
    }
    const values = new Map(
      columns.map(({ index, parts }) => [index, assembled(parts.map((part) => part.take(rows)))]),
    )
    const batch = columnarBatch(rows, (index) => values.get(index) ?? [])
    yield withClocks(batch, (index) => columns.find((column) => column.index === index)?.clock)
    left -= rows
  }
}

/** The group must have rows. The batch lasts until `lease` is released. */
export async function wholeGroup(source: Seekable, plan: GroupPlan, lease: Lease): Promise<Batch> {
  return (await batchesOf(source, plan, Infinity, lease).next()).value
}
