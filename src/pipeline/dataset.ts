// One table that may lie in many files.

import { RocsweepError } from '../errors.js'
import { openTable } from '../read/open.js'
import type { ColumnRef, Piece, ReadContext, Table } from '../read/table.js'
import { counted, listed, printable } from '../text.js'
import type { Input } from './host.js'
import { ownColumns, type PartView } from './view.js'

/** A file, and how far into it the batches so far reach. */
export interface Position {
  file: string
  unit: Table['unit']
  next: number
}

export interface PlacedPiece {
  piece: Piece
  view: PartView
  /** Shared by all the pieces of one file. */
  position: Position
}

interface Part {
  input: Input
  table: Table
  position: Position
  /** The share of the file that has been read, where that can be told. */
  done(): number
  reach(byte: number): void
  close(): void
}

async function openPart(input: Input, context: ReadContext): Promise<Part> {
  const source = input.open()
  let bytesRead = 0
  const read = async (into: Uint8Array) => {
    const count = await source.read(into)
    bytesRead += count
    return count
  }
  try {
    const table = await openTable({ ...source, read }, context)
    const position = { file: input.name, unit: table.unit, next: table.first }
    const done = () =>
      table.unit === 'row' && table.rows
        ? (position.next - table.first) / table.rows
        : bytesRead / (input.size || 1)
    const reach = (byte: number) => {
      bytesRead = byte
    }
    return { input, table, position, done, reach, close: source.close }
  } catch (error) {
    source.close()
    throw error
  }
}

export function totalSize(inputs: readonly Input[]): number | undefined {
  const size = inputs.reduce((sum, input) => sum + (input.size ?? NaN), 0)
  return Number.isNaN(size) ? undefined : size
}

export class Dataset {
  /** The files' own columns, and then those from their paths. */
  columns: string[] = []
  ownColumns: string[] = []
  headerDoubt: Table['headerDoubt']
  private part: Part | undefined
  private firstFile = ''
  private opened = 0
  private bytesPassed = 0
  private readonly size: number | undefined

  private constructor(
    private readonly inputs: readonly Input[],
    private readonly context: ReadContext,
    readonly name: string,
  ) {
    this.size = totalSize(inputs)
  }

  /** Must be closed. */
  static async open(
    inputs: readonly Input[],
    context: ReadContext,
    name?: string,
  ): Promise<Dataset> {
    const title = name ?? (inputs.length === 1 ? inputs[0].name : counted(inputs.length, 'file'))
    const dataset = new Dataset(inputs, context, title)
    const part = await dataset.nextPart()
    if (!part) {
      const cause = inputs.length === 1 ? 'the file is empty' : 'every file is empty'
      const skipped = context.options.skip ? ' after the lines that --skip passes over' : ''
      throw new RocsweepError('EMPTY_INPUT', `${printable(title)}: ${cause}${skipped}.`)
    }
    const inPaths = new Set(inputs.flatMap(({ partitions }) => [...(partitions?.keys() ?? [])]))
    const own = part.table.columns
    dataset.firstFile = part.input.name
    dataset.ownColumns = own
    dataset.headerDoubt = part.table.headerDoubt
    dataset.columns = [...own, ...[...inPaths].filter((column) => !own.includes(column))]
    return dataset
  }

  /** About how many rows there are, judged from the file now open. */
  get expectedRows(): number | undefined {
    const { input, table } = this.part ?? {}
    return table?.rows && this.size && input?.size
      ? (table.rows * this.size) / input.size
      : table?.rows
  }

  get fractionRead(): number | undefined {
    const inPart = this.part ? Math.min(1, this.part.done()) * (this.part.input.size ?? 0) : 0
    return this.size ? (this.bytesPassed + inPart) / this.size : undefined
  }

  async *pieces(needed: readonly ColumnRef[]): AsyncGenerator<PlacedPiece> {
    for (let part = this.part; part; part = await this.nextPart()) {
      const view = this.viewOf(part)
      for await (const piece of part.table.pieces(ownColumns(needed, view))) {
        if (piece.end) part.reach(piece.end)
        yield { piece, view, position: part.position }
      }
    }
  }

  close(): void {
    this.bytesPassed += this.part?.input.size ?? 0
    this.part?.close()
    this.part = undefined
  }

  /** Spark writes an empty file for an empty partition, so those are passed over. */
  private async nextPart(): Promise<Part | undefined> {
    do {
      this.close()
      if (this.opened === this.inputs.length) return undefined
      this.part = await openPart(this.inputs[this.opened++], this.context)
    } while (this.part.table.columns.length === 0)
    return this.part
  }

  /** Columns are matched by name, so a part may have them in another order. */
  private viewOf({ input, table }: Part): PartView {
    const places = this.ownColumns.map((name, index) =>
      table.columns[index] === name ? index : table.columns.indexOf(name),
    )
    if (
      table.columns.length !== places.length ||
      places.includes(-1) ||
      new Set(places).size < places.length
    ) {
      const message = `${printable(input.name)} has the columns ${listed(table.columns)}, but ${printable(this.firstFile)} has ${listed(this.ownColumns)}. All parts need the same columns.`
      throw new RocsweepError('MALFORMED_FILE', message)
    }
    const constants = this.columns
      .slice(places.length)
      .map((name) => ({ constant: input.partitions?.get(name) ?? null }))
    return [...places, ...constants]
  }
}
