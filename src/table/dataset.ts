// One table that may lie in many files.

import { RocsweepError } from '../errors.js'
import { spell } from '../option-names.js'
import { matcherOf, writtenNames } from '../read/names.js'
import { openTable } from '../read/open.js'
import type { ColumnRef, Piece, ReadContext, Table } from '../read/table.js'
import { counted, listed, loosely, printable } from '../text.js'
import { type ColumnMap, ownColumns } from './column-map.js'
import type { Input } from './input.js'

/** A file, and how far into it the batches so far reach. */
export interface Position {
  file: string
  unit: Table['unit']
  next: number
}

export interface PlacedPiece {
  piece: Piece
  map: ColumnMap
  /** Shared by all the pieces of one file. */
  position: Position
}

interface OpenPart {
  input: Input
  table: Table
  position: Position
  /** The share of the file that has been read, where that can be told. */
  done(): number
  reach(byte: number): void
  close(): void
}

async function openPart(input: Input, context: ReadContext): Promise<OpenPart> {
  const source = input.open()
  let bytesRead = 0
  const read = async (into: Uint8Array) => {
    const count = await source.read(into)
    bytesRead += count
    return count
  }
  try {
    const table = await (input.openTable ?? openTable)({ ...source, read }, context)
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

/** A pipe cannot. */
export const canReadTwice = (...lists: (readonly Input[] | undefined)[]): boolean =>
  lists.every((inputs = []) => totalSize(inputs) !== undefined)

export class Dataset {
  /** The files' own columns, and then those from their paths. */
  columns: string[] = []
  ownColumns: string[] = []
  /** Fields of nested records, which are numbered after the columns. */
  fields: string[] = []
  /** The columns and fields that are known not to hold one plain value a row. */
  compound: string[] = []
  /** The columns from paths whose value differs between parts. */
  readonly varying = new Set<string>()
  headerDoubt: Table['headerDoubt']
  lacksNulls: Table['lacksNulls']
  /** The options that none of the files so far has used. */
  unusedOptions: Table['unusedOptions']
  private part: OpenPart | undefined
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

  /** The caller must close the result. */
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
      const skipped = context.options.skip
        ? ` after the lines that ${spell('skip')} passes over`
        : ''
      throw new RocsweepError('EMPTY_INPUT', `${printable(title)}: ${cause}${skipped}.`, {
        file: title,
        options: skipped ? ['skip'] : [],
      })
    }
    const inPaths = new Set(inputs.flatMap(({ partitions }) => [...(partitions?.keys() ?? [])]))
    const own = [...part.table.columns]
    dataset.fields = [...(part.table.fields ?? [])]
    if (part.table.omitsNulls) await dataset.findInLaterParts(own, inPaths)
    for (const column of inPaths) {
      const values = new Set(inputs.map(({ partitions }) => partitions?.get(column)))
      if (values.size > 1) dataset.varying.add(column)
    }
    const isOwn = matcherOf(own)
    dataset.firstFile = part.input.name
    dataset.ownColumns = own
    dataset.compound = part.table.compound ?? []
    dataset.headerDoubt = part.table.headerDoubt
    dataset.lacksNulls = part.table.lacksNulls
    dataset.columns = [...own, ...[...inPaths].filter((column) => !isOwn(column))]
    return dataset
  }

  /** About how many rows there are, judged from the file now open. */
  get expectedRows(): number | undefined {
    const { input, table } = this.part ?? {}
    if (input?.rows !== undefined) return input.rows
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
      const map = this.mapOf(part, needed)
      for await (const piece of part.table.pieces(ownColumns(needed, map))) {
        if (piece.end) part.reach(piece.end)
        yield { piece, map, position: part.position }
      }
    }
  }

  close(): void {
    this.bytesPassed += this.part?.input.size ?? 0
    this.part?.close()
    this.part = undefined
  }

  /** Opens the next part, skipping the empty files that Spark writes for empty partitions. */
  private async nextPart(): Promise<OpenPart | undefined> {
    do {
      this.close()
      if (this.opened === this.inputs.length) return undefined
      this.part = await openPart(this.inputs[this.opened++], this.context)
      const { unusedOptions = [] } = this.part.table
      this.unusedOptions = unusedOptions.filter(
        (name) => this.unusedOptions?.includes(name) ?? true,
      )
    } while (this.part.table.columns.length === 0)
    return this.part
  }

  /** A column that the user named may be null, and so absent, throughout the first part. */
  private async findInLaterParts(own: string[], inPaths: Set<string>): Promise<void> {
    for (const input of this.inputs.slice(this.opened)) {
      const isKnown = matcherOf([...own, ...this.fields, ...inPaths])
      const unknown = writtenNames(this.context.named).filter((name) => !isKnown(name))
      if (unknown.length === 0 || input.size === undefined) return
      const { table, close } = await openPart(input, this.context)
      close()
      own.push(...table.columns.filter(matcherOf(unknown)))
      this.fields.push(...(table.fields ?? []).filter(matcherOf(unknown)))
    }
  }

  /** Columns are matched by name, so parts may differ in their order and in unneeded columns. */
  private mapOf({ input, table }: OpenPart, needed: readonly ColumnRef[]): ColumnMap {
    const offered = [...table.columns, ...(table.fields ?? [])]
    const mismatch = () =>
      new RocsweepError(
        'MALFORMED_FILE',
        `${printable(input.name)} has the columns ${listed(table.columns)}, but ${printable(this.firstFile)} has ${listed(this.ownColumns)}. All parts need the columns that are used.`,
        { file: input.name },
      )
    return [...this.columns, ...this.fields].map((name, index) => {
      if (!needed.some((column) => column.index === index)) return { constant: null }
      // Without names, only the same number of columns shows that they are the same columns.
      if (name.startsWith('@') && table.columns.length !== this.ownColumns.length) throw mismatch()
      if (offered[index] === name) return index
      const places = offered.flatMap((each, place) =>
        loosely(each) === loosely(name) ? place : [],
      )
      if (places.length === 1) return places[0]
      const isInPaths = index >= this.ownColumns.length && index < this.columns.length
      if (places.length === 0 && (isInPaths || table.omitsNulls || input.partitions?.has(name)))
        return { constant: input.partitions?.get(name) ?? null }
      throw mismatch()
    })
  }
}
