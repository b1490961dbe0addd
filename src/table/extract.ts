// Turns a batch into a frame, on any thread, and summarises it for the scan's log.

import type { Setup } from '../analyses/analysis.js'
import { type JoinedLabels, labelFinder } from '../analyses/join.js'
import { type Keys, nameAt } from '../engine/keys.js'
import { indicesWhere, reusable } from '../engine/rows.js'
import { RocsweepError } from '../errors.js'
import { AMOUNT_COLUMNS, type Frame, NAME_COLUMNS, NO_LABEL, pickFrame } from '../estimate/frame.js'
import { ClassList, MAX_CLASSES } from '../input/classes.js'
import { BinaryLabels, binaryKey, type Label, labelKey } from '../input/labels.js'
import { widthNeeded } from '../metrics/float-width.js'
import { spell } from '../option-names.js'
import type { Batch, Coded } from '../read/table.js'
import type { MissingCount } from '../report/report.js'
import { countWeightlessPositives } from '../study/array-table.js'
import type { Scan } from '../study/scan.js'
import { type BatchSummary, type FirstLabel, rowsReadIn, type Sieved } from './batch-summary.js'
import { carriedBatch } from './carried.js'
import type { Column } from './column-finder.js'
import { JOINED, withLabels } from './column-map.js'
import { ColumnReader, type Fault, type MissingRule } from './column-reader.js'
import type { Carried, Selection } from './columns.js'
import { rowsMeeting } from './conditions.js'
import { unlessFaulty } from './features.js'
import { pickedBatch } from './picked-batch.js'

export interface Extraction extends MissingRule {
  selection: Selection
  /** Columns that `--features all` passed over for holding lists. */
  compoundFeatures?: string[]
  slicingPlaces?: Setup['slicingPlaces']
  positive?: Label
  /** If set, `classes` lists all the classes, provided that the user has given them. */
  isMulticlass: boolean
  /** The labels, where they have been joined by id. */
  joined?: JoinedLabels & { carried: Carried[] }
  /** Whether a row with no label counts as a negative. */
  assumesNegative?: boolean
  /** In a join, a row without an id just matches nothing. */
  mayLackIds?: boolean

  notesDroppedGroups?: boolean
}

/** The label of a row that is assumed negative. No file has it, so it is never the positive one. */
const ASSUMED = '\0'

function lookUp<Codes extends Uint8Array | Int32Array>(
  codes: ArrayLike<number>,
  table: Codes,
  into: Codes,
): Codes {
  if (codes instanceof Uint8Array && table.every((side, code) => side === code)) into.set(codes)
  else for (let row = 0; row < into.length; row++) into[row] = table[codes[row]]
  return into
}

function missingCounts({ gaps }: ColumnReader, classes: Uint8Array): MissingCount[] {
  return Array.from(gaps, ([{ name }, rows]) => {
    const counts = [0, 0, 0]
    for (const row of rows) counts[classes[row]]++
    return { column: name, positives: counts[1], negatives: counts[0], noLabel: counts[NO_LABEL] }
  })
}

function namesOfRows(keys: Keys, isWanted: Uint8Array): Set<string | null> {
  const names = new Set<string | null>()
  for (let row = 0; row < isWanted.length; row++) if (isWanted[row]) names.add(nameAt(keys, row))
  return names
}

function originsIn(batch: Batch, rows: Uint32Array, shown: Column[], firstPlace: number) {
  const columns = shown.map((column) => {
    const coded = unlessFaulty(() => batch.texts(column, rows))
    return Array.from(rows, (row) => coded?.values[coded.codes[row]] ?? null)
  })
  return Array.from(rows, (row, at) => ({
    place: firstPlace + (batch.placeOf?.(row) ?? row),
    values: columns.map((values) => values[at]),
  }))
}

/** Keeps its buffers from one batch to the next. */
export class Extractor {
  private readonly binary: BinaryLabels
  /** This thread's own numbering of more than two classes. */
  private readonly classes: ClassList | undefined
  private readonly buffers: ((length: number) => Float64Array)[] = []
  private readonly sides = reusable(Uint8Array)
  private labelsOf: ReturnType<typeof labelFinder> | undefined

  constructor(
    private readonly extraction: Extraction,
    private readonly scan: Scan,
  ) {
    this.binary = new BinaryLabels(extraction.positive, spell('positive'))
    this.classes = extraction.isMulticlass ? new ClassList(extraction.classes) : undefined
  }

  /**
   * Gives the batch's rows to the scan, unless it has a fault. `number` is its frame's index, and
   * `earlier` summarises any batches that the same frame already has.
   */
  extract(whole: Batch, number: number, earlier?: BatchSummary): BatchSummary {
    const { selection, joined, assumesNegative } = this.extraction
    let batch = joined ? this.labelled(whole, number, joined) : whole
    const found = selection.where?.map(() => new Set<string>()) ?? []
    let fault: Fault | undefined
    for (const [index, condition] of selection.where?.entries() ?? []) {
      const reader = new ColumnReader(batch, this.extraction, [])
      const kept = reader.attempt(condition.column, () =>
        rowsMeeting(batch, condition, found[index]),
      )
      if (!kept) fault ??= reader.fault
      batch = pickedBatch(batch, kept ?? new Uint32Array(0))
    }
    const filtered = whole.rows - batch.rows
    const codes = joined && (batch.texts({ index: JOINED }).codes as Int16Array)
    const rowsThat = (areLabelled: boolean) =>
      pickedBatch(
        batch,
        indicesWhere(batch.rows, (row) => (codes?.[row] !== -1) === areLabelled),
      )
    const labelled = codes?.includes(-1) ? rowsThat(true) : batch
    const assumed =
      codes && assumesNegative
        ? indicesWhere(batch.rows, (row) => codes[row] === joined.names.length).length
        : 0
    const summary = this.extractLabelled(labelled, number, earlier)
    const unlabelled = batch.rows - labelled.rows
    const others =
      unlabelled > 0 && this.scan.takesUnlabelled
        ? this.extractUnlabelled(rowsThat(false), number)
        : undefined
    const faults = [fault, summary.fault, others].flatMap((each) => each ?? [])
    return {
      ...summary,
      filtered,
      unlabelled,
      assumed,
      found,
      fault: faults.sort((left, right) => left.offset - right.offset)[0],
    }
  }

  private labelled(batch: Batch, number: number, joined: NonNullable<Extraction['joined']>): Batch {
    this.labelsOf ??= labelFinder(this.scan.workspace.engine.space.disk, joined)
    const { codes, columns } = this.labelsOf(number)
    if (codes.length !== batch.rows)
      throw new RocsweepError(
        'IO_ERROR',
        'The file of scores changed while its labels were being joined. Run again.',
      )
    const { names, hasNulls, carried, longTexts } = joined
    const others = carriedBatch(carried, columns, codes, longTexts)
    if (!this.extraction.assumesNegative)
      return withLabels(batch, { codes, values: names, hasNulls }, others)
    const several = this.extraction.selection.multilabel?.map(() => ASSUMED)
    const values = [...names, several ? JSON.stringify(several) : ASSUMED]
    return withLabels(
      batch,
      { codes: codes.map((code) => (code < 0 ? names.length : code)), values, hasNulls },
      others,
    )
  }

  /** Reads every column but the labels and predictions. */
  private frameOf(reader: ColumnReader, rows: number, number: number, selection: Selection): Frame {
    const frame: Frame = {
      number,
      classes: this.sides(rows),
      scores: selection.scores.map((column) => reader.numbers(column)),
    }
    const ids = this.extraction.mayLackIds ? 'optionalIds' : 'required'
    for (const name of AMOUNT_COLUMNS)
      frame[name] = selection[name] && reader.amounts(selection[name])
    for (const name of NAME_COLUMNS)
      frame[name] = selection[name] && reader.keys(selection[name], ids)
    frame.by = selection.by?.map((slicing) => reader.groups(slicing))
    frame.features = selection.features?.map((column) => reader.featureValues(column))
    frame.searched = selection.searched?.map((column) => reader.searchedValues(column))
    frame.carried = selection.carried?.map((each) => reader.carriedValues(each))
    return frame
  }

  private extractUnlabelled(batch: Batch, number: number): Fault | undefined {
    const { scores, weights, by } = this.extraction.selection
    const reader = new ColumnReader(batch, this.extraction, this.buffers)
    const frame = this.frameOf(reader, batch.rows, number, { scores, weights, by })
    frame.classes.fill(0)
    const { fault, complete } = reader
    if (!fault) this.scan.addUnlabelled(complete ? pickFrame(frame, complete) : frame)
    return fault
  }

  private extractLabelled(
    batch: Batch,
    number: number,
    earlier?: BatchSummary,
  ): Omit<BatchSummary, keyof Sieved> {
    const { selection } = this.extraction
    const reader = new ColumnReader(batch, this.extraction, this.buffers)
    const whole = this.frameOf(reader, batch.rows, number, selection)
    whole.firstPlace = earlier?.rows
    // Fails for a column that cannot be shown, whether or not this batch has a mistake.
    for (const column of batch.rows > 0 ? (selection.shown ?? []) : [])
      reader.attempt(column, () => batch.texts(column, Uint32Array.of(0)))
    const read = selection.predicted && reader.texts(selection.predicted, 'labels')
    const predictions = read && { ...read, codes: new Int32Array(read.codes) }
    const labels = selection.label && reader.texts(selection.label, 'labels')

    const droppedWords = labels ? [reader.droppedWord] : []
    const several = selection.multilabel?.map((column) => {
      reader.droppedWord = undefined
      const { codes, values } = reader.texts(column, 'labels')
      droppedWords.push(reader.droppedWord)
      return { codes: new Int32Array(codes), values }
    })
    whole.labelClasses = several?.map((coded) => this.sidesOf(coded, new Uint8Array(batch.rows)))

    const { labelClasses } = whole
    if (labelClasses?.[0].includes(NO_LABEL))
      reader.drop(
        indicesWhere(batch.rows, (row) => labelClasses.every((each) => each[row] === NO_LABEL)),
      )
    const { fault, complete, incomplete } = reader
    const firsts = [labels, predictions]
      .flatMap((coded) =>
        coded ? this.firstLabels(batch, coded, coded === predictions, incomplete) : [],
      )
      .concat(
        several?.flatMap((coded, column) =>
          this.firstLabels(batch, coded, false, incomplete).map((first) => ({ ...first, column })),
        ) ?? [],
      )
      .sort((left, right) => left.offset - right.offset)
    if (!labels) whole.classes.fill(0)
    const isKnown = !labels || this.classify(whole, firsts, labels, predictions)
    const frame = complete ? pickFrame(whole, complete) : whole
    const originsOf: Frame['originsOf'] = (rows) =>
      originsIn(
        batch,
        complete ? rows.map((row) => complete[row]) : rows,
        selection.shown ?? [],
        earlier ? rowsReadIn(earlier) : 0,
      )
    // Not assigned to `frame`: V8 takes a function that is assigned to a property to be long-lived,
    // and would keep every batch until a full collection.
    if (!fault && isKnown) this.scan.add({ ...frame, originsOf })
    return {
      span: batch.span,
      rows: frame.classes.length,
      dropped: batch.rows - frame.classes.length,
      weightlessPositives: countWeightlessPositives(frame),
      missing: missingCounts(reader, whole.classes),
      labels: firsts,
      droppedWords,
      droppedGroups:
        incomplete && this.extraction.notesDroppedGroups
          ? (whole.by ?? []).map((keys) => namesOfRows(keys, incomplete))
          : [],
      widths: whole.scores.map(widthNeeded),
      fault,
    }
  }

  private sidesOf({ codes, values }: Coded, into: Uint8Array): Uint8Array {
    const sides = Uint8Array.from(values, (label) =>
      label === null ? NO_LABEL : this.binary.classOf(label),
    )
    return lookUp(codes, sides, into)
  }

  /** Writes each row's class to the frame. Returns false for a class that the log will refuse. */
  private classify(
    frame: Frame,
    firsts: FirstLabel[],
    labels: Coded,
    predictions?: Coded,
  ): boolean {
    const { classes } = this
    if (!classes) {
      this.sidesOf(labels, frame.classes)
      return true
    }
    try {
      for (const { label } of firsts) classes.indexOf(label, () => '')
    } catch (error) {
      if (error instanceof RocsweepError) return false
      throw error
    }
    // An unlisted label occurs only in dropped rows, so its index does not matter.
    const indicesOf = ({ codes, values }: Coded) => {
      const indices = Int32Array.from(values, (label) =>
        label !== null && classes.has(label) ? classes.indexOf(label, () => '') : 0,
      )
      return lookUp(codes, indices, new Int32Array(frame.classes.length))
    }
    Object.assign(frame, {
      labels: indicesOf(labels),
      predictions: predictions && indicesOf(predictions),
      classNames: classes.names,
    })
    return true
  }

  private firstLabels(
    batch: Batch,
    { codes, values }: Coded,
    isPrediction: boolean,
    dropped?: Uint8Array,
  ): FirstLabel[] {
    const [keyOf, most] = this.classes ? [labelKey, MAX_CLASSES] : [binaryKey, 2]
    const found = new Map<string, FirstLabel>()
    const seen = new Uint8Array(values.length)
    for (
      let row = 0, unseen = values.length;
      row < batch.rows && unseen > 0 && found.size <= most;
      row++
    ) {
      if (seen[codes[row]] || dropped?.[row]) continue
      seen[codes[row]] = 1
      unseen--
      const label = values[codes[row]]
      if (label === null || label === ASSUMED || found.has(keyOf(label))) continue
      // Finding a row's line takes a scan, and a class that is already listed needs no place.
      const offset = this.classes?.has(label) ? 0 : batch.offsetOf(row)
      found.set(keyOf(label), { label, offset, isPrediction })
    }
    return [...found.values()]
  }
}
