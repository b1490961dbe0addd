// Users' text and numbers, made fit for a message.

const MAX_SHOWN_CHARACTERS = 60
const MAX_LISTED = 20

/**
 * Spells out control and direction characters, which could command a terminal, and those that XML
 * forbids.
 */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\ufffe\uffff\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function quoted(text: string): string {
  const isLong = text.length > MAX_SHOWN_CHARACTERS
  return `"${printable(isLong ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}…` : text)}"`
}

/** Printable, and at most `most` characters long. */
export function shortened(text: string, most = 24): string {
  const characters = [...printable(text.slice(0, 2 * most + 1))]
  return characters.length > most
    ? `${characters.slice(0, most - 1).join('')}…`
    : characters.join('')
}

export function listed(texts: readonly string[]): string {
  const shown = texts.slice(0, MAX_LISTED).map(quoted).join(', ')
  return texts.length > MAX_LISTED ? `${shown} and ${texts.length - MAX_LISTED} more` : shown
}

/** Any value that a caller passed, as a message shows it. */
export function described(value: unknown): string {
  if (typeof value === 'string') return quoted(value)
  if (typeof value === 'function') return 'a function'
  if (typeof value !== 'object' || value === null) return String(value)
  return Array.isArray(value) ? 'an array' : 'an object'
}

/** Groups thousands. `toLocaleString` would do, but loading its tables slows start-up. */
export function grouped(digits: number | string): string {
  return String(digits).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
}

export function percent(share: number): string {
  const value = 100 * share
  if (Number.isNaN(value)) return 'undefined'
  const isTiny = value !== 0 && Math.abs(value) < 0.1
  return `${isTiny ? Number(value.toPrecision(2)) : value.toFixed(value < 10 || (value > 99 && value < 100) ? 2 : 1)}%`
}

/** The same for names that differ only in case, in the spaces around them, or in Unicode form. */
export function loosely(name: string): string {
  return name.trim().normalize().toLowerCase()
}
