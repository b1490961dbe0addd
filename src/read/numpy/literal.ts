// The Python literal that heads a .npy file. Nothing in it is evaluated.

import { ensure, ensureShape } from '../binary/damage.js'

export type Literal = string | number | boolean | Literal[] | Map<Literal, Literal>

/** Python 2 put a u before some strings. */
const TOKEN =
  /\s*(?:u(?=['"]))?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+L?|True|False|[()[\]{}:,])/gy
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8})|(.))/gu
const ESCAPED: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' }
const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}' }

export const BAD_HEADER = 'the header is corrupt'

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, byte, short, long, other) =>
    other
      ? (ESCAPED[other] ?? other)
      : String.fromCodePoint(Number.parseInt(byte ?? short ?? long, 16)),
  )
}

/** Tuples and lists both become arrays. */
export function parseLiteral(text: string): Literal {
  const tokens = Array.from(text.matchAll(TOKEN), (match) => match[1])
  let next = 0

  function value(depth: number): Literal {
    ensureShape(0, depth)
    const token = tokens[next++]
    ensure(token && !',:)]}'.includes(token), BAD_HEADER)
    if (token === 'True' || token === 'False') return token === 'True'
    if (/^\d/.test(token)) return Number.parseInt(token, 10)
    const closer = CLOSERS[token]
    if (!closer) return unescaped(token.slice(1, -1))
    const items: Literal[] = []
    const pairs = new Map<Literal, Literal>()
    while (tokens[next] !== closer) {
      const item = value(depth + 1)
      if (closer === '}') {
        ensure(tokens[next++] === ':', BAD_HEADER)
        pairs.set(item, value(depth + 1))
      } else items.push(item)
      if (tokens[next] !== closer) ensure(tokens[next++] === ',', BAD_HEADER)
    }
    next++
    return closer === '}' ? pairs : items
  }

  return value(0)
}
