// The part of the form that says how to read a file, and the page's words for the flags in messages.

import type { FormatOptions } from '../../read/table.js'
import { byId, input, select } from './dom.js'

export function formatOfForm(): FormatOptions {
  const header = select('setup-header').value
  return {
    sheet: input('setup-sheet').value.trim() || undefined,
    header: header ? header === 'yes' : undefined,
    skip: input('setup-skip').valueAsNumber || undefined,
    delimiter: select('setup-delimiter').value || undefined,
    decimal: (select('setup-decimal').value || undefined) as FormatOptions['decimal'],
  }
}

/** The fields that stand for the command line's flags in `message`, each with its flag. */
function fieldsIn(message: string): { flag: string; field: HTMLElement }[] {
  return [...new Set(message.match(/--[a-z-]+/g))].flatMap((flag) => {
    const field = document.querySelector<HTMLElement>(`[data-flag~="${flag}"]`)
    return field ? { flag, field } : []
  })
}

/** Whether the format's fields may mend the error, or may have caused it. */
export function concernsFormat({ message }: Error): boolean {
  return (
    fieldsIn(message).some(({ field }) => byId('setup-format').contains(field)) ||
    Object.values(formatOfForm()).some((value) => value !== undefined)
  )
}

/** Unfolds the fields that a message asks for, and returns a sentence that names them. */
export function pointToFields(message: string): string {
  const pairs = fieldsIn(message).map(({ flag, field }) => {
    field.closest('details')?.toggleAttribute('open', true)
    const words = [...field.childNodes].find((node) => node instanceof Text)
    return `${flag} is “${words?.textContent?.trim()}”`
  })
  return pairs.length > 0 ? `In the form below, ${pairs.join(' and ')}.` : ''
}
