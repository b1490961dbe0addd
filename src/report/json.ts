import { printable } from '../text.js'
import type { MulticlassReport, Report } from './report.js'

const GROUPS_PER_PIECE = 1000

/** JSON has no NaN or infinity: an undefined figure is null, and an infinity is a string. */
function jsonOf(value: unknown, indent?: number): string {
  const spell = (_: string, each: unknown) =>
    each === Infinity || each === -Infinity ? String(each) : each
  // JSON may hold control characters past ASCII as they are, but a terminal would obey them.
  return JSON.stringify(value, spell, indent).replace(/[\u007f-\uffff]+/g, printable)
}

/** In pieces, with a line for each group: there may be more of them than one string holds. */
export function* renderJson(report: Report | MulticlassReport): Generator<string> {
  const { groups, ...rest } = report as Report
  const text = jsonOf(rest, 2)
  if (!groups) return yield `${text}\n`
  yield `${text.slice(0, -2)},\n  "groups": [`
  for (let start = 0; start < groups.length; start += GROUPS_PER_PIECE) {
    const lines = groups
      .slice(start, start + GROUPS_PER_PIECE)
      .map((group) => `\n    ${jsonOf(group)}`)
    yield (start > 0 ? ',' : '') + lines.join()
  }
  yield '\n  ]\n}\n'
}
