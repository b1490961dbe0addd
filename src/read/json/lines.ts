// JSON Lines: an object, or an array, on each line.

import { counted } from '../../text.js'
import { columnarBatch } from '../columnar.js'
import { chunksOf, MAX_RECORD_BYTES } from '../delimited/chunks.js'
import { decode } from '../delimited/field.js'
import { checkColumnCount, failedBatch } from '../faults.js'
import { MAX_NESTING } from '../limits.js'
import { writtenNames } from '../names.js'
import { type Source, unread } from '../source.js'
import type { Head } from '../stream.js'
import { type Batch, type ReadContext, RowFault, type Table, unnamedColumns } from '../table.js'
import { cellOf, type Json, JsonFault, parseJson } from './parse.js'

export interface JsonLinesJob {
  format: 'json-lines'
  /** Whole lines. */
  text: Uint8Array
  /** The needed columns, each with its key. */
  fields: { index: number; key: string }[]
  /** The length of each line's array, where lines are not objects. */
  width?: number
}

const SAMPLE_CHARACTERS = 1 << 16
const LINE_BREAK = /\r\n?|\n/
/** A whole number that may be past 2^53, which JSON.parse would round. */
const LONG_WHOLE = /[:,[\s]-?\d{16}/

function hasManyBrackets(line: string): boolean {
  let count = 0
  for (const bracket of '[{') {
    for (let at = line.indexOf(bracket); at >= 0; at = line.indexOf(bracket, at + 1)) count++
  }
  return count > MAX_NESTING
}

/** JSON.parse is several times faster, and serves wherever it would give the same. */
function parseLine(line: string): unknown {
  const isPlain =
    !LONG_WHOLE.test(line) &&
    !line.includes('NaN') &&
    !(line.length > 2 * MAX_NESTING && hasManyBrackets(line))
  try {
    if (isPlain) return JSON.parse(line)
  } catch {
    // The other parser takes Infinity, or says what is wrong.
  }
  return cellOf(parseJson(line))
}

function recordOf(line: string, width: number | undefined): Record<string, unknown> {
  const value = parseLine(line)
  const length = Array.isArray(value) ? value.length : undefined
  if (typeof value === 'object' && value !== null && length === width)
    return value as Record<string, unknown>
  const wanted = width === undefined ? 'an object' : `an array of ${counted(width, 'value')}`
  throw new JsonFault(
    'MALFORMED_FILE',
    0,
    `expected ${wanted}, as on the first line. Correct this line, or remove it.`,
  )
}

export function loadJsonLines({ text, fields, width }: JsonLinesJob): Batch {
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
      for (const { index, key } of fields) {
        values[index].push(Object.hasOwn(record, key) ? cellOf(record[key]) : null)
      }
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error
      fault = new RowFault(error.code, offsets.length, error.message)
    }
    offsets.push(offset)
  }
  return {
    ...columnarBatch(offsets.length - (fault ? 1 : 0), (index) => values[index]),
    span: lines.length - 1,
    offsetOf: (row) => offsets[row],
    fault,
  }
}

/** Undefined for a line that is not JSON, which is reported once its turn comes. */
export function tryLine(line: string): Json | undefined {
  try {
    return parseJson(line)
  } catch (error) {
    if (error instanceof JsonFault) return undefined
    throw error
  }
}

/** Spark leaves out keys whose value is null, so a column may first show far from the top. */
function keysOf(text: string, lines: string[], named: readonly string[]): string[] {
  const keys = new Set<string>()
  const add = (line: string) => {
    const record = tryLine(line)
    if (record instanceof Map) for (const key of record.keys()) keys.add(key)
  }
  for (const line of lines) add(line)
  for (const key of keySpellings(named)) {
    const at = text.indexOf(key)
    if (at < 0) continue
    const start = Math.max(text.lastIndexOf('\n', at), text.lastIndexOf('\r', at)) + 1
    add(text.slice(start).split(LINE_BREAK, 1)[0])
  }
  return [...keys]
}

/** The names that the user gave, as they would stand in the text. */
export function keySpellings(named: readonly string[]): string[] {
  return writtenNames(named).map((name) => JSON.stringify(name))
}

/** `text` is the decoded head, which has been taken from `source`. */
export function openJsonLines(
  source: Source,
  head: Head,
  text: string,
  context: ReadContext,
): Table {
  const [firstLine] = text.trimStart().split(LINE_BREAK, 1)
  const sample = text.slice(0, SAMPLE_CHARACTERS)
  const lines = sample.split(LINE_BREAK).filter(Boolean)
  const firstValue = tryLine(firstLine)
  const width = Array.isArray(firstValue) ? firstValue.length : undefined
  const columns =
    width === undefined ? keysOf(text, [firstLine, ...lines], context.named) : unnamedColumns(width)
  checkColumnCount(columns.length, source.name)
  const size = head.isWhole ? head.bytes.length : source.size
  return {
    columns,
    unit: 'line',
    first: 1 + (context.options.skip ?? 0),
    rows: size === undefined ? undefined : Math.ceil((size * lines.length) / sample.length),
    async *pieces(needed) {
      const fields = [...new Set(needed.map(({ index }) => index))].map((index) => ({
        index,
        key: width === undefined ? columns[index] : String(index),
      }))
      for await (const chunk of chunksOf(unread(source, head.bytes), undefined, context)) {
        if (!chunk.text) {
          const problem = `this line is longer than ${MAX_RECORD_BYTES >> 20} MB. Keep only the labels and scores.`
          return yield { load: () => failedBatch(new RowFault('LIMIT_EXCEEDED', 0, problem)) }
        }
        const job: JsonLinesJob = { format: 'json-lines', text: chunk.text, fields, width }
        yield { job, load: () => loadJsonLines(job), release: chunk.release }
      }
    },
  }
}
