// A row group as plain data, which any thread can load from its own handle on the file.

import type { Source } from '../source.js'
import type { Batch } from '../table.js'
import type { Seekable } from '../whole.js'
import { type GroupPlan, wholeGroup } from './group.js'
import { Lease } from './lease.js'

export interface ParquetJob extends GroupPlan {
  format: 'parquet'
  file: object
}

const latest = new Lease()

/** `source` is opened from `job.file`. The next call on this thread overwrites the batch. */
export function loadParquetJob(job: ParquetJob, source: Source): Promise<Batch> {
  latest.release()
  return wholeGroup(source as Seekable, job, latest)
}
