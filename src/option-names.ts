// How messages name an option. Each shell spells its own: as a flag, a keyword or a field of a
// form.

/** `value` is a plain word, a number, or text in quotes. */
export type OptionSpelling = (option: string, value?: string | number | boolean) => string

const wordsOf = (option: string, gap: string) =>
  option.replace(/[A-Z]/g, (capital) => gap + capital.toLowerCase())

export const flagOf = (option: string) => `--${wordsOf(option, '-')}`

export const keywordOf = (option: string) => wordsOf(option, '_')

/** The command line's, which `evaluateFile` shares, since the manual goes by flags. */
export const FLAGS: OptionSpelling = (option, value) => {
  if (value === false) return `--no-${wordsOf(option, '-')}`
  return value === undefined || value === true ? flagOf(option) : `${flagOf(option)} ${value}`
}

const literalOf = (value: string | number) =>
  typeof value === 'string' && !value.startsWith('"') ? `"${value}"` : value

/** The array API's. */
export const PROPERTIES: OptionSpelling = (option, value = true) =>
  `\`${option}${value === true ? '' : `: ${value && literalOf(value)}`}\``

/** Python's. */
export const KEYWORDS: OptionSpelling = (option, value) => {
  if (typeof value === 'boolean') return `${keywordOf(option)}=${value ? 'True' : 'False'}`
  return `${keywordOf(option)}=${value === undefined ? '' : literalOf(value)}`
}

let spelling = FLAGS

export const spell: OptionSpelling = (option, value) => spelling(option, value)

/** For a thread that this one starts. */
export const usesKeywords = () => spelling === KEYWORDS

/** For a fixed text that marks each option as `{by}`, `{logits true}` or `{ci delong}`. */
export const MARKED_OPTION = /\{(\w+)(?: (\w+))?\}/g

export const spellMarked = (text: string) =>
  text.replace(MARKED_OPTION, (_, option, value) => spell(option, value === 'true' || value))

/** For a shell that has its thread to itself. */
export function useSpelling(own: OptionSpelling): void {
  spelling = own
}

/** For work that is done before the call returns. */
export function withSpelling<Result>(own: OptionSpelling, work: () => Result): Result {
  const outer = spelling
  spelling = own
  try {
    return work()
  } finally {
    spelling = outer
  }
}
