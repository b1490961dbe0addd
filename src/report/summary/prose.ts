// Small parts of sentences.

import { present } from '../sections/section.js'

const MAX_NAMED = 3

export const sentences = (...parts: (string | false | undefined)[]) => present(...parts).join(' ')

export function some(texts: string[], separator = ', '): string {
  const more = texts.length > MAX_NAMED ? ` and ${texts.length - MAX_NAMED} more` : ''
  return texts.slice(0, MAX_NAMED).join(separator) + more
}
