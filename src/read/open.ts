import { openDelimited } from './delimited/table.js'
import type { Source } from './source.js'
import type { ReadContext, Table } from './table.js'

export function openTable(source: Source, context: ReadContext): Promise<Table> {
  return openDelimited(source, context)
}
