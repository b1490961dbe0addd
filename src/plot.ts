// Plots as SVG text, where there is no DOM. Bundlers for a page take plot-browser.ts in its place.

import * as Plot from '@observablehq/plot'
import { DOMParser } from 'linkedom'
import { type Plottable, plotsOf, withoutDom } from './report/plots/standalone.js'

export type { Plottable }

/**
 * Draws what a result holds, and gives each plot's SVG text under its name. The curves (`roc`,
 * `roc-log`, `precision-recall` and `gain`) need the option `plotPoints`.
 *
 * @example
 * const { roc } = plots(evaluate(labels, scores, { plotPoints: true }))
 */
export function plots(result: Plottable): Record<string, string> {
  return plotsOf(result, withoutDom(Plot, new DOMParser()))
}
