// Loads a batch on a helper thread, from the bytes that its job carries or from the file that it
// names.

import type { Scanner } from '../../backend/scanner.js'
import { spell } from '../../option-names.js'
import { readStretch, type StretchJob } from '../../read/delimited/stretches.js'
import { fileError, wrongGuess } from '../../read/faults.js'
import { loadTextJob } from '../../read/jobs.js'
import { loadParquetJob, type ParquetJob } from '../../read/parquet/job.js'
import type { PlainFile } from '../../read/source.js'
import type { Batch } from '../../read/table.js'
import type { OpenSource } from '../../table/input.js'
import { openFile } from './file-source.js'

const replaced = () =>
  `the file was replaced or removed while it was being read. Run again, perhaps with ${spell('threads', 1)}.`

type Opened = Pick<PlainFile, 'path' | 'identity'>

/** The last file opened. It stays open, since a file's jobs come one after another. */
let latest: OpenSource | undefined

/** Undefined if the path no longer leads to the file that the main thread has open. */
function sameFile({ path, identity }: Opened): OpenSource | undefined {
  if (latest?.plain?.path !== path || latest.plain.identity !== identity) {
    latest?.close()
    try {
      latest = openFile(path)
    } catch (error) {
      latest = undefined
      if (((error as Error).cause as NodeJS.ErrnoException)?.code !== 'ENOENT') throw error
    }
  }
  return latest?.plain?.identity === identity ? latest : undefined
}

export function loadJob(job: { format: string }, scanner: () => Scanner): Batch | Promise<Batch> {
  if (job.format === 'stretch') {
    const file = sameFile(job as StretchJob)?.plain
    if (!file) throw wrongGuess()
    return loadTextJob(readStretch(job as StretchJob, file, scanner()), scanner)
  }
  if (job.format === 'parquet') {
    const file = (job as ParquetJob).file as Opened
    const source = sameFile(file)
    if (!source) throw fileError('IO_ERROR', file.path, replaced(), { options: ['threads'] })
    return loadParquetJob(job as ParquetJob, source)
  }
  return loadTextJob(job, scanner)
}
