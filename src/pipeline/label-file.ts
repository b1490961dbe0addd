// Labels in a file of their own, joined to the scores row for row.

import { RocsweepError } from '../errors.js'
import { Dictionary } from '../input/dictionary.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import { counted, printable } from '../text.js'
import { asLabels } from './column-reader.js'
import type { Column } from './columns.js'
import type { Dataset, PlacedPiece, Position } from './dataset.js'
import { placeOf } from './ledger.js'
import { JOINED, viewed } from './view.js'

/** Finding a row's line takes a scan, so only the first few labels have theirs noted. */
const PLACES_KEPT = 32

export class LabelFile {
  private readonly pieces: AsyncIterator<PlacedPiece>
  private dictionary = new Dictionary()
  private readonly places = new Map<string | null, string>()
  private waiting: Int32Array = new Int32Array(0)
  private labelRows = 0
  private scoreRows = 0

  constructor(
    private readonly dataset: Dataset,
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
    const { names } = this.dictionary
    const joined: Coded = { codes, values: names.length > 0 ? names : ['0'] }
    return { ...batch, texts: (column) => (column.index === JOINED ? joined : batch.texts(column)) }
  }

  async finish(scoresName: string): Promise<void> {
    while (await this.readMore()) this.dictionary = new Dictionary()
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
    const { codes, values } = asLabels(batch.texts(this.column))
    return this.dictionary.recode(codes, values, (label, row) => {
      if (label === null || this.places.size < PLACES_KEPT)
        this.places.set(label, placeOf(position, batch.offsetOf(row)))
    })
  }
}
