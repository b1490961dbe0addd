// A slicing divides rows into groups by one or more columns. A table gives each row's group as a
// coded name, which is short, and for bands and periods sorts in their own order.

import type { Period } from '../../input/periods.js'
import { MS_PER_HOUR } from '../../input/periods.js'

/** One column of a slicing. Without `edges` or `period`, each value is a group. */
export interface Facet {
  edges?: number[]
  period?: Period
}

export interface Slicing {
  /** As the user wrote it, such as `country+channel` or `ts:week`. Empty for an array. */
  by: string
  facets: Facet[]
}

export const PLAIN_SLICING: Slicing = { by: '', facets: [{}] }

export const slicingsOf = ({ slicings = [PLAIN_SLICING] }: { slicings?: Slicing[] }) => slicings

/** Hours are counted from before the year 0, so that none is negative. */
const FIRST_HOUR = -20_000_000

/** Seven characters fit in a key, and then need no text stored. */
const codeOf = (index: number) => `#${index.toString(36).padStart(6, '0')}`
const indexOf = (code: string) => Number.parseInt(code.slice(1), 36)

/** Band 0 lies below the first edge. */
export const bandCode = codeOf
/** `start` is in milliseconds of local time. */
export const periodCode = (start: number) => codeOf(start / MS_PER_HOUR - FIRST_HOUR)

export function codedName(codes: (string | null)[]): string | null {
  return codes.length === 1 ? codes[0] : JSON.stringify(codes)
}

/** A group's coded name without its periods, since the reference's groups have none. */
export function withoutPeriods({ facets }: Slicing, coded: string | null): string | null {
  if (!facets.some(({ period }) => period)) return coded
  return codedName(
    (JSON.parse(String(coded)) as (string | null)[]).filter((_, at) => !facets[at].period),
  )
}

/** Whether its groups are listed in the order of their coded names, and not by size. */
export function isOrdered({ facets }: Slicing): boolean {
  return facets.some(({ edges, period }) => edges || period)
}

function keyOf({ edges, period }: Facet, code: string | null): string | null {
  if (code === null || !(edges || period)) return code
  if (!edges) {
    const start = new Date((indexOf(code) + FIRST_HOUR) * MS_PER_HOUR).toISOString()
    return start.replace(period === 'hour' ? ':00.000Z' : /T.*/, '')
  }
  const [lower, upper] = [edges[indexOf(code) - 1], edges[indexOf(code)]]
  if (lower === undefined) return `under ${upper}`
  return upper === undefined ? `${lower} and over` : `${lower} to under ${upper}`
}

/** What a report calls the group with this coded name. */
export function namesOf(
  { facets }: Slicing,
  coded: string | null,
): { group: string | null; keys: (string | null)[] } {
  const codes: (string | null)[] = facets.length === 1 ? [coded] : JSON.parse(String(coded))
  const keys = facets.map((facet, index) => keyOf(facet, codes[index]))
  return {
    group: keys.length === 1 ? keys[0] : keys.map((key) => key ?? '(missing)').join(', '),
    keys,
  }
}
