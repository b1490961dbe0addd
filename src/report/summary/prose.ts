// Small parts of sentences.

import { amount } from '../format.js'
import { present } from '../sections/section.js'

const MAX_NAMED = 3

/** Such as "1 alert", or with weights "2.50 alerts". */
export const amountOf = (value: number, noun: string) =>
  `${amount(value)} ${noun}${value === 1 ? '' : 's'}`

export const sentences = (...parts: (string | false | undefined)[]) => present(...parts).join(' ')

export function some(texts: string[], separator = ', '): string {
  const more = texts.length > MAX_NAMED ? ` and ${texts.length - MAX_NAMED} more` : ''
  return texts.slice(0, MAX_NAMED).join(separator) + more
}
