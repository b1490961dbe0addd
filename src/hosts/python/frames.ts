// Tables that Python holds. The engine learns their columns' names first, and asks for those it
// needs.

import { RocsweepError } from '../../errors.js'
import { openArrow } from '../../read/arrow.js'
import { sourceOfBlocks } from '../../read/stream.js'
import type { Batch, ColumnRef, Piece, ReadContext, Table } from '../../read/table.js'
import type { Input } from '../../table/input.js'
import { quoted } from '../../text.js'
import { receiveBodyNow, send } from './packets.js'

export interface Frame {
  name: string
  rows: number
  /** How many of the last columns are levels of pandas' index, which are read only if named. */
  indexLevels?: number
}

/** Assumes a label and a score. The size only decides whether threads start early. */
const BYTES_PER_ROW = 16

let streams = 0
/** Python answers in the order asked, whichever stream a request is for. */
const unanswered: { body?: Uint8Array }[] = []

function takeAnswer(): void {
  Object.assign(unanswered.shift() ?? {}, { body: receiveBodyNow() })
}

/** Asks now, and gives a function that waits for the answer. */
function ask(request: object): () => Uint8Array {
  send({ ask: 'rows', ...request })
  const answer: { body?: Uint8Array } = {}
  unanswered.push(answer)
  return () => {
    while (!answer.body) takeAnswer()
    return answer.body
  }
}

/** Reads every pending answer, since Python cannot listen until what it is writing is read. */
export function takeAllAnswers(): void {
  while (unanswered.length > 0) takeAnswer()
}

/** One Arrow stream. Python prepares each block while the one before is used. */
async function* blocksOf(table: string, columns: number[]): AsyncGenerator<Uint8Array> {
  const request = { stream: streams++, table, columns }
  for (let next = ask(request); ; ) {
    const block = next()
    if (block.length === 0) return
    next = ask(request)
    yield block
  }
}

function renumbered(batch: Batch, places: Map<number, number>): Batch {
  const moved = (column: ColumnRef) => ({ ...column, index: places.get(column.index) as number })
  return {
    ...batch,
    numbers: (column) => batch.numbers(moved(column)),
    texts: (column, only) => batch.texts(moved(column), only),
    isComplete: (column) => batch.isComplete?.(moved(column)) ?? false,
    wholeNumbers: (column) => batch.wholeNumbers?.(moved(column)),
    times: (column) => batch.times?.(moved(column)),
  }
}

/** The columns in which a field may lie. A column's own name may hold a full stop or a bracket. */
export function holdersOf(columns: readonly string[], field: string): number[] {
  return [...columns.keys()].filter((at) =>
    ['.', '['].some((mark) => field.startsWith(columns[at] + mark)),
  )
}

async function* piecesOf(
  name: string,
  { columns, fields = [] }: Table,
  needed: readonly ColumnRef[],
  context: ReadContext,
): AsyncGenerator<Piece> {
  const fieldAt = (index: number) => fields[index - columns.length]
  const holders = needed.flatMap(({ index }) =>
    index < columns.length ? index : holdersOf(columns, fieldAt(index)),
  )
  const sent = [...new Set(holders)].sort((left, right) => left - right)
  const table = await openArrow(sourceOfBlocks(name, blocksOf(name, sent)), context)
  function placeOf(index: number): number {
    if (index < columns.length) return sent.indexOf(index)
    const column = fieldAt(index)
    const place = (table.fields ?? []).indexOf(column)
    if (place >= 0) return sent.length + place
    // Python infers a column's fields from its first rows.
    throw new RocsweepError(
      'UNKNOWN_COLUMN',
      `${name}: the first rows have the field ${quoted(column)}, but a later row has another kind of value in place of a record or a list. Make that value None.`,
      { file: name, column },
    )
  }
  const places = new Map(needed.map(({ index }) => [index, placeOf(index)]))
  const there = needed.map((column) => ({ ...column, index: placeOf(column.index) }))
  for await (const piece of table.pieces(there))
    yield { load: async () => renumbered(await piece.load(), places) }
}

/** A table with no rows, which is all that the driver sees of a Spark DataFrame. */
export function schemaInput({ name, rows }: Frame, schema: Uint8Array): Input {
  async function* blocks() {
    yield schema
  }
  return {
    name,
    rows,
    size: schema.length,
    open: () => ({ ...sourceOfBlocks(name, blocks()), close() {} }),
  }
}

export function frameInput(frame: Frame, schema: Uint8Array): Input {
  const { name, rows, indexLevels = 0 } = frame
  return {
    ...schemaInput(frame, schema),
    size: schema.length + rows * BYTES_PER_ROW,
    async openTable(source, context) {
      const table = await openArrow(source, context)
      const own = table.columns.length - indexLevels
      return {
        ...table,
        rows,
        columns: table.columns.slice(0, own),
        fields: [...table.columns.slice(own), ...(table.fields ?? [])],
        pieces: (needed) => piecesOf(name, table, needed, context),
      }
    },
  }
}
