// JSON Lines: an object, or an array, on each line.

import type { Scanner } from '../../backend/scanner.js'
import { counted } from '../../text.js'
import { type Notation, notationsByIndex } from '../cells.js'
import { columnarBatch } from '../columnar.js'
import { CHUNK_BYTES, chunksOf, MAX_RECORD_BYTES } from '../delimited/chunks.js'
import { decode } from '../delimited/field.js'
import { stretchesOf } from '../delimited/stretches.js'
import { checkColumnCount, failedBatch, Refusal } from '../faults.js'
import { MAX_NESTING } from '../limits.js'
import { matcherOf, writtenNames } from '../names.js'
import { type Source, unread } from '../source.js'
import type { Head } from '../stream.js'
import { type Batch, type ReadContext, RowFault, type Table, unnamedColumns } from '../table.js'
import { cellAt, type Field, Paths } from './fields.js'
import { cellOf, type Json, parseJson, parseQuickly } from './parse.js'
import { scannedBatch } from './scanned.js'

export interface JsonLinesJob {
  format: 'json-lines'
  /** Whole lines. */
  text: Uint8Array
  fields: Field[]
  notations?: Notation[]
  /** The length of each line's array, where lines are not objects. */
  width?: number
}

const SAMPLE_CHARACTERS = 1 << 16
const LINE_BREAK = /\r\n?|\n/

function hasManyBrackets(line: string): boolean {
  let count = 0
  for (const bracket of '[{') {
    for (let at = line.indexOf(bracket); at >= 0; at = line.indexOf(bracket, at + 1)) count++
  }
  return count > MAX_NESTING
}

function recordOf(line: string, width: number | undefined): Record<string, unknown> {
  const mayBeTooDeep = line.length > 2 * MAX_NESTING && hasManyBrackets(line)
  const value = cellOf(mayBeTooDeep ? parseJson(line) : parseQuickly(line))
  const length = Array.isArray(value) ? value.length : undefined
  if (typeof value === 'object' && value !== null && length === width)
    return value as Record<string, unknown>
  const wanted = width === undefined ? 'an object' : `an array of ${counted(width, 'value')}`
  const problem = `expected ${wanted}, as on the first line. Correct this line, or remove it.`
  throw new Refusal('MALFORMED_FILE', problem)
}

export function loadJsonLines(job: JsonLinesJob, scanner: Scanner): Batch {
  const { text, fields, notations, width } = job
  return (width === undefined && scannedBatch(text, fields, notations, scanner)) || parsedBatch(job)
}

/** Takes any line, and says what is wrong with one that is not valid. */
function parsedBatch({ text, fields, notations, width }: JsonLinesJob): Batch {
  const characters = decode(text)
  const lines = characters.split(characters.includes('\r') ? LINE_BREAK : '\n')
  const values: unknown[][] = []
  for (const { index } of fields) values[index] = []
  const offsets: number[] = []
  let fault: RowFault | undefined
  for (let offset = 0; offset < lines.length && !fault; offset++) {
    if (lines[offset].trim() === '') continue
    try {
      const record = recordOf(lines[offset], width)
      for (const { index, path } of fields) values[index].push(cellAt(record, path))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      fault = new RowFault(error.code, offsets.length, error.message)
    }
    offsets.push(offset)
  }
  return {
    ...columnarBatch(offsets.length - (fault ? 1 : 0), (index) => values[index], notations),
    span: lines.length - 1,
    offsetOf: (row) => offsets[row],
    fault,
  }
}

/** Undefined for a line that is not JSON. The fault is reported when its row is read. */
export function tryLine(line: string): Json | undefined {
  try {
    return parseJson(line)
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}

/** The first line whole, and the others that start in the sample. */
function firstRecords(text: string): (Json | undefined)[] {
  const [first] = text.trimStart().split(LINE_BREAK, 1)
  const others = text.slice(0, SAMPLE_CHARACTERS).trimStart().split(LINE_BREAK).slice(1)
  return [first, ...others.filter(Boolean)].map(tryLine)
}

/** Spark leaves out keys whose value is null, so a column may first show far from the top. */
function pathsOf(text: string, records: (Json | undefined)[], named: readonly string[]): Paths {
  const paths = new Paths(named)
  for (const record of records) paths.add(record)
  const late = writtenNames(named).filter((name) => !paths.has(name))
  const lines = late.length > 0 ? text.split(LINE_BREAK) : []
  for (const name of late) {
    const keys = JSON.stringify(name)
      .slice(1, -1)
      .split(/\.|\[\d+\]\.?/)
    const spellings = keys.length > 1 ? keys : [JSON.stringify(name)]
    for (let at = 0; at < lines.length && !paths.has(name); at++) {
      if (spellings.every((key) => lines[at].includes(key))) paths.add(tryLine(lines[at]))
    }
  }
  return paths
}

/** Whether the lines of `text` have every column or field that the user named. */
export function showsNamed(text: string, named: readonly string[]): boolean {
  const written = named.filter((name) => writtenNames([name]).length > 0)
  if (written.length === 0) return true
  const names = [...pathsOf(text, firstRecords(text), named).keys()]
  return written.every((name) => names.some(matcherOf([name])))
}

/** `text` is the decoded head, which has been taken from `source`. */
export function openJsonLines(
  source: Source,
  head: Head,
  text: string,
  context: ReadContext,
): Table {
  const records = firstRecords(text)
  const width = Array.isArray(records[0]) ? records[0].length : undefined
  const paths = pathsOf(text, records, context.named)
  const columns = width === undefined ? paths.names('columns') : unnamedColumns(width)
  const nested = width === undefined ? paths.names('fields') : []
  const names = [...columns, ...nested]
  const pathAt = (index: number) => (width === undefined && paths.get(names[index])) || [index]
  checkColumnCount(columns.length, source.name)
  const size = head.isWhole ? head.bytes.length : source.size
  return {
    columns,
    fields: nested,
    omitsNulls: width === undefined,
    unit: 'line',
    first: 1 + (context.options.skip ?? 0),
    rows:
      size === undefined
        ? undefined
        : Math.ceil((size * records.length) / Math.min(text.length, SAMPLE_CHARACTERS)),
    async *pieces(needed) {
      const fields = [...new Set(needed.map(({ index }) => index))].map((index) => ({
        index,
        path: pathAt(index),
      }))
      const cell = (row: number, index: number) => cellAt(records[row], pathAt(index))
      const notations = notationsByIndex(needed, records.length, cell, context.options.decimal)
      const body = unread(source, head.bytes)
      const shape = { format: 'json-lines', fields, notations, width } as const
      const file = context.mayGuess && body.plain
      if (file && size && size > CHUNK_BYTES)
        return yield* stretchesOf<JsonLinesJob>(file, size, shape, loadJsonLines, context.scanner)
      for await (const { text, release } of chunksOf(body, undefined, context)) {
        if (!text) {
          const problem = `this line is longer than ${MAX_RECORD_BYTES >> 20} MB. Keep only the labels and scores.`
          return yield { load: () => failedBatch(new RowFault('LIMIT_EXCEEDED', 0, problem)) }
        }
        const job: JsonLinesJob = { ...shape, text }
        yield { job, load: () => loadJsonLines(job, context.scanner()), release }
      }
    },
  }
}
