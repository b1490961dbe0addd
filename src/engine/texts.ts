// Moves the texts that go with hashed keys. A store keeps them as one more list of runs, in the
// order of their rows.

import { bitsOf, hasText, type Texts, wordsFor } from './keys.js'

function copyText({ words }: Texts, start: number, target: Int32Array, at: number): number {
  const count = wordsFor(words[start])
  for (let word = 0; word < count; word++) target[at + word] = words[start + word]
  return at + count
}

/** The texts of the rows that wait to make a run. */
export class TextBuffer implements Texts {
  words: Int32Array
  readonly starts: Int32Array
  used = 0

  constructor(rows: number, words: number) {
    this.words = new Int32Array(words)
    this.starts = new Int32Array(rows).fill(-1)
  }

  /**
   * Copies rows' texts in from row `at`, as far as there is room. Returns how many rows that is.
   */
  append(texts: Texts, at: number): number {
    const { words, starts } = texts
    for (let row = 0; row < starts.length; row++) {
      if (starts[row] < 0) continue
      const needed = this.used + wordsFor(words[starts[row]])
      if (needed > this.words.length) {
        if (this.used > 0) return row
        this.words = new Int32Array(needed)
      }
      this.starts[at + row] = this.used
      this.used = copyText(texts, starts[row], this.words, this.used)
    }
    return starts.length
  }

  clear(): void {
    this.starts.fill(-1)
    this.used = 0
  }
}

/**
 * Copies texts to `into`, and returns where each slot's texts start. `starts` are those of rows
 * that have been grouped by slot, and `offsets` say where those slots start.
 */
export function placeTexts(
  texts: Texts,
  starts: Float64Array,
  offsets: Uint32Array,
  into: Float64Array,
): Uint32Array {
  const target = bitsOf(into)
  const textOffsets = new Uint32Array(offsets.length)
  for (let slot = 1, row = 0, at = 0; slot < offsets.length; slot++) {
    for (; row < offsets[slot]; row++)
      if (starts[row] >= 0) at = copyText(texts, starts[row], target, at)
    textOffsets[slot] = at / 2
  }
  return textOffsets
}

/** Finds each row's text in `stored`. It stops at the first row whose text is not all there. */
export function findTexts(keys: ArrayLike<number>, stored: Float64Array): Texts & { used: number } {
  const words = bitsOf(stored)
  const starts = new Int32Array(keys.length).fill(-1)
  let row = 0
  let at = 0
  for (; row < keys.length; row++) {
    if (!hasText(keys[row])) continue
    const end = at < words.length ? at + wordsFor(words[at]) : Infinity
    if (end > words.length) break
    starts[row] = at
    at = end
  }
  return { words, starts: starts.subarray(0, row), used: at / 2 }
}
