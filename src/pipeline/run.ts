// From files to their findings. The command line, the library and the page are thin shells over this.

import { choosingOptions } from '../analysis/plan.js'
import type { Sweep } from '../engine/sweep.js'
import type { Findings } from '../report/report.js'
import { type Extras, examineTable } from './examine.js'
import { findingsOf } from './findings.js'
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
    const findings = findingsOf(table, options, { chosenOn, training })
    return { findings, sweeps: table.sweeps, close: table.close }
  } catch (error) {
    table.close()
    throw error
  }
}
