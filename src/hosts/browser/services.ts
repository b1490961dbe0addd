// What every worker does: it evaluates one table, and keeps its rows until it is ended.

import type { Study } from '../../analyses/analysis.js'
import { invalidOption } from '../../input/options.js'
import { operatingPointOf } from '../../metrics/decision.js'
import { cutoffOf, flaggedIn, type Vertex } from '../../metrics/vertex.js'
import type { TableOptions } from '../../options/types.js'
import type { CurveSource } from '../../report/csv.js'
import type { ScannedFiles } from '../../table/file-table.js'
import type { FileHost } from '../../table/host.js'
import { curveSourcesOf, findingsOf, type Inputs, studyFiles } from '../../table/study-files.js'
import { bytesOf, inputsOf, inputWarnings } from './files.js'
import { browserHost } from './host.js'
import { SECOND_FILES } from './options.js'
import type { Order, TableServices } from './protocol.js'
import { openSpillFile } from './spill-files.js'

interface Evaluated {
  host: FileHost
  options: TableOptions
  study: Study<ScannedFiles>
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
    evaluated.study.plans[model].isFloat32,
  )
  const [tally] = sweep.talliesAt(Float64Array.of(cutoff))
  return { threshold, ...flaggedIn(tally, totals) }
}

export const tableServices: TableServices = {
  async evaluate(order, extras) {
    const { parts, options } = order
    const host = browserHost(order, await openSpillFile(order.spillName))
    const results = await studyFiles(tablesOf(order), options, host, extras)
    const { study } = results
    evaluated = { host, options, study, curves: curveSourcesOf(study, host) }
    const findings = findingsOf(study, results, options, host)
    findings.report.warnings.push(...inputWarnings(parts, options.chooseOn))
    return findings
  },

  pointAt(model, threshold) {
    const { table, plans } = evaluated.study
    if (table.setup.settings.hasNoLabels)
      throw invalidOption('The figures at a threshold need labels. Name them with label.', 'label')
    return operatingPointOf(vertexAt(model, threshold), plans[model])
  },
}
