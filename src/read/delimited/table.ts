import { LF, type Syntax } from '../../backend/scanner.js'
import { peek, type Source, unread } from '../source.js'
import { type Batch, type Piece, type ReadContext, RowFault, type Table } from '../table.js'
import { type DelimitedJob, linesIn, loadDelimited } from './batch.js'
import { chunksOf, MAX_RECORD_BYTES } from './chunks.js'
import { fieldText } from './field.js'

const SYNTAX: Syntax = { delimiter: 0x2c, point: 0x2e, backslashEscapes: false }
const HEAD_BYTES = 1 << 20

function tooLong(): Batch {
  const problem = `this record is longer than ${MAX_RECORD_BYTES >> 20} MB. Look for a quote that is not closed.`
  return {
    rows: 0,
    span: 0,
    offsetOf: () => 0,
    numbers: () => new Float64Array(0),
    texts: () => ({ codes: [], values: [] }),
    fault: new RowFault('LIMIT_EXCEEDED', 0, problem),
  }
}

async function* piecesOf(
  body: Source,
  syntax: Syntax,
  columns: number,
  context: ReadContext,
): AsyncGenerator<Piece> {
  for await (const { text, release } of chunksOf(body, syntax, context)) {
    if (!text) return yield { load: tooLong }
    const job: DelimitedJob = { format: 'delimited', text, syntax, columns }
    yield { job, load: () => loadDelimited(job, context.scanner()), release }
  }
}

export async function openDelimited(source: Source, context: ReadContext): Promise<Table> {
  const [head] = await peek(source, HEAD_BYTES)
  const text = new Uint8Array(head.length + 1).fill(LF, head.length)
  text.set(head)
  const { ends } = context.scanner().findFields(text, SYNTAX)
  const count = ends.findIndex((end) => text[end] !== SYNTAX.delimiter) + 1
  const names = Array.from(ends.subarray(0, count), (end, field) =>
    fieldText(text.subarray(field > 0 ? ends[field - 1] + 1 : 0, end), SYNTAX),
  )
  const bodyStart = ends[count - 1] + 1
  return {
    columns: names.some(Boolean) ? names : [],
    unit: 'line',
    first: 1 + linesIn(text, bodyStart),
    pieces: () => piecesOf(unread(source, head.subarray(bodyStart)), SYNTAX, count, context),
  }
}
