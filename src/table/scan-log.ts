// Takes the batches' summaries in file order. Only here is a batch's place in its file known, so
// faults become errors here, and the first in the file wins, whichever thread found it.

import { namesOf } from '../analyses/groups/slicing.js'
import type { GroupReport } from '../analyses/report.js'
import { Growing } from '../engine/growing.js'
import { type ErrorCode, type ErrorDetails, RocsweepError, withDetails } from '../errors.js'
import { ClassList, MAX_CLASSES } from '../input/classes.js'
import { Dictionary } from '../input/dictionary.js'
import { BinaryLabels } from '../input/labels.js'
import { spell } from '../option-names.js'
import type { MissingCount } from '../report/report.js'
import { counted, printable, quoted } from '../text.js'
import { type BatchSummary, type FirstLabel, rowsReadIn } from './batch-summary.js'
import type { Column } from './column-finder.js'
import { JOINED } from './column-map.js'
import { type Fault, missingRemedy } from './column-reader.js'
import { columnsOf } from './columns.js'
import type { Position } from './dataset.js'
import type { Extraction } from './extract.js'

export function placeOf({ file, unit, next }: Position, offset: number, column?: string): string {
  const place = `${printable(file)}, ${unit} ${next + offset}`
  return column === undefined ? place : `${place}, column ${quoted(column)}`
}

export function detailsOf(
  { file, unit, next }: Position,
  offset: number,
  column?: string,
): ErrorDetails {
  return { file, [unit]: next + offset, column }
}

/** Where each label first appears in a file of labels. Null stands for a missing label. */
export interface LabelPlaces {
  placeOf(label: string | null): string
}

function errorOf(
  { code, offset, column, problem, options }: Fault,
  position: Position,
  labelFile?: LabelPlaces,
): RocsweepError {
  const isLabel = column?.index === JOINED && !column.inLabels
  const place = isLabel ? labelFile?.placeOf(null) : placeOf(position, offset, column?.name)
  const details = isLabel ? {} : detailsOf(position, offset, column?.name)
  return new RocsweepError(code, `${place}: ${problem}`, { ...details, options })
}

/** `emptyColumn` is one that has no value in any row. */
function checkHasRows(file: string, rows: number, dropped: number, emptyColumn?: string): void {
  if (rows > 0) return
  const where = emptyColumn === undefined ? '' : ` in column ${quoted(emptyColumn)}`
  const cause =
    dropped > 0
      ? `every one of ${counted(dropped, 'row')} lacks a value${where}`
      : 'there are no rows'
  throw new RocsweepError(
    'EMPTY_INPUT',
    `${printable(file)}: ${cause}, so there is nothing to evaluate.`,
    { file, column: emptyColumn },
  )
}

export const missingIn = ({ positives, negatives, noLabel }: MissingCount) =>
  positives + negatives + noLabel

export class ScanLog {
  rows = 0
  dropped = 0
  filtered = 0
  unlabelled = 0
  assumed = 0
  /** For each condition, those of its listed values that some row has. */
  readonly found: Set<string>[]
  weightlessPositives = 0
  /** One for each column that is read. */
  readonly missing: MissingCount[]
  widths: number[]
  /** These two have an entry for each column of labels. */
  private readonly droppedWords: Set<string>[]
  private readonly labels: BinaryLabels[]
  private readonly classes: ClassList | undefined
  /** For each slicing, the groups that have lost rows. */
  private readonly droppedNames: Dictionary[]
  /** The number of each batch's first row. */
  readonly firstRows = new Growing(Float64Array)
  readonly firstRowsRead = new Growing(Float64Array)

  constructor(
    private readonly extraction: Extraction,
    private readonly labelFile?: LabelPlaces,
  ) {
    const { selection, positive } = extraction
    this.widths = selection.scores.map(() => 0)
    this.found = selection.where?.map(() => new Set()) ?? []
    const columns = new Set(
      columnsOf({
        ...selection,
        where: undefined,
        features: undefined,
        searched: undefined,
        shown: undefined,
      }).map(({ name }) => name),
    )
    this.missing = Array.from(columns, (column) => ({
      column,
      positives: 0,
      negatives: 0,
      noLabel: 0,
    }))
    this.labels = Array.from(
      { length: selection.multilabel?.length ?? 1 },
      () => new BinaryLabels(positive, spell('positive'), missingRemedy()),
    )
    this.droppedWords = this.labels.map(() => new Set())
    this.droppedNames = selection.by?.map(() => new Dictionary()) ?? []
    this.classes = extraction.isMulticlass ? new ClassList(extraction.classes) : undefined
  }

  enter(position: Position, summary: BatchSummary): void {
    const { fault } = summary
    for (const first of summary.labels) {
      if (fault && fault.offset <= first.offset) break
      this.see(first, position)
    }
    if (fault) throw errorOf(fault, position, this.labelFile)
    position.next += summary.span
    this.widths = this.widths.map((width, model) => Math.max(width, summary.widths[model]))
    for (const [column, word] of summary.droppedWords.entries())
      if (word) this.droppedWords[column].add(word)
    for (const [slicing, names] of summary.droppedGroups.entries())
      for (const name of names) this.droppedNames[slicing].codeOf(name)
    this.beginFrame()
    this.rows += summary.rows
    this.dropped += summary.dropped
    this.filtered += summary.filtered
    this.unlabelled += summary.unlabelled
    this.assumed += summary.assumed
    for (const [index, values] of summary.found.entries())
      for (const value of values) this.found[index].add(value)
    this.weightlessPositives += summary.weightlessPositives
    for (const total of this.missing) {
      const counts = summary.missing.find(({ column }) => column === total.column)
      for (const side of ['positives', 'negatives', 'noLabel'] as const)
        total[side] += counts?.[side] ?? 0
    }
  }

  beginFrame(): void {
    this.firstRows.append([this.rows])
    this.firstRowsRead.append([rowsReadIn(this)])
  }

  get droppedGroups(): Pick<GroupReport, 'by' | 'group'>[] {
    return (this.extraction.selection.by ?? []).flatMap((slicing, index) =>
      this.droppedNames[index].names.map((name) => ({
        by: slicing.by,
        group: namesOf(slicing, name).group,
      })),
    )
  }

  /** A word such as `None` that was dropped as missing, though it is the only other label. */
  get droppedClass(): string | undefined {
    const { positive, missing } = this.extraction
    const words = new Set(this.droppedWords.flatMap((each) => [...each]))
    const isOnly =
      words.size === 1 &&
      this.labels.every(({ count }, column) => count === 1 || this.droppedWords[column].size === 0)
    return isOnly && positive !== undefined && !missing ? [...words][0] : undefined
  }

  /** Checks the whole input, and returns its classes. */
  close(file: string): { positiveLabel: string; classNames: string[] } {
    this.checkSomeAreKept(file)
    const empty = this.missing.find(
      (counts) => missingIn(counts) > 0 && missingIn(counts) === this.rows + this.dropped,
    )
    checkHasRows(file, empty ? 0 : this.rows, this.rows + this.dropped, empty?.column)
    const score = this.classes?.strayScore
    if (score !== undefined) throw this.scoreForClass('INVALID_INPUT', file, score)
    if (this.classes) return { positiveLabel: '', classNames: this.classes.inOrder() }
    const { label, multilabel } = this.extraction.selection
    const [positiveLabel = ''] = (multilabel ?? (label ? [label] : [])).map(({ name }, index) =>
      withDetails({ file, column: name }, () =>
        this.labels[index].positiveLabel(`${printable(file)}, column ${quoted(name)}`),
      ),
    )
    return { positiveLabel, classNames: multilabel?.map(({ name }) => name) ?? [] }
  }

  private scoreForClass(code: ErrorCode, file: string, score: string): RocsweepError {
    const { name: column } = this.extraction.selection.predicted as Column
    const message = `${printable(file)}, column ${quoted(column)}: the predictions hold ${printable(score)}, which is a score and not one of the classes. Give ${spell('predicted')} a column of classes. For two classes, give this column as ${spell('score')} instead; for more, give ${spell('classes')} and a ${spell('score')} for each.`
    return new RocsweepError(code, message, {
      file,
      column,
      options: ['predicted', 'score', 'classes'],
    })
  }

  private checkSomeAreKept(file: string): void {
    if (this.rows + this.dropped > 0 || this.filtered === 0) return
    const { where = [] } = this.extraction.selection
    const conditions = where.map(({ text }) => quoted(text)).join(' and ')
    const cause =
      this.unlabelled > 0
        ? `none of the ${counted(this.unlabelled, 'row')} with ${conditions} has a label`
        : `none of its ${counted(this.filtered, 'row')} has ${conditions}`
    const message = `${printable(file)}: ${cause}, so there is nothing to evaluate. Check the values given to ${spell('where')}, and their case.`
    throw new RocsweepError('EMPTY_INPUT', message, { file, options: ['where'] })
  }

  private see(
    { label, offset, isPrediction, column: index = 0 }: FirstLabel,
    position: Position,
  ): void {
    const { selection, mayBeClass } = this.extraction
    const column =
      (isPrediction && selection.predicted) ||
      selection.multilabel?.[index] ||
      (selection.label as Column)
    const isOneTooMany = this.classes?.names.length === MAX_CLASSES && !this.classes.has(label)
    const score = isOneTooMany ? this.classes?.strayScore : undefined
    if (score !== undefined) throw this.scoreForClass('TOO_MANY_CLASSES', position.file, score)
    const labelFile = column.index === JOINED ? this.labelFile : undefined
    const place = () => labelFile?.placeOf(label) ?? placeOf(position, offset, column.name)
    withDetails(labelFile ? {} : detailsOf(position, offset, column.name), () =>
      this.classes
        ? this.classes.indexOf(label, place, isPrediction)
        : this.labels[index].see(label, place, mayBeClass),
    )
  }
}
