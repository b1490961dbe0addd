// Files, as a host offers them.

import type { Source } from '../read/source.js'
import type { ReadContext, Table } from '../read/table.js'

export interface OpenSource extends Source {
  close(): void
}

/** A file that is not open yet: a table may have thousands. */
export interface Input {
  name: string
  /** Set only if the file can be read again from its start. */
  size?: number
  /**
   * Where the file holds only a table's columns, and its rows lie elsewhere: how many there are.
   */
  rows?: number
  /** Columns that are in the file's path, as Spark and Hive write them. */
  partitions?: ReadonlyMap<string, string | null>
  open(): OpenSource
  /** Whether it has been written to since it was listed. */
  hasChanged?(): boolean
  /** In place of the reader that the file's first bytes would choose. */
  openTable?(source: Source, context: ReadContext): Promise<Table>
}

export interface Files {
  /** What messages call the table as a whole. */
  name?: string
  parts: readonly Input[]
  labels?: readonly Input[]
  /** If set, the table may lack some of the features that are named. */
  mayLackFeatures?: boolean
}
