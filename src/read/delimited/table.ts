import { CR, LF, type Syntax } from '../../backend/scanner.js'
import { spell } from '../../option-names.js'
import { notationsOf, pointOf } from '../cells.js'
import { failedBatch, fileError } from '../faults.js'
import { findLayout, type Sampled } from '../header.js'
import { type Source, unread } from '../source.js'
import { type Head, takeHead } from '../stream.js'
import { type ColumnRef, type Piece, type ReadContext, RowFault, type Table } from '../table.js'
import {
  type DelimitedJob,
  LIBSVM_LINE,
  LIBSVM_REMEDY,
  loadDelimited,
  type Shape,
  UNCLOSED_QUOTE,
} from './batch.js'
import { CHUNK_BYTES, chunksOf, MAX_RECORD_BYTES } from './chunks.js'
import { decode } from './field.js'
import { sniff } from './sniff.js'
import { stretchesOf, suitsStretches } from './stretches.js'

const TOO_LONG = `this record is longer than ${MAX_RECORD_BYTES >> 20} MB. Look for a quote that is not closed.`
const ENOUGH_LINES = 8
const ESTIMATE_BYTES = 1 << 13

const isBreak = (byte: number) => byte === LF || byte === CR

/** The position after `count` lines, or after as many as there are. */
function afterLines(text: Uint8Array, count: number): number {
  let position = 0
  for (let left = count; left > 0 && position < text.length; position++) {
    left -= +(text[position] === LF || (text[position] === CR && text[position + 1] !== LF))
  }
  return position
}

function hasEnoughLines(text: Uint8Array): boolean {
  let lines = 0
  for (let position = 0; position < text.length && lines < ENOUGH_LINES; position++) {
    const startsLine = position === 0 || isBreak(text[position - 1])
    lines += +(startsLine && !isBreak(text[position]) && text[position] !== 0x23)
  }
  return lines === ENOUGH_LINES
}

function wholeLines({ bytes, isWhole }: Head): Uint8Array {
  if (!isWhole) return bytes.subarray(0, bytes.subarray(0, -1).findLastIndex(isBreak) + 1)
  const text = new Uint8Array(bytes.length + 1).fill(LF, bytes.length)
  text.set(bytes)
  return text
}

/**
 * The chosen columns decide, so that a list or a version in another cannot mislead. A later number
 * with the other mark is an error, never a different value.
 */
function findNotation(
  rows: Sampled[],
  needed: readonly ColumnRef[],
  { delimiter }: Syntax,
  decimal?: '.' | ',',
) {
  const chosen = needed.map(({ index }) => rows.map(({ cells }) => cells[index] ?? ''))
  const notations = notationsOf(chosen, decimal)
  const others = delimiter === 0x2c ? [] : rows.flatMap(({ cells }) => cells)
  return {
    point: notations[0]?.point ?? pointOf(others) ?? '.',
    notations: Object.fromEntries(needed.map(({ index }, at) => [index, notations[at]])),
  }
}

/** Refuses a lone column whose spaces may well divide fields. */
function checkSpaces(records: Sampled[], file: string): void {
  const refuse = (problem: string, ...options: string[]) =>
    fileError('MALFORMED_FILE', file, problem, { line: records[0].place, options })
  const lines = records.filter(({ comment }) => !comment).map(({ cells }) => cells[0])
  if (lines.length > 0 && lines.every((line) => LIBSVM_LINE.test(line))) throw refuse(LIBSVM_REMEDY)
  const rows = lines.slice(1)
  if (!lines[0]?.includes(' ') || rows.length === 0) return
  if (!rows.every((line) => /^-?\d{1,3}(?: \d{3})+(?:[.,]\d+)?$/.test(line))) return
  const problem = `the spaces could divide columns or group thousands. For columns, give ${spell('delimiter', 'space')}; for thousands, give ${spell('delimiter', 'tab')}.`
  throw refuse(problem, 'delimiter')
}

async function* piecesOf(body: Source, shape: Shape, context: ReadContext): AsyncGenerator<Piece> {
  for await (const { text, release } of chunksOf(body, shape.syntax, context)) {
    if (!text) return yield { load: () => failedBatch(new RowFault('LIMIT_EXCEEDED', 0, TOO_LONG)) }
    const job: DelimitedJob = { format: 'delimited', text, ...shape }
    yield { job, load: () => loadDelimited(job, context.scanner()), release }
  }
}

/** The lines that `options.skip` passes over are gone from `source` already. */
export async function openDelimited(source: Source, context: ReadContext): Promise<Table> {
  const { options, named } = context
  const head = await takeHead(source, MAX_RECORD_BYTES, hasEnoughLines)
  const lines = wholeLines(head)

  // Excel's way to name the delimiter.
  const declared = /^"?sep=([\t ,;|:^~])"?[,;\t]*[\r\n]/i.exec(decode(lines.subarray(0, 32)))?.[1]
  const textStart = afterLines(lines, declared ? 1 : 0)
  const text = lines.subarray(textStart)
  const firstLine = 1 + (options.skip ?? 0) + (declared ? 1 : 0)
  const delimiter = options.delimiter ?? declared
  const { syntax, records, unclosed } = sniff(
    text,
    firstLine,
    { ...options, delimiter },
    context.scanner(),
  )
  const isLone = delimiter === undefined && records.every(({ cells }) => cells.length === 1)
  if (isLone) checkSpaces(records, source.name)
  const { columns, before, trailing, headerDoubt } = findLayout(records, {
    options,
    named,
    file: source.name,
    unit: 'line',
  })
  if (columns.length === 0 && unclosed !== undefined) {
    throw fileError('MALFORMED_FILE', source.name, UNCLOSED_QUOTE, { line: unclosed })
  }
  if (columns.length === 0 && !head.isWhole) {
    const problem = `no table starts here: a record is longer than ${MAX_RECORD_BYTES >> 20} MB, or there are too many comments. Pass over them with ${spell('skip')}.`
    throw fileError('LIMIT_EXCEEDED', source.name, problem, { line: firstLine, options: ['skip'] })
  }

  const first = before > 0 ? records[before - 1].next : firstLine
  const body = unread(source, head.bytes.subarray(textStart + afterLines(text, first - firstLine)))
  const sample = text.subarray(0, ESTIMATE_BYTES)
  const sampleLines = context.scanner().findFields(sample, syntax).lines
  const linesPerByte = Math.max(1, sampleLines) / Math.max(1, sample.length)
  const size = head.isWhole ? head.bytes.length : source.size
  return {
    columns,
    headerDoubt,
    lacksNulls: true,
    unit: 'line',
    first,
    rows: size === undefined ? undefined : Math.ceil(size * linesPerByte),
    pieces(needed) {
      const { point, notations } = findNotation(
        records.slice(before),
        needed,
        syntax,
        options.decimal,
      )
      const shape = {
        syntax: { ...syntax, point: point.charCodeAt(0) },
        columns: columns.length,
        trailing,
        notations,
      }
      const guessed = { ...shape, format: 'delimited', isGuess: true } as const
      const file = context.mayGuess && body.plain
      return file && size && size > CHUNK_BYTES && suitsStretches(text, syntax, context.scanner())
        ? stretchesOf<DelimitedJob>(file, size, guessed, loadDelimited, context.scanner)
        : piecesOf(body, shape, context)
    },
  }
}
