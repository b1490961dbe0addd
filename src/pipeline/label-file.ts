// Labels in a file of their own, joined to the scores row for row.

import { RocsweepError } from '../errors.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import { counted, printable } from '../text.js'
import type { Column } from './columns.js'
import type { Dataset, PlacedPiece, Position } from './dataset.js'
import { labelsOf } from './extract.js'
import { placeOf } from './ledger.js'
import { viewed } from './view.js'

/** The index that stands for the joined column. */
export const JOINED = -1
/** Finding a row's line takes a scan, so only the first few labels have theirs noted. */
const PLACES_KEPT = 32

export class LabelFile {
  private readonly pieces: AsyncIterator<PlacedPiece>
  private readonly codeOf = new Map<string | null, number>()
  private readonly places = new Map<string | null, string>()
  private waiting: Int32Array = new Int32Array(0)
  private labelRows = 0
  private scoreRows = 0

  constructor(
    readonly dataset: Dataset,
    private readonly column: Column,
  ) {
    this.pieces = dataset.pieces([column])
  }

  /** Where a label, or for null a missing one, first appears. */
  placeOf(label: string | null): string {
    return this.places.get(label) ?? printable(this.dataset.name)
  }

  /** The batch, with its labels as the column JOINED. */
  async join(batch: Batch): Promise<Batch> {
    const codes = new Int32Array(batch.rows)
    for (
      let filled = 0;
      filled < batch.rows && (this.waiting.length > 0 || (await this.readMore()));
    ) {
      const taken = this.waiting.subarray(0, batch.rows - filled)
      codes.set(taken, filled)
      filled += taken.length
      this.waiting = this.waiting.subarray(taken.length)
    }
    // Rows past the last label borrow the first, so that `finish` can tell how many there were.
    this.scoreRows += batch.rows
    const joined: Coded = { codes, values: this.codeOf.size > 0 ? [...this.codeOf.keys()] : ['0'] }
    return { ...batch, texts: (column) => (column.index === JOINED ? joined : batch.texts(column)) }
  }

  async finish(scoresName: string): Promise<void> {
    while (await this.readMore()) this.codeOf.clear()
    if (this.labelRows === this.scoreRows) return
    const message = `${printable(scoresName)} has ${counted(this.scoreRows, 'row')}, but ${printable(this.dataset.name)} has ${counted(this.labelRows, 'label')}. They must match row for row.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }

  private async readMore(): Promise<boolean> {
    const next = await this.pieces.next()
    if (next.done) return false
    const { piece, view, position } = next.value
    const batch = viewed(await piece.load(), view)
    try {
      this.waiting = this.recode(batch, position)
      if (batch.fault) throw batch.fault
    } catch (error) {
      if (!(error instanceof RowFault)) throw error
      throw new RocsweepError(
        error.code,
        `${placeOf(position, batch.offsetOf(error.row))}: ${error.message}`,
      )
    }
    position.next += batch.span
    this.labelRows += batch.rows
    piece.release?.()
    return true
  }

  private recode(batch: Batch, position: Position): Int32Array {
    const coded = batch.texts(this.column)
    const labels = labelsOf(coded)
    const known = new Int32Array(labels.length).fill(-1)
    const codes = new Int32Array(batch.rows)
    for (let row = 0; row < batch.rows; row++) {
      const own = coded.codes[row]
      if (known[own] < 0) {
        const label = labels[own]
        if (!this.codeOf.has(label)) this.codeOf.set(label, this.codeOf.size)
        if (!this.places.has(label) && (label === null || this.places.size < PLACES_KEPT)) {
          this.places.set(label, placeOf(position, batch.offsetOf(row)))
        }
        known[own] = this.codeOf.get(label) as number
      }
      codes[row] = known[own]
    }
    return codes
  }
}
