// Tells JSON Lines, which streams, from a JSON document, which is read whole.

import { spell } from '../../option-names.js'
import { notationsByIndex } from '../cells.js'
import { columnarBatch } from '../columnar.js'
import { MAX_RECORD_BYTES } from '../delimited/chunks.js'
import { decode } from '../delimited/field.js'
import { fileError, Refusal } from '../faults.js'
import { type Source, unread } from '../source.js'
import { takeHead } from '../stream.js'
import type { ReadContext, Table } from '../table.js'
import { cellsOfDocument } from './document.js'
import { openJsonLines, showsNamed, tryLine } from './lines.js'
import { type Json, parseJson } from './parse.js'

/** Roughly how many bytes of memory a byte of JSON takes once parsed. */
const EXPANSION = 12
/** Well within the longest string, and the default heap, of every engine. */
const MAX_DOCUMENT_BYTES = 128 << 20
const BATCH_ROWS = 1 << 16

/** The first line, if there is more after it. */
function leadingLine(text: string): string | undefined {
  const content = text.trim()
  const end = content.search(/[\r\n]/)
  return end < 0 ? undefined : content.slice(0, end)
}

/** A character that the head cuts in two would make it seem not to be UTF-8. */
const wholeCharacters = (bytes: Uint8Array) =>
  decode(bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1))

function parseDocument(text: string, file: string, firstLine: number): Json {
  try {
    return parseJson(text)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const lines = text.slice(0, error.details.position).split(/\r\n?|\n/)
    const line = firstLine + lines.length - 1
    const place = `line ${line}, character ${lines[lines.length - 1].length + 1}`
    throw fileError(error.code, file, error.message, { place, line })
  }
}

export async function openJson(source: Source, context: ReadContext): Promise<Table> {
  const head = await takeHead(source, MAX_RECORD_BYTES, (bytes) => {
    const text = wholeCharacters(bytes)
    const line = leadingLine(text)
    return line !== undefined && (tryLine(line) === undefined || showsNamed(text, context.named))
  })
  const text = head.isWhole ? decode(head.bytes) : wholeCharacters(head.bytes)
  const line = leadingLine(text)
  if (line !== undefined && tryLine(line) !== undefined)
    return openJsonLines(source, head, text, context)

  const limit = Math.floor(Math.min(MAX_DOCUMENT_BYTES, context.memory / EXPANSION))
  const isTooLarge = (source.size ?? 0) > limit
  const whole =
    isTooLarge || head.isWhole ? head : await takeHead(unread(source, head.bytes), limit + 1)
  if (isTooLarge || whole.bytes.length > limit || !whole.isWhole) {
    const remedy = limit < MAX_DOCUMENT_BYTES ? `, or raise ${spell('memory')}` : ''
    const problem = `a JSON document is read whole, and this one is over the limit of ${(limit / 2 ** 20).toFixed(1)} MB. Write JSON Lines or Parquet, which have no limit${remedy}.`
    throw fileError('LIMIT_EXCEEDED', source.name, problem, { options: remedy ? ['memory'] : [] })
  }
  const value = parseDocument(decode(whole.bytes), source.name, 1 + (context.options.skip ?? 0))
  const { rows, cell, ...names } = cellsOfDocument(value, source.name, context.named)
  return {
    ...names,
    unit: 'row',
    first: 1,
    rows,
    async *pieces(needed) {
      const notations = notationsByIndex(needed, rows, cell, context.options.decimal)
      for (let start = 0; start < rows; start += BATCH_ROWS) {
        const length = Math.min(BATCH_ROWS, rows - start)
        const valuesOf = (column: number) =>
          Array.from({ length }, (_, row) => cell(start + row, column))
        yield { load: () => columnarBatch(length, valuesOf, notations) }
      }
    },
  }
}
