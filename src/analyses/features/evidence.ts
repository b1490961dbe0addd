// What the findings are drawn from.

import type { Profile, Table } from './profile.js'
import type { Correlation, Duplicates } from './report.js'

export interface Evidence {
  table: Table
  training?: Table
  reference?: Table
  profiles: Profile[]
  /** Every correlation, the strongest first, with the rows that have both columns. */
  pairs: (Correlation & { rows: number })[]
  duplicates: Duplicates
}

/** How often chance alone may raise a finding of one kind, over all the columns. */
export const FALSE_ALARMS = 0.001
