// Evaluates files in a worker of their own, which lives until it is closed or aborted.

import { RocsweepError } from '../../errors.js'
import { checkValue, choiceRule, NUMBER } from '../../input/options.js'
import type { OperatingPoint } from '../../metrics/decision.js'
import type { AnyReport, Report } from '../../report/report.js'
import { Client } from './client.js'
import { type Blobs, type BrowserOptions, checkRequest } from './options.js'
import type { TableServices } from './protocol.js'

export interface FileSweep<Result = Report> {
  report: Result
  /**
   * The exact figures at any threshold, without intervals. `score` names a model; the default is
   * the first.
   */
  at(threshold: number, score?: string): Promise<OperatingPoint>
  /** Ends the worker and frees the rows. It resolves once those on disk are gone too. */
  close(): Promise<void>
}

export async function openTable(
  script: string,
  files: Blobs,
  options: BrowserOptions,
): Promise<FileSweep<AnyReport>> {
  checkRequest(files, options)
  const { signal, onProgress } = options
  signal?.throwIfAborted()
  const client = new Client<TableServices>(script, onProgress)

  function end(reason: unknown): Promise<void> {
    signal?.removeEventListener('abort', abort)
    client.fail(reason)
    return client.stop()
  }
  const abort = () => end(signal?.reason)
  signal?.addEventListener('abort', abort)

  try {
    const { report } = await client.ask('evaluate', await client.orderOf(files, options), {})
    const scores = report.models.map(({ score }) => score)
    return {
      report,
      async at(threshold, score = scores[0]) {
        checkValue('threshold', threshold, NUMBER)
        checkValue('score', score, choiceRule(scores))
        return client.ask('pointAt', scores.indexOf(score), threshold)
      },
      close: () =>
        end(new RocsweepError('INVALID_INPUT', 'This sweep is closed. Call sweepFile again.')),
    }
  } catch (error) {
    // A browser may take seconds to end a busy worker, so the spill file is not waited for.
    end(error)
    throw error
  }
}
