import type { GroupReport } from '../analyses/report.js'
import { RocsweepError } from '../errors.js'
import { described, printable } from '../text.js'
import type { AnyReport, Report } from './report.js'

const GROUPS_PER_PIECE = 200

/**
 * JSON has no infinity, so it is spelt as a string. Only what holds one is copied: a replacer would
 * do the same, but takes JSON.stringify off its fast path.
 */
function spelt(value: unknown): unknown {
  if (value === Infinity || value === -Infinity) return String(value)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(spelt)
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array, spelt)
  const original = value as Record<string, unknown>
  let result = original
  for (const key in original) {
    const own = original[key]
    const each = Number.isFinite(own) ? own : spelt(own)
    if (!Object.is(each, own)) result = { ...result, [key]: each }
  }
  return result
}

/** NaN, which is an undefined figure, becomes null. */
function jsonOf(value: unknown, indent?: number): string {
  // JSON may hold control characters past ASCII as they are, but a terminal would obey them.
  return JSON.stringify(spelt(value), null, indent).replace(/[\u007f-\uffff]+/g, printable)
}

/** One call for many groups is much the quickest. Inside a string, these quotes would be escaped. */
function groupLines(groups: GroupReport[]): string {
  return jsonOf(groups).slice(1, -1).replaceAll(',{"group":', ',\n    {"group":')
}

/**
 * In pieces, with a line for each group: there may be more of them than one string holds.
 * `allGroups` takes the place of the report's own.
 */
export function* renderJson(
  report: AnyReport,
  allGroups?: Iterable<GroupReport>,
): Generator<string> {
  const { groups, ...rest } = report as Report
  const text = jsonOf(rest, 2)
  if (!groups) return yield `${text}\n`
  let opening = `${text.slice(0, -2)},\n  "groups": [`
  const waiting: GroupReport[] = []
  for (const group of allGroups ?? groups) {
    if (waiting.length === GROUPS_PER_PIECE) {
      yield `${opening}\n    ${groupLines(waiting.splice(0))}`
      opening = ','
    }
    waiting.push(group)
  }
  yield `${opening}\n    ${groupLines(waiting)}\n  ]\n}\n`
}

/**
 * Any result as the text that `--json` writes. Unlike `JSON.stringify`, it keeps an infinity, as a
 * string, and writes a curve's typed arrays as plain ones. NaN becomes null.
 * @example
 * const curve = { thresholds: Float64Array.of(Infinity, 0.9) }
 * JSON.parse(toJson(curve)).thresholds // ['Infinity', 0.9]
 */
export function toJson(result: object | number): string {
  if (typeof result !== 'number' && (typeof result !== 'object' || result === null)) {
    const message = `toJson takes a result, which is an object or a number, but got ${described(result)}.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  const { rows, groups } = result as Partial<Report>
  const hasGroups = rows !== undefined && Array.isArray(groups)
  return hasGroups ? [...renderJson(result as Report)].join('') : `${jsonOf(result, 2)}\n`
}
