// What the page can ask of its worker, which does all the reading and computing.

import type { BackendName } from '../backend/backend.js'
import type { Order, TableServices } from '../hosts/browser/protocol.js'
import type { Best } from '../metrics/choice.js'
import type { Vertex } from '../metrics/vertex.js'
import type { TableOptions } from '../options/types.js'
import type { Findings } from '../report/report.js'

export interface Preview {
  columns: string[]
  /** Of nested records. */
  fields: string[]
  /** For each column and then each field: its length if it holds vectors, and otherwise 0. */
  lengths: number[]
  rows: string[][]
  /** For each column and then each field, its first few distinct values. */
  values: string[][]
  /** The columns that have usual names. */
  usual: Record<'label' | 'score', number[]>
}

/** What the visitor can change without the file being read again. */
export interface Tuning extends Pick<TableOptions, 'beta' | 'costFp' | 'costFn'> {
  /** For each model, its threshold's point, and the aim that it was chosen for, if any. */
  points: { vertex?: Vertex; best?: Best }[]
}

export interface Lap {
  backend: BackendName
  milliseconds: number
  rocAuc: number
}

export interface Services extends TableServices {
  preview(order: Order): Promise<Preview>
  /** The rest are about the table last evaluated. */
  vertexAt(model: number, threshold: number): Vertex
  bestVertex(model: number, best: Best, tuning: Tuning): Vertex
  revise(tuning: Tuning): Promise<Findings>
  curve(name: string): Blob
  /** One lap for each backend that starts here. */
  race(rows: number): Lap[]
}
