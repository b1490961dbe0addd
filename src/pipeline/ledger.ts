// Takes the batches' summaries in file order. Only here is a batch's place in its file known, so
// here faults become errors, and the first in the file wins whichever thread found it first.

import { RocsweepError } from '../errors.js'
import { BinaryLabels } from '../input/labels.js'
import { counted, printable, quoted } from '../text.js'
import type { Position } from './dataset.js'
import type { BatchSummary, Extraction } from './extract.js'

export function placeOf({ file, unit, next }: Position, offset: number, column?: string): string {
  const place = `${printable(file)}, ${unit} ${next + offset}`
  return column === undefined ? place : `${place}, column ${quoted(column)}`
}

export class Ledger {
  rows = 0
  dropped = 0
  positives = 0
  private readonly labels: BinaryLabels

  /** With labels in a file of their own, `labelFile` knows their places. */
  constructor(
    private readonly extraction: Extraction,
    private readonly labelFile?: { placeOf(label: string | null): string },
  ) {
    this.labels = new BinaryLabels(extraction.positive, '--positive')
  }

  enter(position: Position, { span, rows, dropped, positives, labels, fault }: BatchSummary): void {
    const labelColumn = this.extraction.selection.label
    for (const { label, offset } of labels) {
      if (fault && fault.offset <= offset) break
      this.labels.see(
        label,
        () => this.labelFile?.placeOf(label) ?? placeOf(position, offset, labelColumn.name),
      )
    }
    if (fault) {
      const elsewhere =
        fault.column?.index === labelColumn.index ? this.labelFile?.placeOf(null) : undefined
      const place = elsewhere ?? placeOf(position, fault.offset, fault.column?.name)
      throw new RocsweepError(fault.code, `${place}: ${fault.problem}`)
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
