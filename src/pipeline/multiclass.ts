// From files to the findings for more than two classes. All rows are held.

import { withoutUndefined } from '../analysis/conclude.js'
import { multiclassOf } from '../analysis/multiclass.js'
import { Growing } from '../engine/growing.js'
import { gather } from '../engine/rows.js'
import { ClassList } from '../input/classes.js'
import { invalidOption } from '../input/options.js'
import type { Coded } from '../read/table.js'
import { gatesOf, gateWarnings } from '../report/gates.js'
import type { MulticlassFindings } from '../report/report.js'
import { classColumns } from './class-columns.js'
import { ColumnReader } from './column-reader.js'
import { ColumnFinder, checkDistinct } from './columns.js'
import { checkAllowance, heldBytes } from './holder.js'
import type { Host } from './host.js'
import { checkHasRows, errorOf, placeOf } from './ledger.js'
import { type Files, withOpened } from './opening.js'
import type { TableOptions } from './options.js'
import { viewed } from './view.js'

/** Each kept row's class. */
function indicesOf(
  { codes, values }: Coded,
  classes: ClassList,
  dropped: Uint8Array | undefined,
  place: (label: string, row: number) => string,
): Int32Array {
  const known = new Int32Array(values.length).fill(-1)
  return new Int32Array(codes).map((code, row) => {
    const label = values[code]
    if (known[code] < 0 && label !== null && !dropped?.[row])
      known[code] = classes.indexOf(label, () => place(label, row))
    return known[code]
  })
}

export function runMulticlass(
  files: Files,
  options: TableOptions,
  host: Host,
): Promise<MulticlassFindings> {
  return withOpened(files, options, host, async ({ dataset, labelFile, joined, checkpoint }) => {
    const finder = new ColumnFinder(dataset, options)
    const label = joined ?? finder.findOrUsual(options.label, 'label')
    const weight = finder.findIfNamed(options.weight, '--weight')
    const predicted = finder.findIfNamed(options.predicted, '--predicted')
    const notes: string[] = []
    const scores = classColumns(dataset, options, !joined, (note) => notes.push(note))
    checkDistinct(joined ? scores : [label, ...scores])
    if (scores.length === 0 && options.topK)
      throw invalidOption('--top-k needs scores. Give --classes and --score too.')
    const numbers = [...scores, ...(weight ? [weight] : [])].map((column) => ({
      column,
      held: new Growing(Float64Array),
    }))
    const texts = [label, ...(predicted ? [predicted] : [])].map((column) => ({
      column,
      held: new Growing(Int32Array),
    }))
    const needed = [...numbers, ...texts].map(({ column }) => column)
    labelFile?.checkIds(dataset, needed)
    const classes = new ClassList(options.classes)
    const allowance = {
      bytes: host.heldMemory,
      reason: options.classes ? '--classes' : '--predicted',
    }
    const buffers: Float64Array[] = []
    let [rows, dropped] = [0, 0]

    for await (const { piece, view, position } of dataset.pieces([
      ...needed,
      ...(labelFile?.idColumns ?? []),
    ])) {
      const own = viewed(await piece.load(), view)
      const batch = (await labelFile?.join(own, position)) ?? own
      const reader = new ColumnReader(batch, options, buffers)
      const values = numbers.map(({ column }) =>
        column === weight ? reader.amounts(column) : reader.numbers(column),
      )
      const coded = texts.map(({ column }) => {
        const { codes, values: labels } = reader.texts(column, 'labels')
        return { codes: new Int32Array(codes), values: labels }
      })
      const { fault, complete, incomplete } = reader
      if (fault) throw errorOf(fault, position, labelFile)
      const kept = <Values extends Float64Array | Int32Array>(all: Values) =>
        complete ? gather(all, complete, all).subarray(0, complete.length) : all
      for (const [index, { held }] of numbers.entries()) held.append(kept(values[index]))
      for (const [index, { column, held }] of texts.entries()) {
        const place = (name: string, row: number) =>
          (column === joined && labelFile?.placeOf(name)) ||
          placeOf(position, batch.offsetOf(row), column.name)
        held.append(kept(indicesOf(coded[index], classes, incomplete, place)))
      }
      rows += complete?.length ?? batch.rows
      dropped += batch.rows - (complete?.length ?? batch.rows)
      position.next += batch.span
      piece.release?.()
      checkAllowance(allowance, rows, heldBytes(rows, needed.length))
      await checkpoint('reading', { rows })
    }
    await labelFile?.finish(dataset.name)
    checkHasRows(dataset.name, rows, dropped)

    const [labels, predictions] = texts.map(({ held }) => held.values)
    const columns = numbers.map(({ held }) => held.values)
    const sample = {
      names: classes.settle(predictions ? [labels, predictions] : [labels]),
      labels,
      predictions,
      scores: scores.length > 0 ? columns.slice(0, scores.length) : undefined,
      weights: columns[scores.length],
    }
    const { backend } = host.engine
    const { multiclass, warnings } = multiclassOf(backend, sample, options)
    const gates = options.min && gatesOf(options.min, [multiclass])
    const report = {
      rows,
      dropped,
      label: label.name,
      weight: weight?.name,
      backend: backend.name,
      models: [] as [],
      multiclass,
      gates,
      warnings: [...warnings, ...notes, ...gateWarnings(options.min)],
    }
    return { input: dataset.name, report: withoutUndefined(report) }
  })
}
