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

/** The false alarm rate for one kind of finding, over all the columns together. */
export const FALSE_ALARMS = 0.001
