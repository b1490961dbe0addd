import { printable } from '../text.js'
import type { Report } from './report.js'

/** JSON has no NaN or infinity: an undefined figure is null, and an infinity is a string. */
export function renderJson(report: Report): string {
  const spell = (_: string, value: unknown) =>
    value === Infinity || value === -Infinity ? String(value) : value
  const json = JSON.stringify(report, spell, 2)
  // JSON may hold these as they are, but a terminal would obey them.
  return `${json.replace(/[\u007f-\uffff]+/g, printable)}\n`
}
