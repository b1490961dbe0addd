// The host on Spark's driver. Spark's tasks do the scan and every pass, and its shuffle brings each
// span's rows together. The driver sees tallies and summaries, never rows.

import { tmpdir } from 'node:os'
import type { Job, Outcome, Pass } from '../../engine/pass.js'
import { widthOf } from '../../engine/rows.js'
import { SAMPLE_ROWS } from '../../engine/store.js'
import { SINGLE_RANGE_ROWS } from '../../engine/sweep.js'
import { type Shapes, Workspace } from '../../engine/workspace.js'
import { invalidOption } from '../../input/options.js'
import { spell } from '../../option-names.js'
import type { FileOptions } from '../../options/types.js'
import { spansOf } from '../../study/jobs.js'
import { Scan } from '../../study/scan.js'
import { columnsOf } from '../../table/columns.js'
import type { Dataset } from '../../table/dataset.js'
import type { Ingestion } from '../../table/ingest.js'
import { ScanLog } from '../../table/scan-log.js'
import type { Ingested } from '../../table/scanned.js'
import { budgetOf } from '../node/budget.js'
import { type NodeHost, nodeHost } from '../node/host.js'
import { holdersOf } from '../python/frames.js'
import { needsRows } from './blocks.js'
import { Cluster } from './cluster.js'
import type { JobOrder, ScanOrder, SpanOrder } from './protocol.js'

const NOT_ON_SPARK = {
  labels: 'Join the labels in Spark first.',
  curves:
    'Whole curves would bring every score to the driver. The report can hold points to draw them.',
  threads: "Spark's own settings say how many tasks run.",
}
const MAX_FULL_SPANS = 2048
/** A task takes about this many 8-byte values, which it can hold without spilling. */
const TASK_VALUES = 1 << 25

/** Tasks get column 3 as `c3` and its field `b` as `c3.b`, since names may repeat or hold a dot. */
function namesIn({ columns, fields }: Dataset): string[][] {
  const inner = fields.map((field) =>
    holdersOf(columns, field).map((holder) => `c${holder}${field.slice(columns[holder].length)}`),
  )
  return [...columns.map((_, index) => [`c${index}`]), ...inner]
}

/** For each output of Spark's, and each id of its blocks: the spans that read them. */
function routesOf(spans: SpanOrder[]): Record<number, (number[] | undefined)[]> {
  const routes: ReturnType<typeof routesOf> = {}
  for (const [number, { stored, span, sources }] of spans.entries()) {
    for (const { output, firstId, sides } of sources) {
      routes[output] ??= []
      for (const place of sides.keys()) {
        if (!needsRows(stored, span.start + place)) continue
        routes[output][firstId + place] = [...(routes[output][firstId + place] ?? []), number]
      }
    }
  }
  return routes
}

export function sparkHost(options: FileOptions): NodeHost & Pick<Ingestion['host'], 'ingest'> {
  const { backend, memory, tempDir } = options
  const refused = Object.entries(NOT_ON_SPARK).find(
    ([name]) => options[name as keyof FileOptions] !== undefined,
  )
  if (refused)
    throw invalidOption(
      `${spell(refused[0])} is not for a Spark DataFrame. ${refused[1]}`,
      refused[0],
    )
  const resources = { backend, memory, tempDir }
  const local = nodeHost(budgetOf({ threads: 1 }), { ...options, tempDir: tempDir ?? tmpdir() })
  const { engine } = local
  const cluster = new Cluster(engine)

  /** All tasks need the same cuts, so one of them scans a sample first. */
  async function shapesOf(request: object, order: ScanOrder): Promise<Shapes> {
    const { rows, settings } = order.setup
    const own = new Scan(engine, order.setup)
    let shapes = own.settledShapes
    if (!shapes && (rows > SINGLE_RANGE_ROWS || settings.isReference)) {
      const sampling = { ...request, fraction: Math.min(1, SAMPLE_ROWS / rows) }
      await cluster.run(sampling, order, {}, (receipt) => {
        shapes = receipt.shapes
      })
    }
    return shapes ?? own.settle()
  }

  async function ingest({ dataset, extraction, setup }: Ingestion): Promise<Ingested> {
    const { name } = dataset
    const names = namesIn(dataset)
    const holders = columnsOf(extraction.selection).flatMap(({ index }) =>
      names[index].map((each) => Number.parseInt(each.slice(1), 10)),
    )
    const request = { ask: 'scan', table: name, columns: [...new Set(holders)] }
    const order = { ...resources, extraction, setup, names }
    const shapes = await shapesOf(request, order)
    const empty = new Scan(engine, setup, shapes).finish()
    const collected = empty.collected.map((each) => [each])
    const log = new ScanLog(extraction)
    const holding = await cluster.run(
      request,
      { ...order, shapes },
      empty.stores,
      (receipt, partition) => {
        if (!receipt.summary) return
        // A partition is a frame, and Spark runs no task for an empty one.
        while (log.firstRows.values.length < partition) log.beginFrame()
        log.enter(
          { file: `${name}, partition ${partition}`, unit: 'row', next: 1 },
          receipt.summary,
        )
        for (const [analysis, each] of receipt.collected?.entries() ?? [])
          collected[analysis].push(each)
      },
    )
    return { ...holding, setup, collected, log }
  }

  async function runJob<Plan, Summary, Given>(
    pass: Pass<Plan, Summary, Given>,
    { inputs, shapes = {} }: Job<Plan, Given>,
  ): Promise<Outcome<Summary>> {
    let values = 0
    const spans = inputs.flatMap((each, input) =>
      spansOf(each, MAX_FULL_SPANS).map(([span, rows], place): SpanOrder => {
        values += rows * widthOf(each.stored)
        return { input, given: each.given?.[place], ...cluster.orderOf(each.stored, span) }
      }),
    )
    const empty = new Workspace(engine, shapes).finish()
    const summaries: Summary[][] = inputs.map(() => [])
    if (spans.length === 0) return { summaries, stores: empty, release() {} }
    const order: JobOrder = {
      ...resources,
      pass: pass.name,
      plans: inputs.map(({ plan }) => plan),
      shapes,
      spans,
    }
    const request = {
      ask: 'run',
      spans: spans.length,
      routes: routesOf(spans),
      tasks: Math.ceil(values / TASK_VALUES),
    }
    const found = new Map<number, unknown>()
    const holding = await cluster.run(request, order, empty, (receipt) => {
      for (const [number, summary] of receipt.summaries ?? []) found.set(number, summary)
    })
    for (const [number, { input }] of spans.entries())
      summaries[input].push(found.get(number) as Summary)
    return { ...holding, summaries }
  }

  return { ...local, ingest, runJob }
}
