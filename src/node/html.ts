import type { AnyFindings } from '../report/report.js'

/** Plots need a DOM, and both libraries are slow to load, so nothing else waits for them. */
export async function htmlOf(findings: AnyFindings): Promise<string> {
  const [Plot, { parseHTML }, { renderHtml }] = await Promise.all([
    import('@observablehq/plot'),
    import('linkedom'),
    import('../report/html/render.js'),
  ])
  return renderHtml(findings, {
    Plot,
    document: parseHTML('<!doctype html><html></html>').document,
  })
}
