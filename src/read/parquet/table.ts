// Parquet: only the needed columns, a row group at a time, and a large group in parts.

import { columnPlace, located, unsupportedColumn } from '../binary/damage.js'
import { fieldsInLists } from '../names.js'
import type { Source } from '../source.js'
import type { Piece, ReadContext, Table } from '../table.js'
import { seekable } from '../whole.js'
import { readFooter } from './footer.js'
import { batchesOf, type GroupPlan, wholeGroup } from './group.js'
import type { ParquetJob } from './job.js'
import { dropSpareMemory, Lease } from './lease.js'
import { listPages } from './page-list.js'
import { fieldsInside, listsIn } from './schema.js'

/** Even with memory to spare, a larger group is quicker in parts that stay in the cache. */
const MAX_WHOLE_COST = 128 << 20
const MAX_PART_COST = 16 << 20
const MIN_SAMPLED_ROWS = 1 << 18
/** About a page of each column. */
const SAMPLE_COST = 2 << 20

/**
 * The most that a whole group takes. Its chunks are decoded in turn, so only one's bytes are held
 * at a time.
 */
function planCost({ columns }: GroupPlan): number {
  const chunks = columns.flatMap((column) => column.chunks)
  const costs = (kind: 'cost' | 'keptCost') =>
    chunks.map(({ pages }) => pages.reduce((sum, page) => sum + page[kind], 0))
  return costs('keptCost').reduce((sum, cost) => sum + cost, Math.max(...costs('cost')))
}

export async function openParquet(input: Source, context: ReadContext): Promise<Table> {
  const source = await seekable(input, context, 'Parquet from a pipe or an archive')
  const { name: file } = source
  const memory = context.memory - (source === input ? 0 : source.size)
  const { fields, rows, groups } = await located(file, 'footer', () => readFooter(source, memory))
  const nested = fields.flatMap((field) => field.nested)
  nested.push(...fieldsInLists(context.named, [...fields, ...nested], fieldsInside))

  async function* piecesOf(plan: GroupPlan): AsyncGenerator<Piece> {
    // Leaves a quarter of the memory spare, since a page's cost is only an estimate.
    if (planCost(plan) <= Math.min(0.75 * memory, MAX_WHOLE_COST)) {
      const job: ParquetJob | undefined = source.file && {
        format: 'parquet',
        file: source.file,
        ...plan,
      }
      const lease = new Lease()
      const sample = async () => (await batchesOf(source, plan, SAMPLE_COST).next()).value
      yield {
        job,
        load: () => wholeGroup(source, plan, lease),
        release: () => lease.release(),
        large: plan.rows >= MIN_SAMPLED_ROWS ? { rows: plan.rows, sample } : undefined,
      }
      return
    }
    for await (const batch of batchesOf(source, plan, Math.min(memory / 4, MAX_PART_COST)))
      yield { load: () => batch }
  }

  return {
    columns: fields.map(({ name }) => name),
    fields: nested.map(({ name }) => name),
    compound: [...fields, ...nested]
      .filter(({ leaves }) => leaves?.length !== 1 || listsIn(leaves[0]) > 0)
      .map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows,
    async *pieces(needed) {
      let number = 0
      for (const group of groups) {
        const place = `row group ${++number}`
        if (group.rows === 0) continue
        const columns: GroupPlan['columns'] = []
        for (const index of new Set(needed.map(({ index }) => index))) {
          const { name, leaves } = fields[index] ?? nested[index - fields.length]
          const chunks = await located(file, columnPlace(place, name), () => {
            if (!leaves || leaves.some((leaf) => listsIn(leaf) > 1)) throw unsupportedColumn()
            return Promise.all(
              leaves.map(group.extentOf).map((extent) => listPages(source, extent, memory)),
            )
          })
          columns.push({ index, name, chunks })
        }
        yield* piecesOf({
          place,
          rows: group.rows,
          columns,
          memory,
          backend: context.options.backend,
        })
      }
      dropSpareMemory()
    },
  }
}
