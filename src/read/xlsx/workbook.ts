// What a workbook's sheets share: their names, the strings and the styles. See ECMA-376, part 1,
// 18.

import { spell } from '../../option-names.js'
import { fileError } from '../faults.js'
import type { Member } from '../zip.js'
import { type Handlers, scan, unescaped, unreadable } from './xml.js'

/** Roughly how many bytes of memory a byte of the shared strings' XML takes. */
const EXPANSION = 3
const MAX_PART_BYTES = 400 << 20
/** The numbers of the built-in formats for dates and times, with the Asian ones. */
const DATE_FORMAT_ID = /^(?:1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8]|7[1-9]|8[01])$/

export interface Workbook {
  sheets: { name: string; part: Member }[]
  strings: string[]
  /** For each style, whether it shows a number as a date or a time. */
  dateStyles: boolean[]
  countsFrom1904: boolean
}

/**
 * Leaves out literal text, colours, locales and fractions of a second, and looks at what is left.
 */
function isDateFormat(code: string): boolean {
  const [tokens] = code
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|(?<=s)\.0+/gi, '')
    .split(';')
  return /[ymdhs]/i.test(tokens) && !/[0#?@]|general|standard/i.test(tokens)
}

export async function readWorkbook(members: Member[], memory: number, file: string) {
  const parts = new Map(members.map((member) => [member.name.toLowerCase(), member]))
  async function read(part: Member | undefined, handlers: Handlers): Promise<void> {
    if (!part) return
    if (part.size > Math.min(MAX_PART_BYTES, memory / EXPANSION)) {
      const remedy = part.size > MAX_PART_BYTES ? '' : `, or raise ${spell('memory')}`
      const problem = `a workbook's strings and styles are held whole, and these unpack to ${Math.ceil(part.size / 2 ** 20)} MB, which is too much. Save the sheet as CSV${remedy}.`
      throw fileError('LIMIT_EXCEEDED', file, problem, { options: remedy ? ['memory'] : [] })
    }
    for await (const _ of scan(part, handlers));
  }

  const links: { id?: string; kind?: string; part?: Member }[] = []
  await read(parts.get('xl/_rels/workbook.xml.rels'), {
    open(_, attributes) {
      const { Id, Type, Target } = attributes()
      const path = unescaped(Target).replace(/^(?:\.?\.\/|\/)?(?:xl\/)?/, 'xl/')
      const part = parts.get(path.toLowerCase()) ?? parts.get(path.slice(3).toLowerCase())
      if (Id) links.push({ id: Id, kind: Type?.split('/').at(-1), part })
    },
  })
  const partOf = (kind: string) =>
    links.find((link) => link.kind === kind)?.part ?? parts.get(`xl/${kind.toLowerCase()}.xml`)

  const book: Workbook = { sheets: [], strings: [], dateStyles: [], countsFrom1904: false }
  await read(parts.get('xl/workbook.xml'), {
    open(tag, attributes) {
      const all = attributes()
      if (tag === 'workbookPr') book.countsFrom1904 ||= /^(?:1|true)$/.test(all.date1904 ?? '')
      if (tag !== 'sheet') return
      const id = Object.entries(all).find(([key]) => key.endsWith(':id'))?.[1]
      const link = links.find((each) => each.id === id)
      const name = unescaped(all.name)
      if (!link?.part) throw new Error(`the sheet ${name} is missing`)
      if (link.kind === 'worksheet') book.sheets.push({ name, part: link.part })
    },
  })
  if (book.sheets.length === 0) throw unreadable(file, 'it has no sheet of cells')

  const formats = new Map<string, boolean>()
  let section = ''
  await read(partOf('styles'), {
    open(tag, attributes) {
      if (/^(?:numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(tag)) section = tag
      const { numFmtId: id = '', formatCode } = attributes()
      if (section === 'numFmts' && formatCode) formats.set(id, isDateFormat(unescaped(formatCode)))
      if (section === 'cellXfs' && tag === 'xf')
        book.dateStyles.push(formats.get(id) ?? DATE_FORMAT_ID.test(id))
    },
  })
  await read(partOf('sharedStrings'), {
    close: (tag, text) => tag === 'si' && book.strings.push(text.trim()),
  })
  return book
}
