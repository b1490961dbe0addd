// The Python literal that heads a .npy file. Nothing in it is evaluated.

import { ensure, ensureShape, fromLibrary } from '../binary/damage.js'

export type Literal = string | number | boolean | Literal[] | { [key: string]: Literal }

/** Python 2 put a u before some strings. */
const TOKEN =
  /\s*(?:u(?=['"]))?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+L?|True|False|[()[\]{}:,])/gy
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8})|(.))/gu
const ESCAPED: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' }
const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}' }
const IN_JSON: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' }

export const BAD_HEADER = 'the header is corrupt'

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, byte, short, long, other) =>
    other
      ? (ESCAPED[other] ?? other)
      : String.fromCodePoint(Number.parseInt(byte ?? short ?? long, 16)),
  )
}

/** Respells it as JSON, so tuples and lists both become arrays. */
export function parseLiteral(text: string): Literal {
  const tokens = Array.from(text.matchAll(TOKEN), (match) => match[1])
  const closers: string[] = []
  const json = tokens.map((token, at) => {
    if (/^['"]/.test(token)) return JSON.stringify(unescaped(token.slice(1, -1)))
    if (CLOSERS[token]) ensureShape(0, closers.push(CLOSERS[token]) - 1)
    if (')]}'.includes(token)) ensure(closers.pop() === token, BAD_HEADER)
    const endsItems = token === ',' && tokens[at + 1] === closers.at(-1) && !CLOSERS[tokens[at - 1]]
    return endsItems ? '' : (IN_JSON[token] ?? token.replace('L', ''))
  })
  return fromLibrary(BAD_HEADER, () => JSON.parse(json.join(' ')))
}
