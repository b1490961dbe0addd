// Long names, cut to fit while they can still be told apart.

import { eastAsianWidth } from 'get-east-asian-width'
import { printable } from '../text.js'
import type { Findings } from './report.js'

/** The longest name in a sentence, or in a page's table. */
export const PAGE_NAME_WIDTH = 40

// As text, since a start would otherwise wait for Unicode's tables.
const PICTURE = '\\p{Extended_Pictographic}[\\ufe0f\\p{Emoji_Modifier}]?'
/** Pictures that are joined into one, or a symbol that a selector draws as an emoji. */
const ONE_EMOJI = `${PICTURE}(?:\\u200d${PICTURE})+|.\\ufe0f`
const WIDTHLESS = '[\\p{Mn}\\p{Me}\\p{Cf}\\p{Emoji_Modifier}]'

/** The terminal columns that unstyled text takes up. string-width would add 40 ms to every start. */
export function widthOf(text: string): number {
  if (/^[ -\u02ff]*$/.test(text)) return text.length
  const shown = text
    .replace(new RegExp(ONE_EMOJI, 'gu'), '  ')
    .replace(new RegExp(WIDTHLESS, 'gu'), '')
  return [...shown].reduce((width, each) => width + eastAsianWidth(each.codePointAt(0) ?? 0), 0)
}

/** The first characters that fit in `width` columns. */
export function fitting(characters: readonly string[], width: number): string[] {
  let used = 0
  const end = characters.findIndex((character) => {
    used += widthOf(character)
    return used > width
  })
  return characters.slice(0, end < 0 ? undefined : end)
}

function cut(name: string, width: number, headShare: number): string {
  if (widthOf(name) <= width) return name
  const head = fitting([...name], Math.floor(headShare * (width - 1))).join('')
  const tail = fitting([...name].reverse(), width - 1 - widthOf(head))
  return `${head}…${tail.reverse().join('')}`
}

/** Cuts all names at the same place, and numbers them if no place keeps them distinct. */
export function shortNames(names: readonly string[], width: number): string[] {
  const distinct = new Set(names).size
  for (const headShare of [0.5, 0.25, 0.75]) {
    const short = names.map((name) => cut(name, width, headShare))
    if (new Set(short).size === distinct) return short
  }
  return names.map((name, index) => {
    const number = ` #${index + 1}`
    return widthOf(name) <= width ? name : cut(name, width - number.length, 0.5) + number
  })
}

/** Renames the models once, so that each has the same short name in every table. */
export function withShortNames(findings: Findings, width: number): Findings {
  const { models, comparisons, gates } = findings.report
  const names = models.map(({ score }) => score)
  const short = shortNames(names.map(printable), width)
  const nameOf = (name: string) => short[names.indexOf(name)] ?? name
  const report = {
    ...findings.report,
    models: models.map((model, index) => ({ ...model, score: short[index] })),
    comparisons: comparisons?.map((each) => ({ ...each, a: nameOf(each.a), b: nameOf(each.b) })),
    gates: gates?.map((gate) => ({ ...gate, score: gate.score && nameOf(gate.score) })),
  }
  return { ...findings, report }
}
