// What the page can ask of its worker, which does all the reading and computing.

import type { BackendName } from '../backend/backend.js'
import type { Order, TableServices } from '../hosts/browser/protocol.js'
import type { Vertex } from '../metrics/vertex.js'
import type { TableOptions } from '../options/types.js'
import type { AnyFindings } from '../report/report.js'

export interface Preview {
  columns: string[]
  /** Of nested records. */
  fields: string[]
  /** For each column and then each field: its length if it holds vectors, and otherwise 0. */
  lengths: number[]
  rows: string[][]
  /** For each column and then each field, its first few distinct values. */
  values: string[][]
  /** Why there are no rows, if they could not be read. */
  fault?: string
  /** The columns that have usual names. */
  usual: Record<'label' | 'score', number[]>
}

/** The options that choose a threshold by a rule. */
export const CHOOSING = ['best', 'atPrecision', 'atFpr', 'atRecall', 'top', 'topShare'] as const
/** The options that the results follow as they change. */
export const TUNED = ['threshold', ...CHOOSING, 'beta', 'costFp', 'costFn'] as const

export type Tuning = Pick<TableOptions, (typeof TUNED)[number]>

export interface Lap {
  backend: BackendName
  milliseconds: number
  rocAuc: number
}

export interface Services extends TableServices {
  preview(order: Order): Promise<Preview>
  /** Each model's point, sooner than `revise` has it. Undefined if only that can tell, or a later request has come. */
  verticesFor(tuning: Tuning): Promise<(Vertex | undefined)[] | undefined>
  /** The table last evaluated, with this tuning in place of its own. Undefined if a later request has come. */
  revise(tuning: Tuning): Promise<AnyFindings | undefined>
  curve(name: string): Blob
  /** One lap for each backend that starts here. */
  race(rows: number): Lap[]
}
