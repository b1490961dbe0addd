// The part of the form that says how to read a file, and the page's words for the flags in messages.

import type { ErrorDetails } from '../../errors.js'
import { flagOf } from '../../options/list.js'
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

/** The fields that stand for the options which an error names, each with its flag. */
function fieldsFor({ options = [] }: ErrorDetails): { flag: string; field: HTMLElement }[] {
  return options.flatMap((option) => {
    const field = document.querySelector<HTMLElement>(`[data-option="${option}"]`)
    return field ? { flag: flagOf(option), field } : []
  })
}

/** Whether the format's fields may mend the error, or may have caused it. */
export function concernsFormat(error: ErrorDetails): boolean {
  return (
    fieldsFor(error).some(({ field }) => byId('setup-format').contains(field)) ||
    Object.values(formatOfForm()).some((value) => value !== undefined)
  )
}

/** Unfolds the fields that an error asks for, and returns a sentence that names them. */
export function pointToFields(error: ErrorDetails): string {
  const pairs = fieldsFor(error).map(({ flag, field }) => {
    field.closest('details')?.toggleAttribute('open', true)
    const words = [...field.childNodes].find((node) => node instanceof Text)
    return `${flag} is “${words?.textContent?.trim()}”`
  })
  return pairs.length > 0 ? `In the form below, ${pairs.join(' and ')}.` : ''
}
