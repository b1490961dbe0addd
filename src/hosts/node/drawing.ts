import { RocsweepError } from '../../errors.js'
import type { AnyFindings } from '../../report/report.js'
import { printable } from '../../text.js'

/** Plots need a DOM, and both libraries are slow to load, so nothing else waits for them. */
function loadWith<Module>(module: Promise<Module>) {
  return Promise.all([import('@observablehq/plot'), import('linkedom'), module]).catch(
    (cause: Error) => {
      // When file handles run out, Node reports a missing package.
      const message = `Cannot load the libraries that draw plots (${printable(cause.message)}). Either too many files are open, which ulimit -n mends, or rocsweep must be installed again.`
      throw new RocsweepError('IO_ERROR', message, { cause })
    },
  )
}

export async function svgsOf(findings: AnyFindings): Promise<Record<string, string>> {
  const [Plot, { DOMParser }, { plotsOfFindings, withoutDom }] = await loadWith(
    import('../../report/plots/standalone.js'),
  )
  return plotsOfFindings(findings, withoutDom(Plot, new DOMParser()))
}

export async function htmlOf(findings: AnyFindings): Promise<string> {
  const [Plot, { parseHTML }, { renderHtml }] = await loadWith(
    import('../../report/html/render.js'),
  )
  return renderHtml(findings, {
    Plot,
    document: parseHTML('<!doctype html><html></html>').document,
  })
}
