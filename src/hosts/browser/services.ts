// What every worker does: it evaluates one table, and keeps its rows until it is ended.

import { invalidOption } from '../../input/options.js'
import { operatingPointOf } from '../../metrics/decision.js'
import { cutoffOf, flaggedIn, type Vertex } from '../../metrics/vertex.js'
import type { CurveSource } from '../../report/csv.js'
import type { AnyFindings } from '../../report/report.js'
import type { Results } from '../../study/run.js'
import type { Extras } from '../../table/findings.js'
import { curveSourcesOf, findingsOf } from '../../table/findings.js'
import type { FileHost } from '../../table/host.js'
import type { ScannedTable } from '../../table/scanned.js'
import { type Inputs, studyFiles } from '../../table/study-files.js'
import { bytesOf, inputsOf, inputWarnings } from './files.js'
import { help } from './helper.js'
import { browserHost } from './host.js'
import { SECOND_FILES } from './options.js'
import type { Order, TableServices } from './protocol.js'
import { openSpillFile } from './spill-files.js'

/** From this size of input on, helpers are started before the first byte is read. */
const EARLY_START_BYTES = 16 << 20

interface Evaluated {
  host: FileHost
  order: Order
  extras: Extras
  results: Results<ScannedTable>
  curves: CurveSource[]
}

/** Set by `evaluate`. */
export let evaluated: Evaluated

export function tablesOf({ parts, options }: Order): Inputs {
  const tables: Inputs = { main: { parts: inputsOf(parts) } }
  for (const name of SECOND_FILES) {
    const given = options[name]
    if (!given) continue
    if (name === 'labels') tables.main.labels = inputsOf(given)
    else if (name === 'baseline')
      tables[name] = { name: given[0].name, bytes: () => bytesOf(given[0]) }
    else tables[name] = { parts: inputsOf(given) }
  }
  return tables
}

export function vertexAt(model: number, threshold: number): Vertex {
  const { sweep, totals, isReversed } = evaluated.curves[model]
  const cutoff = cutoffOf(
    isReversed ? -threshold : threshold,
    evaluated.results.study.plans[model].floatWidth,
  )
  const [tally] = sweep.talliesAt(Float64Array.of(cutoff))
  return { threshold, ...flaggedIn(tally, totals) }
}

/** Adds the warnings that come from the list of files, such as a file that is used twice. */
export function withInputWarnings(findings: AnyFindings, { parts, options }: Order): AnyFindings {
  findings.report.warnings.push(...inputWarnings(parts, options.chooseOn))
  return findings
}

export async function evaluateOn(
  host: FileHost,
  order: Order,
  extras: Extras,
): Promise<AnyFindings> {
  if (order.parts.reduce((sum, { blob }) => sum + blob.size, 0) >= EARLY_START_BYTES) host.helpers()
  const results = await studyFiles(tablesOf(order), order.options, host, extras)
  evaluated = { host, order, extras, results, curves: curveSourcesOf(results.study, host) }
  return withInputWarnings(findingsOf(results.study, results, order.options, host), order)
}

export const tableServices: TableServices = {
  help,

  evaluate: async (order, extras) =>
    evaluateOn(browserHost(order, await openSpillFile(order.spillName)), order, extras),

  pointAt(model, threshold) {
    const { table, plans } = evaluated.results.study
    if (table.setup.settings.hasNoLabels)
      throw invalidOption('The figures at a threshold need labels. Name them with label.', 'label')
    return operatingPointOf(vertexAt(model, threshold), plans[model])
  },
}
