// A row group as plain data, which any thread can load from its own handle on the file.

import type { Source } from '../source.js'
import type { Batch } from '../table.js'
import type { Seekable } from '../whole.js'
import { type GroupPlan, wholeGroup } from './group.js'

export interface ParquetJob extends GroupPlan {
  format: 'parquet'
  path: string
}

/** `source` is the file at `job.path`. */
export function loadParquetJob(job: ParquetJob, source: Source): Promise<Batch> {
  return wholeGroup(source as Seekable, job)
}
