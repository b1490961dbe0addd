import { RocsweepError } from '../../errors.js'
import type { AnyFindings } from '../../report/report.js'
import { printable } from '../../text.js'

/** Plots need a DOM, and both libraries are slow to load, so nothing else waits for them. */
export async function htmlOf(findings: AnyFindings): Promise<string> {
  const [Plot, { parseHTML }, { renderHtml }] = await Promise.all([
    import('@observablehq/plot'),
    import('linkedom'),
    import('../../report/html/render.js'),
  ]).catch((cause: Error) => {
    // Short of file handles, Node says that a package is missing.
    const message = `Cannot load the libraries that draw plots (${printable(cause.message)}). Either too many files are open, which ulimit -n mends, or rocsweep must be installed again.`
    throw new RocsweepError('IO_ERROR', message, { cause })
  })
  return renderHtml(findings, {
    Plot,
    document: parseHTML('<!doctype html><html></html>').document,
  })
}
