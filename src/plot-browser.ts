// plot.ts for a page, whose own DOM saves bundling one.

import * as Plot from '@observablehq/plot'
import { RocsweepError } from './errors.js'
import { type Plottable, plotsOf } from './report/plots/standalone.js'

export function plots(result: Plottable): Record<string, string> {
  const { document } = globalThis
  if (!document)
    throw new RocsweepError(
      'INVALID_INPUT',
      'A worker has no DOM to draw with. Post the result to the page, and call plots there.',
    )
  const serialize = (svg: Element) => new XMLSerializer().serializeToString(svg)
  return plotsOf(result, { Plot, document, serialize })
}
