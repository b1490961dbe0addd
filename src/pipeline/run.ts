// From files to their findings. The command line, the library and the page are thin shells over this.

import { conclude, withoutUndefined } from '../analysis/conclude.js'
import { choosingOptions } from '../analysis/plan.js'
import type { Sweep } from '../engine/sweep.js'
import { gatesOf } from '../report/gates.js'
import type { Findings, Report } from '../report/report.js'
import { type Extras, examineTable } from './examine.js'
import type { Host } from './host.js'
import type { Files } from './opening.js'
import { readingOptions, type TableOptions } from './options.js'

export interface Inputs {
  main: Files
  chooseOn?: Files
  train?: Files
}

/** The findings, and the rows behind them, which are held until `close`. */
export interface Run {
  findings: Findings
  sweeps: Sweep[]
  close(): void
}

/** Examines other rows that the same models have scored, and lets them go. */
async function examineOther(files: Files | undefined, options: TableOptions, host: Host) {
  const table = files && (await examineTable(files, options, host))
  table?.close()
  return table
}

export async function run(
  inputs: Inputs,
  options: TableOptions,
  host: Host,
  plots?: Extras['plots'],
): Promise<Run> {
  const { costFp, costFn, id } = options
  const reading = readingOptions(options)
  const chosenOn = await examineOther(
    inputs.chooseOn,
    { ...reading, ...choosingOptions(options), costFp, costFn },
    host,
  )
  const training = await examineOther(inputs.train, { ...reading, id }, host)
  const table = await examineTable(inputs.main, options, host, { chosenOn, plots })
  try {
    const { backend } = host.engine
    const { selection, ledger } = table
    const { rows, models, comparisons, groups, ids, warnings, ...balance } = conclude(
      backend,
      table,
      options,
      { chosenOn, training },
    )
    const report: Report = withoutUndefined({
      rows,
      dropped: ledger.dropped,
      ...balance,
      label: selection.label.name,
      weight: selection.weights?.name,
      backend: backend.name,
      models,
      comparisons,
      groups,
      ids,
      missing: options.checks ? ledger.missing : undefined,
      gates: options.min && gatesOf(options.min, models),
      warnings,
    })
    const assumptions = {
      costFp: selection.costFp?.name ?? costFp,
      costFn: selection.costFn?.name ?? costFn,
      by: selection.by?.name,
      cluster: selection.cluster?.name,
      chooseOn: chosenOn?.name,
      train: training?.name,
    }
    const findings = {
      input: table.name,
      report,
      assumptions,
      plan: table.plan,
      details: table.models,
    }
    return { findings, sweeps: table.sweeps, close: table.close }
  } catch (error) {
    table.close()
    throw error
  }
}
