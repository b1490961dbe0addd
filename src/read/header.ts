// Finds, among the first records of a text file or a sheet, the header and the start of the rows.
// Only titles and comments before the header are ever passed over; all else is read, or is an
// error.

import { isMissingNumber } from '../input/decimal.js'
import { spell } from '../option-names.js'
import { counted } from '../text.js'
import { isValue } from './cells.js'
import { checkColumnCount, fileError } from './faults.js'
import { matcherOf } from './names.js'
import { type ReadContext, type Table, unnamedColumns } from './table.js'
import { firstRowAmong } from './titles.js'

/** A record that is not blank. */
export interface Sampled {
  cells: string[]
  /** Its line or row, from 1. */
  place: number
  startsQuoted?: boolean
  /** If it starts with #, the cells that follow that mark. */
  comment?: string[]
}

interface Layout {
  columns: string[]
  /** How many of the sampled records come before the rows. */
  before: number
  /** Whether each row ends with a delimiter that the header lacks. */
  trailing?: boolean
  headerDoubt?: Table['headerDoubt']
}

interface Setting extends Pick<ReadContext, 'named'> {
  options: ReadContext['options'] & { missing?: readonly (string | number)[] }
  file: string
  unit: 'line' | 'row'
}

const ID_NAME = /^(?:|i|n|no|nr|row|key|name|index|idx)$|id$/i
const WHOLE = /^-?\d+$/
const FRACTION = /^[+-]?\d*[.,]\d|^[+-]?\d+e-/i

/** The number of cells that most records have. Those with values count for more than titles. */
export function usualWidth(records: readonly Sampled[]): number {
  const votes = new Map<number, number>()
  for (const { cells, comment } of records) {
    const vote = comment ? 1e-6 : cells.some(isValue) ? 1 : 1e-3
    votes.set(cells.length, (votes.get(cells.length) ?? 0) + vote)
  }
  return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])[0]
}

class HeaderFinder {
  private readonly width: number
  /** The records that have the usual width, and that a # and a space do not mark as comments. */
  private readonly full: Sampled[]
  /** For each column, whether it holds values more often than words. */
  private readonly typed: boolean[]
  private readonly isWanted: (name: string) => boolean

  constructor(
    private readonly records: readonly Sampled[],
    private readonly setting: Setting,
  ) {
    this.isWanted = matcherOf(setting.named)
    this.width = usualWidth(records)
    checkColumnCount(this.width, setting.file)
    this.full = records.filter(
      ({ cells }) => cells.length === this.width && !/^#(?:\s|$)/.test(cells[0]),
    )
    const withValues = this.full.filter(({ cells }) => cells.some(isValue))
    this.typed = Array.from({ length: this.width }, (_, column) => {
      const present = withValues
        .map(({ cells }) => cells[column])
        .filter((cell) => !this.isMissing(cell))
      return present.length > 0 && 2 * present.filter(isValue).length >= present.length
    })
  }

  find(): Layout {
    const { header } = this.setting.options
    const firstRow = this.full.find((record) => this.isRow(record))
    const above = this.records.slice(0, firstRow && this.records.indexOf(firstRow))
    if (header === false) {
      return this.unnamed(this.records.find((record) => !record.comment || record === firstRow))
    }
    const found = this.headerAmong(above)
    if (found) return { ...this.named(found), headerDoubt: this.doubtOn(found) }
    const start = above.find(({ cells, comment }) => !comment && cells.some(isValue)) ?? firstRow
    if (start && (header || this.numbersColumns(start))) return this.named(start)
    return this.unnamed(start)
  }

  /**
   * The usual words count even where the user gave others: such a row is an error, not a header.
   */
  private isMissing(cell: string): boolean {
    return isMissingNumber(cell) || isMissingNumber(cell, this.setting.options.missing?.map(String))
  }

  private hasWordForValue({ cells }: Sampled): boolean {
    return cells.some(
      (cell, column) => this.typed[column] && !isValue(cell) && !this.isMissing(cell),
    )
  }

  /** Whether a cell turns up again in its column, as labels do and names do not. */
  private recurs(record: Sampled): boolean {
    const others = this.full.filter((other) => other !== record)
    const rows = this.typed.includes(true)
      ? others.filter(({ cells }) => cells.some(isValue))
      : others
    return record.cells.some(
      (cell, column) => cell !== '' && rows.some(({ cells }) => cells[column] === cell),
    )
  }

  private isRow(record: Sampled): boolean {
    if (this.hasWordForValue(record)) return false
    const fillsTyped = record.cells.some((cell, column) => this.typed[column] && cell !== '')
    return fillsTyped || (this.recurs(record) && !this.isNamed(record))
  }

  private isNamed({ cells, comment }: Sampled): boolean {
    return (comment ?? cells).some(this.isWanted)
  }

  /** Each test is weaker than the one before. Titles stand above a header, so the last fit wins. */
  private headerAmong(above: readonly Sampled[]): Sampled | undefined {
    const { width } = this
    const filled = ({ cells }: Sampled) => cells.filter(Boolean).length
    const isFull = ({ cells }: Sampled) => cells.length === width
    const isNearlyFull = ({ cells }: Sampled) =>
      cells.length === width - 1 || (cells.length === width + 1 && cells[width] === '')
    const plain = above.filter(({ comment }) => !comment)
    const words = plain.filter(({ cells }) => !cells.some(isValue))
    const names = words.filter((each) => (isFull(each) || isNearlyFull(each)) && !this.recurs(each))
    const comments = above.filter(({ comment }) => comment?.length === width)
    // Without rows to compare, a later record is as likely to be one of them.
    if (!this.typed.includes(true) && above.length === this.records.length) {
      return above.find((each) => this.isNamed(each)) ?? names.find(isFull) ?? comments.at(-1)
    }
    const mixed = plain
      .slice(-1)
      .find((each) => isFull(each) && each.cells.some(isValue) && this.hasWordForValue(each))

    const named =
      [...names, ...comments].find((each) => this.isNamed(each) && filled(each) > 1) ??
      plain.findLast((each) => this.isNamed(each))
    const likely =
      names.findLast((each) => filled(each) >= Math.max(2, width - 1)) ??
      names.findLast((each) => isFull(each) && filled(each) > 1) ??
      (mixed && this.namesClasses(mixed) ? mixed : undefined)
    const possible =
      names.findLast(isFull) ??
      comments.findLast(({ comment }) => !comment?.some(isValue)) ??
      names.at(-1) ??
      words.findLast((each) => filled(each) > 1)
    return named ?? likely ?? possible ?? (mixed && this.settle(mixed))
  }

  /** A row of units under the names looks just like the names under a row of titles. */
  private doubtOn(header: Sampled): string | undefined {
    const upper = this.records[this.records.indexOf(header) - 1]
    const isRival = upper && !upper.comment && upper.cells.length === header.cells.length
    if (!isRival || upper.cells.filter(Boolean).length < 2) return undefined
    const { unit } = this.setting
    return `These names are from ${unit} ${header.place}. If it holds units or notes, and ${unit} ${upper.place} the names, remove ${unit} ${header.place}.`
  }

  private below(record: Sampled, column: number): string[] {
    return this.full.filter(({ place }) => place > record.place).map(({ cells }) => cells[column])
  }

  /** As in `label,0,1`: every number in it is whole, and heads a column of fractions. */
  private namesClasses(record: Sampled): boolean {
    return record.cells.every(
      (cell, column) =>
        !isValue(cell) ||
        (!FRACTION.test(cell) && this.below(record, column).some((value) => FRACTION.test(value))),
    )
  }

  /** pandas calls columns without names 0, 1 and so on, which a first row can spell too. */
  private numbersColumns(record: Sampled): boolean {
    const hasIndex = record.cells[0] === ''
    const names = record.cells.slice(+hasIndex)
    const isCount = names.every((name, index) => name === String(index))
    if (!isCount || record.cells.length !== this.width) return false
    if (this.isNamed(record)) return true
    const columns = record.cells.map((_, column) => this.below(record, column))
    if (hasIndex) {
      const isIndex = new Set(['', ...columns[0]]).size > columns[0].length
      return isIndex || !!this.settle(record)
    }
    // pandas writes a whole number among fractions as 1.0, so never as this record does.
    if (columns.some((cells) => cells.some((cell) => /^-?\d+[.,]0$/.test(cell)))) return true
    const fractional = columns.filter((cells) => cells.some((cell) => FRACTION.test(cell)))
    if (fractional.some((cells) => cells.some((cell) => WHOLE.test(cell)))) return false
    // A lone column of labels often starts with 0, and its length is checked against the scores'.
    if (this.width === 1 && fractional.length === 0) return false
    return !!this.settle(record)
  }

  private settle(record: Sampled): Sampled {
    if (this.setting.options.header) return record
    throw this.failure(
      record,
      `this could be a header or the first row. Say which with ${spell('header', true)} or ${spell('header', false)}.`,
      ['header'],
    )
  }

  private unnamed(start: Sampled | undefined): Layout {
    return start
      ? { columns: unnamedColumns(this.width), before: this.records.indexOf(start) }
      : { columns: [], before: this.records.length }
  }

  private named(header: Sampled): Layout {
    const names = header.comment?.length === this.width ? header.comment : header.cells
    checkColumnCount(names.length, this.setting.file)
    const before = this.records.indexOf(header) + 1
    const rows = this.records.slice(before).filter(({ comment }) => !comment)
    this.checkTitles(header, names, rows)
    if (names.length === this.width + 1 && names[this.width] === '') {
      return { columns: names.slice(0, -1), before }
    }
    // Where even one row agrees with the header, it is the others that are wrong.
    const isShort =
      names.length === this.width - 1 &&
      !rows.some(({ cells }) => cells.length === names.length && cells.some(isValue))
    return isShort ? { ...this.completed(header), before } : { columns: names, before }
  }

  private checkTitles(header: Sampled, names: string[], rows: Sampled[]): void {
    const above = this.records.filter(({ place, comment }) => place < header.place && !comment)
    const cellsOf = ({ cells }: Sampled) => cells
    const row = firstRowAmong(above.map(cellsOf), names, rows.map(cellsOf))
    if (row === undefined) return
    const problem = `this looks like data, but lies above the header on ${this.setting.unit} ${header.place}. Keep one table in the file, or give ${spell('skip', header.place - 1)} to read only the lower one.`
    throw this.failure(above[row], problem, ['skip'])
  }

  /** R leaves its row names out of the header. Other programs end each row with a delimiter. */
  private completed(header: Sampled): Omit<Layout, 'before'> {
    const names = header.cells
    const rows = this.full.filter(({ place }) => place > header.place)
    const firsts = rows.map(({ cells }) => cells[0])
    const areDistinct = new Set(firsts).size === rows.length
    const areQuoted = areDistinct && rows.every(({ startsQuoted }) => startsQuoted)
    const couldBeNames =
      areDistinct &&
      rows.length > 2 &&
      !ID_NAME.test(names[0]) &&
      !firsts.some((cell) => FRACTION.test(cell))

    if (rows.every(({ cells }) => cells.at(-1) === '')) {
      const counts = firsts.every((cell, row) => cell === String(row + 1))
      const isLikeR =
        couldBeNames && (counts || (areQuoted && firsts.every((cell) => WHOLE.test(cell))))
      if (!isLikeR) return { columns: names, trailing: true }
    } else {
      // Without any fraction, the extra field may be the rest of a number with a decimal comma.
      const hasFractions = rows.some(({ cells }) => cells.some((cell) => FRACTION.test(cell)))
      if (
        (areQuoted && header.startsQuoted && (hasFractions || !ID_NAME.test(names[0]))) ||
        (couldBeNames && hasFractions)
      ) {
        return { columns: ['', ...names] }
      }
    }
    const problem = `the header has ${counted(names.length, 'name')}, but the rows have ${this.width} fields, and it is not clear which lacks a name. Complete the header, or give ${spell('skip', header.place)} ${spell('header', false)} and choose columns as @1, @2 and so on.`
    throw this.failure(header, problem, ['skip', 'header'])
  }

  private failure({ place }: Sampled, problem: string, options: string[]) {
    const { file, unit } = this.setting
    return fileError('MALFORMED_FILE', file, problem, { [unit]: place, options })
  }
}

const ORANGE_TYPE = /^(?:continuous|discrete)$/
const ORANGE_ROLES = /^(?:(?:class|meta|weight|ignore|\S+=\S+)(?: |$))*$/

/**
 * Orange writes each column's type under its name, and its role under that. The roles may be blank.
 */
function orangeLayout([names, types, roles]: readonly Sampled[]): Layout | undefined {
  if (types?.cells.length !== names?.cells.length || !types || names.cells.some(isValue))
    return undefined
  const hasRoles = roles?.cells.every((cell) => ORANGE_ROLES.test(cell))
  const isOrange =
    types.cells.some((cell) => ORANGE_TYPE.test(cell)) &&
    (hasRoles || roles?.place > types.place + 1)
  if (!isOrange && !(hasRoles && roles.cells.includes('class'))) return undefined
  return { columns: names.cells, before: hasRoles ? 3 : 2 }
}

export function findLayout(records: readonly Sampled[], setting: Setting): Layout {
  const orange = setting.options.header === false ? undefined : orangeLayout(records)
  if (orange) return orange
  return new HeaderFinder(records, setting).find()
}
