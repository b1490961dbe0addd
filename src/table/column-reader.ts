// Reads and checks the columns of a batch of any format. It may run on any thread, so it knows a
// row only by its offset in the batch, and records the first fault instead of throwing it.

import { codedKeys, type Keys, keysOfNames, keysOfNumbers } from '../engine/keys.js'
import { indicesWhere, nextNaN, reusable } from '../engine/rows.js'
import type { ErrorCode } from '../errors.js'
import type { CarriedValues } from '../estimate/frame.js'
import { allPositive } from '../input/arrays.js'
import { isMissing, isMissingNumber, parseDecimal } from '../input/decimal.js'
import { plainNames } from '../input/dictionary.js'
import type { FeatureValues } from '../input/features.js'
import { type Label, labelKey } from '../input/labels.js'
import type { SearchedValues } from '../input/searched.js'
import { spell } from '../option-names.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import { quoted } from '../text.js'
import { carriedValuesIn } from './carried.js'
import type { Column } from './column-finder.js'
import type { Carried } from './columns.js'
import { crossed, facetIn, type TableSlicing } from './facets.js'
import { type FeatureColumn, featureValuesIn } from './features.js'
import { joinedIds } from './join-keys.js'
import { searchedValuesIn } from './searched.js'

export interface Fault {
  code: ErrorCode
  offset: number
  column?: Column
  problem: string
  options?: readonly string[]
}

/** Which words in a table mean that a value is missing, and what becomes of such a row. */
export interface MissingRule {
  dropMissing?: boolean
  /** If set, a row that lacks one label still counts for its other labels. */
  hasSeveralLabels?: boolean
  /** The words that mean missing, in place of the usual ones. */
  missing?: readonly string[]
  /** Words that are never missing, because the user named them as classes. */
  classes?: readonly Label[]
  /**
   * In a format with nulls, takes a word such as `None` for a class, unless a third label shows.
   */
  mayBeClass?: boolean
}

export const missingRemedy = () =>
  `Leave such rows out with ${spell('dropMissing', true)} or, if it is a class, list the words that do mean missing with ${spell('missing')}.`

function isMissingLabel(label: string, rule: MissingRule, hasNulls?: boolean): boolean {
  const key = labelKey(label)
  if (key === '') return true
  if (rule.missing) return rule.missing.some((word) => labelKey(word) === key)
  if (!isMissing(label) || (hasNulls && rule.mayBeClass)) return false
  return !rule.classes?.some((each) => labelKey(each) === key)
}

/** Turns words for a missing label into null. With a decimal comma, `1,0` becomes `1.0`. */
function asLabels({ values, point = '.', hasNulls }: Coded, rule: MissingRule): Coded['values'] {
  return values.map((value) => {
    if (value === null || isMissingLabel(value, rule, hasNulls)) return null
    return point !== '.' && parseDecimal(value, point) !== undefined
      ? value.replace(point, '.')
      : value
  })
}

export class ColumnReader {
  /** For each column that lacks values, the rows that lack them. */
  readonly gaps = new Map<Column, Uint32Array>()
  /** 1 for each row that is to be dropped. */
  incomplete: Uint8Array | undefined
  /** A label such as `None` that was dropped as missing, in a format that has nulls too. */
  droppedWord: string | undefined
  private first: { error: RowFault; column?: Column } | undefined
  private buffersUsed = 0

  /** Numbers are put in `buffers`, which can be passed on to the next batch's reader. */
  constructor(
    private readonly batch: Batch,
    private readonly rule: MissingRule,
    private readonly buffers: ((length: number) => Float64Array)[],
  ) {
    this.first = batch.fault && { error: batch.fault }
  }

  get fault(): Fault | undefined {
    if (!this.first) return undefined
    const { error, column } = this.first
    return {
      code: error.code,
      offset: this.batch.offsetOf(error.row),
      column,
      problem: error.message,
      options: error.options,
    }
  }

  /** The rows to keep, unless that is all of them. */
  get complete(): Uint32Array | undefined {
    const { incomplete } = this
    return incomplete && indicesWhere(incomplete.length, (row) => !incomplete[row])
  }

  numbers(column: Column): Float64Array {
    const { rows } = this.batch
    const values = this.buffer()
    this.attempt(column, () => {
      const read = this.batch.numbers(column)
      values.set(read)
      const codes = (column.missing ?? []).flatMap((word) => parseDecimal(word) ?? [])
      for (const code of codes) {
        const stored = read instanceof Float32Array ? Math.fround(code) : code
        for (let row = 0; row < rows; row++) if (values[row] === stored) values[row] = NaN
      }
      if ((codes.length > 0 || !this.batch.isComplete?.(column)) && nextNaN(values) < rows)
        this.noteMissing(column, (row) => Number.isNaN(values[row]))
    })
    return values
  }

  /** Numbers that must be finite and not negative. */
  amounts(column: Column): Float64Array {
    const values = this.numbers(column)
    const row = allPositive(values)
      ? -1
      : values.findIndex((value) => value < 0 || value === Infinity)
    const problem = `found ${values[row]}, but the values here must be finite and not negative.`
    if (row >= 0) this.note(new RowFault('INVALID_WEIGHT', row, problem), column)
    return values
  }

  featureValues(column: FeatureColumn): FeatureValues {
    const numbers = this.buffer()
    return this.attempt(column, () => featureValuesIn(this.batch, column, numbers)) ?? { numbers }
  }

  searchedValues(column: FeatureColumn): SearchedValues {
    const numbers = this.buffer()
    return (
      this.attempt(column, () => searchedValuesIn(this.batch, column, numbers)) ?? {
        numbers,
        blanks: [],
      }
    )
  }

  carriedValues(carried: Carried): CarriedValues {
    const numbers = this.buffer()
    return (
      this.attempt(carried.column, () => carriedValuesIn(this.batch, carried, numbers)) ?? {
        numbers,
        longTexts: [],
      }
    )
  }

  groups({ facets }: TableSlicing): Keys {
    const [{ column, edges, period }] = facets
    const { rows } = this.batch
    if (facets.length === 1 && !edges && !period) {
      const numbers = this.batch.wholeNumbers?.(column)
      return numbers
        ? keysOfNumbers(numbers, this.buffer())
        : this.coded(this.texts(column, 'optional'))
    }
    const coded = facets.map(
      (facet) =>
        this.attempt(facet.column, () => facetIn(this.batch, facet)) ?? {
          codes: new Uint8Array(rows),
          values: [null],
        },
    )
    return this.coded(crossed(coded, rows))
  }

  private coded({ codes, values }: Coded): Keys {
    const { buffer, byteOffset } = this.buffer()
    const own = new Int32Array(buffer, byteOffset, this.batch.rows)
    own.set(ArrayBuffer.isView(codes) ? (codes as Int32Array).subarray(0, own.length) : codes)
    return codedKeys(own, values, this.taker())
  }

  /** Ids, which may be missing only where they are `optionalIds`. */
  keys(column: Column, kind: 'required' | 'optionalIds'): Keys {
    const numbers = !column.parts && this.batch.wholeNumbers?.(column)
    if (!numbers) {
      const partOf = (part: Column) => {
        const { codes, values } = this.texts(part, kind)
        return { codes: new Int32Array(codes), values }
      }
      const { codes, values } = column.parts
        ? joinedIds(column.parts.map(partOf), this.batch.rows)
        : this.texts(column, kind)
      return keysOfNames(codes, values, this.buffer(), (length) => this.buffer(length))
    }
    if (kind === 'required' && nextNaN(numbers) < numbers.length)
      this.noteMissing(column, (row) => Number.isNaN(numbers[row]))
    return keysOfNumbers(numbers, this.buffer())
  }

  /** The codes may be overwritten by the next call. */
  texts(column: Column, kind: 'labels' | 'required' | 'optional' | 'optionalIds'): Coded {
    const coded: Coded = this.attempt(column, () => this.batch.texts(column)) ?? {
      codes: new Uint8Array(this.batch.rows),
      values: [null],
    }
    const { codes } = coded
    let { values } = coded
    if (kind === 'labels') values = asLabels(coded, this.rule)
    // A database may write a null id as a word, and two of those must not match.
    if (kind === 'optionalIds') {
      const hasWords = column.missing || !coded.hasNulls
      values = values.map((id) =>
        !id?.trim() || (hasWords && isMissingNumber(id, column.missing)) ? null : id,
      )
    }
    if (kind !== 'labels') values = plainNames(values, coded.point)
    const wordAt = (row: number) => coded.values[codes[row]]?.trim() || undefined
    if (
      (kind === 'labels' || kind === 'required') &&
      values.includes(null) &&
      this.first?.column !== column
    ) {
      const keepsRow = kind === 'labels' && this.rule.hasSeveralLabels
      this.noteMissing(column, (row) => values[codes[row]] === null, wordAt, keepsRow)
      if (coded.hasNulls)
        this.droppedWord = Array.from(this.gaps.get(column) ?? [], wordAt).find(Boolean)
    }
    return { codes, values }
  }

  drop(rows: Uint32Array): void {
    if (rows.length === 0) return
    this.incomplete ??= new Uint8Array(this.batch.rows)
    for (const row of rows) this.incomplete[row] = 1
  }

  private taker(): (length: number) => Float64Array {
    this.buffers[this.buffersUsed] ??= reusable(Float64Array)
    return this.buffers[this.buffersUsed++]
  }

  private buffer(length = this.batch.rows): Float64Array {
    return this.taker()(length)
  }

  attempt<Result>(column: Column, read: () => Result): Result | undefined {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof RowFault)) throw error
      this.note(error, column)
      return undefined
    }
  }

  private note(error: RowFault, column: Column): void {
    if (!this.first || error.row < this.first.error.row) this.first = { error, column }
  }

  private noteMissing(
    column: Column,
    lacks: (row: number) => boolean,
    wordAt?: (row: number) => string | undefined,
    keepsRow = false,
  ): void {
    const rows = indicesWhere(this.batch.rows, lacks)
    if (rows.length === 0) return
    if (this.rule.dropMissing) {
      if (!keepsRow) this.drop(rows)
      this.gaps.set(column, rows)
    } else {
      const word = wordAt?.(rows[0])
      const problem = word
        ? `${quoted(word)} is taken for a missing value. ${missingRemedy()}`
        : `the value is missing. Fill it in, or leave such rows out with ${spell('dropMissing', true)}.`
      this.note(
        new RowFault(
          'MISSING_VALUE',
          rows[0],
          problem,
          word ? ['dropMissing', 'missing'] : ['dropMissing'],
        ),
        column,
      )
    }
  }
}
