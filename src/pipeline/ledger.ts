// Takes the batches' summaries in file order. Only here is a batch's place in its file known, so
// here faults become errors, and the first in the file wins whichever thread found it first.

import { RocsweepError } from '../errors.js'
import { BinaryLabels } from '../input/labels.js'
import type { Table } from '../read/table.js'
import { counted, printable, quoted } from '../text.js'
import type { BatchSummary, Extraction } from './extract.js'

/** A file, and how far into it the ledger has come. */
export interface Position {
  file: string
  unit: Table['unit']
  next: number
}

export function placeOf({ file, unit, next }: Position, offset: number, column?: string): string {
  const place = `${printable(file)}, ${unit} ${next + offset}`
  return column === undefined ? place : `${place}, column ${quoted(column)}`
}

export class Ledger {
  rows = 0
  dropped = 0
  positives = 0
  private readonly labels: BinaryLabels

  constructor(private readonly extraction: Extraction) {
    this.labels = new BinaryLabels(extraction.positive, '--positive')
  }

  enter(position: Position, { span, rows, dropped, positives, labels, fault }: BatchSummary): void {
    for (const { label, offset } of labels) {
      if (fault && fault.offset <= offset) break
      this.labels.see(label, () => placeOf(position, offset, this.extraction.selection.label.name))
    }
    if (fault) {
      throw new RocsweepError(
        fault.code,
        `${placeOf(position, fault.offset, fault.column)}: ${fault.problem}`,
      )
    }
    position.next += span
    this.rows += rows
    this.dropped += dropped
    this.positives += positives
  }

  /** Checks the whole input, and returns the positive label. */
  close(file: string): string {
    if (this.rows === 0) {
      const cause =
        this.dropped > 0 ? `all ${counted(this.dropped, 'row')} lack a value` : 'there are no rows'
      throw new RocsweepError(
        'EMPTY_INPUT',
        `${printable(file)}: ${cause}, so there is nothing to evaluate.`,
      )
    }
    return this.labels.positiveLabel(
      `${printable(file)}, column ${quoted(this.extraction.selection.label.name)}`,
    )
  }
}
