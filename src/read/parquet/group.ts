// Reads the needed columns of one row group, whole or a few pages at a time.

import type { BackendName } from '../../backend/backend.js'
import { columnPlace, ensure, located } from '../binary/damage.js'
import { assembled, rowsBetween } from '../binary/lists.js'
import { columnarBatch } from '../columnar.js'
import type { Batch } from '../table.js'
import type { Seekable } from '../whole.js'
import { flatDecoder } from './flat.js'
import type { Lease } from './lease.js'
import { type Chunk, ensurePageRoom, type Page, pagesOf, type Rows } from './pages.js'
import { readRuns } from './runs.js'

export interface GroupPlan {
  /** What messages call the row group. */
  place: string
  rows: number
  columns: { index: number; name: string; chunks: Chunk[] }[]
  memory: number
  backend?: BackendName
}

interface Run extends Rows {
  isLast: boolean
}

const WRONG_ROWS = 'the column and its row group differ in length'

/** A list may go on from one page into the next. */
function startsRow(page: Page, { leaf }: Chunk): boolean {
  if (leaf.itemLevel === undefined) return true
  const level = new Int8Array(1)
  readRuns(page.unpack().repetitions, 1, 2, level)
  return level[0] === 0
}

/** Decodes pages that cost about `target` at a time, and never more than `memory`. */
async function* runsOf(
  source: Seekable,
  chunk: Chunk,
  { target, memory, backend }: { target: number; memory: number; backend?: BackendName },
  lease?: Lease,
): AsyncGenerator<Run, undefined> {
  const allocate = (length: number) => lease?.bytes(length) ?? new Uint8Array(length)
  const decode =
    flatDecoder(chunk, allocate) ??
    (await (await import('./general.js')).generalDecoder(chunk.leaf, memory))
  let dictionary: Page | undefined
  let pages: Page[] = []
  let cost = 0
  for await (const page of pagesOf(source, chunk, backend)) {
    if (page.isDictionary) {
      ensure(!dictionary, 'the column has two dictionaries')
      dictionary = page
      continue
    }
    if (pages.length > 0 && cost + page.cost > target && startsRow(page, chunk)) {
      yield { ...decode(pages, dictionary), isLast: false }
      pages = []
      cost = 0
    }
    pages.push(page)
    cost += page.cost
    ensurePageRoom(cost + (dictionary?.cost ?? 0), memory)
  }
  if (pages.length > 0) yield { ...decode(pages, dictionary), isLast: true }
}

/** Hands out a chunk's rows in any amounts, since the pages of different chunks end apart. */
class ChunkRows {
  private run: Run = { count: 0, values: [], isLast: false }
  private used = 0

  constructor(private readonly runs: AsyncGenerator<Run, undefined>) {}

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
  const memory = partCost === Infinity ? plan.memory : plan.memory / chunkCount
  const settings = { target: partCost / chunkCount, memory, backend: plan.backend }
  const columns = plan.columns.map(({ index, name, chunks }) => ({
    index,
    place: columnPlace(plan.place, name),
    parts: chunks.map((chunk) => new ChunkRows(runsOf(source, chunk, settings, lease))),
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
    yield columnarBatch(rows, (index) => values.get(index) ?? [])
    left -= rows
  }
}

/** The group must have rows. The batch lasts until `lease` is released. */
export async function wholeGroup(source: Seekable, plan: GroupPlan, lease: Lease): Promise<Batch> {
  return (await batchesOf(source, plan, Infinity, lease).next()).value
}
