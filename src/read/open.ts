// Finds a file's format from its first bytes. Each reader but the commonest loads when it is
// needed.

import { spell } from '../option-names.js'
import { listed } from '../text.js'
import { decode } from './delimited/field.js'
import { openDelimited } from './delimited/table.js'
import { plainText, utf16Of } from './encoding.js'
import { fileError } from './faults.js'
import { foreignProblem } from './foreign.js'
import { peek, type Source } from './source.js'
import { hexText } from './spelling.js'
import { skipLines } from './stream.js'
import type { FormatOptions, ReadContext, Table } from './table.js'
import { seekable } from './whole.js'

const SIGNATURE_BYTES = 512
const MAX_WRAPPINGS = 3

const JSON_START = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"\]\d-]|true|false|null|NaN|Infinity|$))/
/** A row of delimited text may start with a vector: `[0.1,0.9];1`, or NumPy's `[0.1 0.9]`. */
const VECTOR_START = /^\s*\[(?:[^[\]{}"\r\n]*\][ \t]*\S|\s*[\d.e+-]+ +[\d-])/

/** JSON has no comments. Passed on as delimited text, it would be refused for the wrong reason. */
const JSON_BELOW_COMMENTS = /^(?:[ \t]*(?:#|\/\/|```).*\r?\n)+(?=\s*(?:\[\s*)?\{\s*")/

const LAYOUT_OPTIONS = ['skip', 'delimiter', 'header', 'sheet'] as const

/** Records on the table the layout options that were given and that the format does not use. */
async function using(
  uses: readonly (keyof FormatOptions)[],
  { options }: ReadContext,
  opening: Promise<Table>,
): Promise<Table> {
  const unusedOptions = LAYOUT_OPTIONS.filter(
    (name) => options[name] !== undefined && !uses.includes(name),
  )
  return { ...(await opening), unusedOptions }
}

async function openText(bytes: Source, head: Uint8Array, context: ReadContext): Promise<Table> {
  const text = await skipLines(await plainText(bytes, head), context.options.skip ?? 0)
  const [start, source] = await peek(text, SIGNATURE_BYTES)
  const opening = decode(start)
  const comments = JSON_BELOW_COMMENTS.exec(opening)?.[0]
  if (comments && context.options.delimiter === undefined) {
    const lines = (context.options.skip ?? 0) + comments.split('\n').length - 1
    const problem = `JSON follows this line, which is not JSON. Remove it, or give ${spell('skip', lines)}.`
    throw fileError('MALFORMED_FILE', source.name, problem, { line: lines, options: ['skip'] })
  }
  const isJson = JSON_START.test(opening) && !VECTOR_START.test(opening)
  if (!isJson || context.options.delimiter !== undefined)
    return using(['skip', 'delimiter', 'header'], context, openDelimited(source, context))
  return using(['skip'], context, (await import('./json/table.js')).openJson(source, context))
}

async function openZip(source: Source, context: ReadContext, wrappings: number): Promise<Table> {
  const archive = await seekable(source, context, 'a zip archive')
  const members = await (await import('./zip.js')).membersOf(archive)
  const names = members.map(({ name }) => name)
  if (names.includes('xl/workbook.xml')) {
    const { openWorkbook } = await import('./xlsx/table.js')
    return using(['skip', 'header', 'sheet'], context, openWorkbook(members, context, source.name))
  }
  if (names.length > 0 && names.every((name) => name.endsWith('.npy'))) {
    return using([], context, (await import('./numpy.js')).openNpz(members, context, source.name))
  }
  const data = members.filter(({ name }) => !/(?:^|\/)(?:readme|licen[cs]e)(?:\.\w+)?$/i.test(name))
  if (data.length === 1) return openWrapped(await data[0].open(), context, wrappings + 1)
  const isSpreadsheet = names.includes('content.xml') || names.includes('xl/workbook.bin')
  const problem = isSpreadsheet
    ? 'this is an OpenDocument or .xlsb file, which rocsweep does not read. Save it as .xlsx or CSV.'
    : names.length === 0
      ? 'the zip archive holds no files.'
      : `the zip archive must hold one data file, but holds ${listed(names)}. Unpack it, and name the files to read.`
  throw fileError('MALFORMED_FILE', source.name, problem)
}

async function openWrapped(bytes: Source, context: ReadContext, wrappings: number): Promise<Table> {
  if (wrappings > MAX_WRAPPINGS) {
    const problem = `this is compressed more than ${MAX_WRAPPINGS} times over. Unpack it first.`
    throw fileError('LIMIT_EXCEEDED', bytes.name, problem)
  }
  const [head, source] = await peek(bytes, SIGNATURE_BYTES)
  const signature = hexText(head.subarray(0, 8))
  if (signature.startsWith('1f8b')) {
    return openWrapped((await import('./gzip.js')).inflate(source, 'gzip'), context, wrappings + 1)
  }
  if (/^504b(?:0304|0506|0708)/.test(signature)) return openZip(source, context, wrappings)
  // PAR1, which a column's name could start with too, and PARE, which is encrypted.
  if (/^504152(?:31|45)(?:0[0-8]|1|$)/.test(signature)) {
    return using([], context, (await import('./parquet/table.js')).openParquet(source, context))
  }
  // ARROW1, a stream's continuation mark, and Feather's first version.
  if (/^(?:4152524f573100|ffffffff|4645413100)/.test(signature)) {
    return using([], context, (await import('./arrow.js')).openArrow(source, context))
  }
  if (signature.startsWith('934e554d5059'))
    return using([], context, (await import('./numpy.js')).openNpy(source, context))
  const problem = utf16Of(head) ? undefined : foreignProblem(head)
  if (problem) throw fileError('MALFORMED_FILE', source.name, problem)
  return openText(source, head, context)
}

export function openTable(source: Source, context: ReadContext): Promise<Table> {
  return openWrapped(source, context, 0)
}
