// Labels in a file of their own, joined to the scores row for row.

import { RocsweepError } from '../errors.js'
import { isMissing } from '../input/decimal.js'
import { Dictionary, plainName } from '../input/dictionary.js'
import { spell } from '../option-names.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import { counted, loosely, printable, quoted } from '../text.js'
import { carriedBatch, carriedValuesIn } from './carried.js'
import type { Column } from './column-finder.js'
import { mapped, withLabels } from './column-map.js'
import type { Carried } from './columns.js'
import type { Dataset, PlacedPiece, Position } from './dataset.js'
import { crossed, facetIn } from './facets.js'
import { detailsOf, placeOf } from './scan-log.js'

/** Finding a row's line takes a scan, so only the first few labels have theirs noted. */
const PLACES_KEPT = 32
/** `id`, `row_id`, `PassengerId`, `uuid` and the like. */
const ID_NAME = /(?:^|[\W_])(?:[Ii][Dd]|uuid|UUID|guid|GUID)$|[a-z]I[Dd]$/

function textsIn(batch: Batch, column: Column): (string | null)[] {
  const { codes, values } = batch.texts(column)
  return Array.from({ length: batch.rows }, (_, row) => values[codes[row]])
}

export class LabelFile {
  /** The scores' columns of ids that this file has too, and so must agree with row for row. */
  readonly idColumns: Column[] = []
  private readonly ownIds: Column[] = []
  private waitingIds: (string | null)[][] = []
  private waitingValues: Float64Array[] = []
  private longTexts = new Map<number, string>()
  private pieces: AsyncIterator<PlacedPiece> | undefined
  private format: Pick<Coded, 'point' | 'hasNulls'> = {}
  private dictionary = new Dictionary()
  private readonly places = new Map<string | null, string>()
  private waiting: Int32Array = new Int32Array(0)
  private labelRows = 0
  private scoreRows = 0

  constructor(
    private readonly dataset: Dataset,
    private readonly columns: Column[],
    private readonly carried: Carried[],
  ) {}

  /** Finds the ids that both files have. `used` are the columns that have another role. */
  checkIds(scores: Dataset, used: readonly Column[], id?: string): void {
    for (const [index, name] of scores.ownColumns.entries()) {
      const own = this.dataset.ownColumns.findIndex((each) => loosely(each) === loosely(name))
      const isId =
        loosely(name) === loosely(id ?? '\0') ||
        (ID_NAME.test(name.trim()) && !used.some((column) => column.index === index))
      if (!isId || own < 0 || this.columns.some(({ index }) => index === own)) continue
      this.idColumns.push({ index, name })
      this.ownIds.push({ index: own, name })
    }
  }

  /** Where a label, or for null a missing one, first appears. */
  placeOf(label: string | null): string {
    return this.places.get(label) ?? printable(this.dataset.name)
  }

  /** The batch, with its labels as the column JOINED. */
  async join(batch: Batch, position: Position): Promise<Batch> {
    const ids = this.idColumns.map((column) => textsIn(batch, column))
    const codes = new Int32Array(batch.rows)
    const columns = this.carried.map(() => new Float64Array(batch.rows).fill(NaN))
    const longTexts = new Map<number, string>()
    for (
      let filled = 0;
      filled < batch.rows && (this.waiting.length > 0 || (await this.readMore()));
    ) {
      const taken = this.waiting.subarray(0, batch.rows - filled)
      codes.set(taken, filled)
      for (const [at, values] of this.waitingValues.entries()) {
        const own = values.subarray(values.length - this.waiting.length).subarray(0, taken.length)
        columns[at].set(own, filled)
        for (const key of own)
          if (this.longTexts.has(key)) longTexts.set(key, this.longTexts.get(key) as string)
      }
      for (const [index, waiting] of this.waitingIds.entries()) {
        const passed = waiting.length - this.waiting.length
        for (let row = 0; row < taken.length; row++) {
          const [ours, theirs] = [waiting[passed + row] ?? '', ids[index][filled + row] ?? '']
          if (ours === theirs || plainName(ours) === plainName(theirs)) continue
          const place = placeOf(position, batch.offsetOf(filled + row), this.idColumns[index].name)
          const message = `${place}: the id is ${quoted(theirs)}, but that row of ${printable(this.dataset.name)} has ${quoted(ours)}. Labels are paired by position unless you join them by id, with ${spell('on', quoted(this.idColumns[index].name))}. If the rows do match, remove the column from one file.`
          throw new RocsweepError('LENGTH_MISMATCH', message, {
            ...detailsOf(position, batch.offsetOf(filled + row), this.idColumns[index].name),
            options: ['on'],
          })
        }
      }
      filled += taken.length
      this.waiting = this.waiting.subarray(taken.length)
    }
    // Rows past the last label get the first, so that reading goes on and `finish` can count them.
    this.scoreRows += batch.rows
    const { names } = this.dictionary
    const joined: Coded = {
      ...this.format,
      codes,
      values:
        names.length > 0
          ? names
          : [this.columns.length > 1 ? JSON.stringify(this.columns.map(() => '0')) : '0'],
    }
    return withLabels(batch, joined, carriedBatch(this.carried, columns, codes, longTexts))
  }

  async finish(scoresName: string): Promise<void> {
    while (await this.readMore()) this.dictionary = new Dictionary()
    if (this.labelRows === this.scoreRows) return
    const message = `${printable(scoresName)} has ${counted(this.scoreRows, 'row')}, but ${printable(this.dataset.name)} has ${counted(this.labelRows, 'label')}. They must match row for row.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }

  private async readMore(): Promise<boolean> {
    this.pieces ??= this.dataset.pieces([
      ...this.columns,
      ...this.ownIds,
      ...this.carried.map(({ column }) => column),
    ])
    const next = await this.pieces.next()
    if (next.done) return false
    const { piece, map, position } = next.value
    const batch = mapped(await piece.load(), map)
    try {
      this.waitingIds = this.ownIds.map((column) => textsIn(batch, column))
      const values = this.carried.map((each) =>
        carriedValuesIn(batch, each, new Float64Array(batch.rows)),
      )
      this.waitingValues = values.map(({ numbers }) => numbers)
      this.longTexts = new Map(values.flatMap(({ longTexts }) => longTexts))
      this.waiting = this.recode(batch, position)
      if (batch.fault) throw batch.fault
    } catch (error) {
      if (!(error instanceof RowFault)) throw error
      throw new RocsweepError(
        error.code,
        `${placeOf(position, batch.offsetOf(error.row))}: ${error.message}`,
        { ...detailsOf(position, batch.offsetOf(error.row)), options: error.options },
      )
    }
    position.next += batch.span
    this.labelRows += batch.rows
    piece.release?.()
    return true
  }

  private recode(batch: Batch, position: Position): Int32Array {
    const { columns } = this
    const { codes, values, point, hasNulls } =
      columns.length > 1
        ? crossed(
            columns.map((column) => facetIn(batch, { column })),
            batch.rows,
          )
        : batch.texts(columns[0])
    this.format = { point, hasNulls }
    return this.dictionary.recode(codes, values, (label, row) => {
      if (label !== null && this.places.size >= PLACES_KEPT) return
      const place = placeOf(position, batch.offsetOf(row))
      if (label !== null) this.places.set(label, place)
      if (isMissing(label ?? '') && !this.places.has(null)) this.places.set(null, place)
    })
  }
}
