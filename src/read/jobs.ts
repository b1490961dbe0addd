// Loads the pieces of text formats from their plain data, on any thread.

import type { Scanner } from '../backend/scanner.js'
import { type DelimitedJob, loadDelimited } from './delimited/batch.js'
import { type JsonLinesJob, loadJsonLines } from './json/lines.js'
import type { Batch } from './table.js'

export type TextJob = DelimitedJob | JsonLinesJob

export function loadTextJob(job: { format: string }, scanner: () => Scanner): Batch {
  const textJob = job as TextJob
  return textJob.format === 'json-lines'
    ? loadJsonLines(textJob, scanner())
    : loadDelimited(textJob, scanner())
}
