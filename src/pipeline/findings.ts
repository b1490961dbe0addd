import { type Companions, conclude, withoutUndefined } from '../analysis/conclude.js'
import { gatesOf, gateWarnings } from '../report/gates.js'
import type { Findings, Report } from '../report/report.js'
import type { ExaminedTable } from './examine.js'
import type { TableOptions } from './options.js'

/** A study's report, with what only a file has to say. */
export function findingsOf(
  table: ExaminedTable,
  options: TableOptions,
  companions: Partial<Record<keyof Companions, ExaminedTable>> = {},
): Findings {
  const {
    selection,
    ledger,
    sweeps: [{ backend }],
  } = table
  const { rows, models, comparisons, groups, ids, warnings, ...balance } = conclude(
    backend,
    table,
    options,
    companions,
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
    warnings: [...warnings, ...table.warnings, ...gateWarnings(options.min)],
  })
  const assumptions = {
    costFp: selection.costFp?.name ?? options.costFp,
    costFn: selection.costFn?.name ?? options.costFn,
    by: selection.by?.name,
    cluster: selection.cluster?.name,
    chooseOn: companions.chosenOn?.name,
    train: companions.training?.name,
  }
  return { input: table.name, report, assumptions, plan: table.plan, details: table.models }
}
