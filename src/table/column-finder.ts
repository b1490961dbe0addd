// Finds a column by what the user calls it, or by its usual name.

import { RocsweepError } from '../errors.js'
import { spell } from '../option-names.js'
import { matcherOf } from '../read/names.js'
import type { ColumnRef } from '../read/table.js'
import { counted, listed, loosely, printable, quoted } from '../text.js'
import type { CarriedPlaces } from './column-map.js'
import { JOINED } from './column-map.js'
import type { Dataset } from './dataset.js'

export interface Column extends ColumnRef {
  /** What reports and messages call it. */
  name: string
  /** Set for a key of several columns. */
  parts?: Column[]
  /**
   * Set for a column of the labels' file: its index there, and its places among carried columns.
   */
  inLabels?: { index: number; places: CarriedPlaces }
}

/** In tiers: a later one counts only where no name of an earlier one fits. */
const USUAL_NAMES = {
  label: [
    ['label', 'labels', 'ytrue', 'target', 'truth', 'actual'],
    ['y', 'class', 'outcome'],
  ],
  score: [
    ['score', 'scores', 'yscore', 'probability', 'prob', 'proba', 'yprob', 'yproba', 'ypredproba'],
    ['prediction', 'pred', 'ypred'],
  ],
}

function indicesOf(columns: readonly string[], fits: (name: string) => boolean): number[] {
  return columns.flatMap((name, index) => (fits(name) ? [index] : []))
}

export function usualColumns(columns: readonly string[], role: keyof typeof USUAL_NAMES): number[] {
  const tiers = USUAL_NAMES[role].map((names) =>
    indicesOf(columns, (name) => names.includes(loosely(name).replace(/[ _.-]/g, ''))),
  )
  return tiers.find((indices) => indices.length > 0) ?? []
}

/** What is known of a table's columns before any row is read. */
export type Header = Pick<
  Dataset,
  'name' | 'columns' | 'ownColumns' | 'fields' | 'compound' | 'varying' | 'headerDoubt'
>

export class ColumnFinder {
  private readonly columns: readonly string[]
  private readonly repeated: Set<string>

  constructor(
    private readonly table: Header,
    private readonly spelling: Omit<ColumnRef, 'index' | 'element'> = {},
    /** The finder of the labels' file, for the columns that this table lacks. */
    private readonly ofLabels?: ColumnFinder,
  ) {
    this.columns = table.columns
    const seen = new Set<string>()
    this.repeated = new Set(this.columns.filter((name) => seen.size === seen.add(name).size))
  }

  has(wanted: string): boolean {
    const isNamed = matcherOf([wanted])
    return (
      wanted.trim() !== '' &&
      ([...this.columns, ...this.table.fields].some(isNamed) || !!this.ofLabels?.has(wanted))
    )
  }

  /** The columns that have a usual name for this role. */
  usualNames(role: keyof typeof USUAL_NAMES): string[] {
    return usualColumns(this.columns, role).map((index) => this.columns[index])
  }

  find(wanted: string, option: string): Column {
    const whole = this.indexOf(wanted, option)
    if (whole !== undefined) return this.columnAt(whole)
    if (this.ofLabels?.has(wanted)) {
      const column = this.ofLabels.find(wanted, option)
      return { ...column, index: JOINED, inLabels: { index: column.index, places: {} } }
    }
    const [, vector, element] = /^(.+)\[(\d+)\]$/s.exec(wanted) ?? []
    const index = vector === undefined ? undefined : this.indexOf(vector, option)
    if (index === undefined) {
      const count = /^@\d/.test(wanted)
        ? `, as @N counts ${counted(this.columns.length, 'column')} from 1`
        : ''
      throw this.failure(
        `there is no column ${quoted(wanted)} for ${spell(option)}${count}.`,
        option,
        wanted,
      )
    }
    return {
      ...this.columnAt(index),
      element: Number(element),
      name: `${this.columnAt(index).name}[${element}]`,
    }
  }

  /** A number in place of a name is a constant, so it gives no column. */
  findIfNamed(wanted: string | number | undefined, option: string): Column | undefined {
    return typeof wanted === 'string' ? this.find(wanted, option) : undefined
  }

  /** The column that the user named, or else the only one with a usual name. */
  findOrUsual(wanted: string | undefined, role: keyof typeof USUAL_NAMES): Column {
    if (wanted !== undefined) return this.find(wanted, role)
    const { ownColumns, varying } = this.table
    // A column from a folder's name is a last resort, unless it is a label that varies by part.
    const likely = this.columns.map((name, index) =>
      index < ownColumns.length || (role === 'label' && varying.has(name)) ? name : '',
    )
    let fitting = usualColumns(likely, role)
    if (fitting.length === 0) fitting = usualColumns(this.columns, role)
    if (fitting.length === 1) return this.columnAt(fitting[0])
    const cause = fitting.length === 0 ? 'no column has' : 'several columns have'
    throw this.failure(
      `${cause} a usual name for the ${role}. Choose one with ${spell(role)}.`,
      role,
    )
  }

  /** Like `findOrUsual`, but a file's only column, besides `ids` and a nameless index, is taken. */
  findOrOnly(
    wanted: string | undefined,
    role: keyof typeof USUAL_NAMES,
    ids: string[] = [],
  ): Column {
    const named = indicesOf(this.table.ownColumns, (name) => name !== '' && !matcherOf(ids)(name))
    return wanted === undefined && named.length === 1
      ? this.columnAt(named[0])
      : this.findOrUsual(wanted, role)
  }

  columnAt(index: number): Column {
    const name = this.columns[index] ?? this.table.fields[index - this.columns.length]
    const isClear = name !== '' && !this.repeated.has(name)
    const { missing, decimal, dateOrder, timeZone } = this.spelling
    return { index, missing, decimal, dateOrder, timeZone, name: isClear ? name : `@${index + 1}` }
  }

  private indexOf(wanted: string, option: string): number | undefined {
    if (wanted.trim() === '') return undefined
    let fitting = indicesOf(this.columns, (name) => name === wanted)
    const isAlike = (name: string) => loosely(name) === loosely(wanted)
    if (fitting.length === 0) fitting = indicesOf(this.columns, isAlike)
    if (fitting.length === 0) {
      const { fields } = this.table
      const field = fields.includes(wanted) ? fields.indexOf(wanted) : fields.findIndex(isAlike)
      if (field >= 0) return this.columns.length + field
    }
    if (fitting.length > 1) {
      const choices = fitting.map((index) => `@${index + 1}`).join(' or ')
      throw this.failure(
        `${fitting.length} columns are called ${quoted(wanted)}. Give ${spell(option)} ${choices}.`,
        option,
        wanted,
      )
    }
    const position = /^@\d+$/.test(wanted) ? Number(wanted.slice(1)) : 0
    return (
      fitting[0] ?? (position >= 1 && position <= this.columns.length ? position - 1 : undefined)
    )
  }

  private failure(problem: string, option: string, column?: string): RocsweepError {
    const { name, headerDoubt } = this.table
    const message = `${printable(name)}: ${problem} The columns are ${listed([...this.columns, ...this.table.fields])}.`
    return new RocsweepError(
      'UNKNOWN_COLUMN',
      headerDoubt ? `${message} ${headerDoubt}` : message,
      { file: name, column, options: [option] },
    )
  }
}
