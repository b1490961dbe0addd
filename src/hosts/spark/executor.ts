// What Spark's tasks run: the scan of a partition, or some spans of a job. Each reads all of its
// input before it writes, so that neither side of the pipe waits on the other.

import { tmpdir } from 'node:os'
import { deserialize, serialize } from 'node:v8'
import { lazyScanner } from '../../backend/choose-scanner.js'
import { Arena } from '../../engine/arena.js'
import type { Engine } from '../../engine/ranges.js'
import { sizeOf } from '../../engine/slices.js'
import { rowsAt } from '../../engine/tallies.js'
import { runNow } from '../../engine/work.js'
import { type Stores, Workspace } from '../../engine/workspace.js'
import { RocsweepError } from '../../errors.js'
import { checkValue } from '../../input/options.js'
import { KEYWORDS, useSpelling } from '../../option-names.js'
import { parseSize, SIZE } from '../../options/declare.js'
import { openArrow } from '../../read/arrow.js'
import { MAX_BYTES } from '../../read/limits.js'
import { Scan } from '../../study/scan.js'
import { passNamed } from '../../study/services.js'
import { type BatchSummary, joinBatchSummaries } from '../../table/batch-summary.js'
import { mapped, ownColumns } from '../../table/column-map.js'
import { columnsOf } from '../../table/columns.js'
import { Extractor } from '../../table/extract.js'
import { engineOf } from '../node/thread.js'
import { receive, receiveAny, send, standardInput } from '../python/packets.js'
import { formatOf, ownFormat } from '../python/v8-format.js'
import { type Blocks, blockAt, keepBlock, NO_RANGE, needsRows, sendBlocks } from './blocks.js'
import type { JobOrder, Receipt, ScanOrder, SpanOrder } from './protocol.js'

const DEFAULT_MEMORY = '512M'

type Done = Omit<Receipt, 'tallies'> & { stores?: Stores }

/** The partition's rows follow the order, as an Arrow stream. */
async function scanPartition(order: ScanOrder, partition: number, engine: Engine): Promise<Done> {
  const { extraction, setup, shapes, names, backend } = order
  const table = await openArrow(
    { ...standardInput(), name: `partition ${partition}` },
    {
      options: { backend },
      // Fields inside lists are offered only if named, and a last index is taken for a vector's.
      named: names.flat().map((name) => `${name}[0]`),
      memory: MAX_BYTES,
      scanner: lazyScanner(backend),
      allocate: (length) => new Uint8Array(length),
    },
  )
  const sent = [...table.columns, ...(table.fields ?? [])]
  const map = names.map((each) => sent.findIndex((name) => each.includes(name)))
  const scan = new Scan(engine, setup, shapes)
  const extractor = new Extractor(extraction, scan)
  let summary: BatchSummary | undefined
  for await (const piece of table.pieces(ownColumns(columnsOf(extraction.selection), map))) {
    // The whole partition is one frame.
    const own = extractor.extract(mapped(await piece.load(), map), partition, summary)
    summary = summary ? joinBatchSummaries(summary, own) : own
    if (own.fault && shapes) return { summary }
  }
  return shapes ? { summary, ...scan.finish() } : { shapes: scan.settle() }
}

function checkWhole({ stored, span }: SpanOrder): void {
  for (let range = span.start; range < span.end; range++) {
    const rows = sizeOf(stored.runs, 2 * range, 2 * range + 2)
    if (!needsRows(stored, range) || rows === rowsAt(stored.tallies, range)) continue
    throw new RocsweepError(
      'WORKER_FAILED',
      'The rows changed when Spark computed them again. The DataFrame is not deterministic: write it out first.',
    )
  }
}

/** The blocks follow the order, in any sequence. */
async function runSpans(order: JobOrder, engine: Engine): Promise<Done> {
  const arena = new Arena(engine.space)
  const numbers = new Set<number>()
  type Routed = Blocks & Record<'spans' | 'outputs', number[]>
  for (let packet = await receiveAny<Routed>(); packet; packet = await receiveAny()) {
    const { ids, spans, outputs } = packet.header
    for (const [index, id] of ids.entries()) {
      numbers.add(spans[index])
      const { stored, span, sources } = order.spans[spans[index]]
      for (const { output, firstId, sides } of id === NO_RANGE ? [] : sources) {
        const place = id - firstId
        if (output === outputs[index] && place >= 0 && place < sides.length)
          keepBlock(arena, stored, span.start + place, blockAt(packet, index), sides[place])
      }
    }
  }
  const workspace = new Workspace(engine, order.shapes, true)
  const summaries = new Map<number, unknown>()
  for (const number of numbers) {
    const task = order.spans[number]
    checkWhole(task)
    const plan = order.plans[task.input]
    summaries.set(number, runNow(passNamed(order.pass).run({ ...task, plan, workspace })))
  }
  return { summaries, stores: workspace.finish() }
}

/** Driver and executor each read what the other serializes, so their V8 formats must be equal. */
function checkFormat(order: Uint8Array): void {
  if (formatOf(order) === ownFormat()) return
  const age = formatOf(order) > ownFormat() ? 'a later' : 'an earlier'
  throw new RocsweepError(
    'WORKER_FAILED',
    `This executor has Node ${process.version}, and the driver ${age} one, which serializes data in another format. Install the same major version of Node on both, or name it in ROCSWEEP_NODE.`,
  )
}

async function main(): Promise<void> {
  const { header, body } = await receive<{ partition: number }>()
  checkFormat(body)
  const order: ScanOrder | JobOrder = deserialize(body)
  const {
    backend,
    tempDir = tmpdir(),
    memory = process.env.ROCSWEEP_MEMORY ?? DEFAULT_MEMORY,
  } = order
  checkValue('ROCSWEEP_MEMORY', memory, SIZE)
  const engine = engineOf({ backend, tempDir, storeBytes: parseSize(memory) })
  const work =
    'pass' in order ? runSpans(order, engine) : scanPartition(order, header.partition, engine)
  const { stores = {}, ...done } = await work.catch((error): Done => {
    // Spark may try a task again elsewhere, which can mend a full disk, but not bad input.
    if (!(error instanceof RocsweepError) || error.code === 'IO_ERROR') throw error
    return { error: { code: error.code, message: error.message, options: error.options } }
  })
  sendBlocks(engine.space.disk, stores)
  const tallies = Object.fromEntries(
    Object.entries(stores).map(([name, { tallies }]) => [name, tallies]),
  )
  const receipt = serialize({ ...done, tallies } satisfies Receipt)
  send({ ids: [NO_RANGE], ends: [receipt.length] } satisfies Blocks, receipt)
}

useSpelling(KEYWORDS)
main().catch((error: Error) => {
  process.stderr.write(error.message)
  process.exit(1)
})
