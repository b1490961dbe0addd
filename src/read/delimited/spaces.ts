// Fields that are set apart by runs of spaces and tabs, as in aligned output.

import { CR, LF, QUOTE, SPACE, TAB } from '../../backend/scanner.js'

const BACKSLASH = 0x5c

type State = 'lineStart' | 'gap' | 'field' | 'quoted' | 'closed'

/**
 * Whether single spaces alone divide the fields that end at `ends`, so that nothing need change.
 */
export function isSqueezed(text: Uint8Array, ends: Int32Array): boolean {
  for (let field = 0, start = 0; field < ends.length; start = ends[field++] + 1) {
    if (text[start] <= SPACE) return false
  }
  return !text.includes(TAB)
}

/** A copy with one space between fields and none around them. Lines keep their numbers. */
export function squeeze(text: Uint8Array, backslashEscapes: boolean): Uint8Array {
  const squeezed = new Uint8Array(text.length)
  let length = 0
  let state = 'lineStart' as State
  for (let position = 0; position < text.length; position++) {
    const byte = text[position]
    if (state === 'quoted') {
      squeezed[length++] = byte
      if (byte === QUOTE) state = 'closed'
      else if (byte === BACKSLASH && backslashEscapes) squeezed[length++] = text[++position]
    } else if (byte === SPACE || byte === TAB) {
      if (state !== 'lineStart') state = 'gap'
    } else if (byte === LF || byte === CR) {
      // A lone CR becomes LF, or it could join the end of a blank line after it into one CRLF.
      if (byte === LF || text[position + 1] !== LF) squeezed[length++] = LF
      state = 'lineStart'
    } else {
      if (state === 'gap') squeezed[length++] = SPACE
      squeezed[length++] = byte
      state = byte === QUOTE && state !== 'field' ? 'quoted' : 'field'
    }
  }
  return squeezed.subarray(0, length)
}
