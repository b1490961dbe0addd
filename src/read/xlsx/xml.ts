// One XML part of a workbook, as a stream of tags.

import { printable } from '../../text.js'
import { fileError } from '../faults.js'
import type { Member } from '../zip.js'

const BLOCK_BYTES = 1 << 16

/** Tags come without their namespace prefix. Attributes are as written, with any entities. */
export interface Handlers {
  open?(tag: string, attributes: () => Record<string, string | undefined>): void
  /** `text` is that of a value (`v`), or the runs of a string (`si`, `is`) joined. */
  close?(tag: string, text: string): void
}

const ESCAPE = /&#(x?)([\da-f]+);|&(amp|lt|gt|quot|apos);|_x([\da-f]{4})_/gi
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

/** saxen's own decoder knows neither Excel's `_x000D_` nor characters past 16 bits. */
export function unescaped(text = ''): string {
  if (!/[&_]/.test(text)) return text
  return text.replace(ESCAPE, (_, hex, code, name, unit) =>
    name
      ? ENTITIES[name.toLowerCase()]
      : String.fromCodePoint(Number.parseInt(unit ?? code, hex || unit ? 16 : 10)),
  )
}

export function unreadable(file: string, cause: string) {
  const problem = `the workbook cannot be read (${printable(cause.slice(0, 200))}). Save it again, or as CSV.`
  return fileError('MALFORMED_FILE', file, problem)
}

/** Pauses after each block, so that the caller can use what the handlers have gathered. */
export async function* scan(part: Member, { open, close }: Handlers): AsyncGenerator<void> {
  const local = (name: string) => name.slice(name.indexOf(':') + 1)
  let text = ''
  let isText = false
  /** Japanese strings carry their pronunciation, which is no part of the value. */
  let isPhonetic = false
  const parser = new (await import('saxen')).Parser()
    .on('openTag', (name, attributes) => {
      const tag = local(name)
      if (tag === 'v' || tag === 'si' || tag === 'is') text = ''
      isPhonetic ||= tag === 'rPh'
      isText = tag === 'v' || (tag === 't' && !isPhonetic)
      open?.(tag, attributes)
    })
    .on('text', (more) => (text += isText ? unescaped(more) : ''))
    .on('cdata', (more) => (text += isText ? more : ''))
    .on('closeTag', (name) => {
      const tag = local(name)
      isPhonetic &&= tag !== 'rPh'
      isText = false
      close?.(tag, text)
    })
  const source = await part.open()
  const decoder = new TextDecoder()
  const block = new Uint8Array(BLOCK_BYTES)
  for (let count = -1; count !== 0; yield) {
    count = await source.read(block)
    try {
      parser.write(decoder.decode(block.subarray(0, count), { stream: true }))
      if (count === 0) parser.end()
    } catch (error) {
      throw unreadable(source.name, (error as Error).message)
    }
  }
}
