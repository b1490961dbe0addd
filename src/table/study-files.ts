// From files to their findings. The command line, `evaluateFile` and the page are thin shells over this.

import type { Study } from '../analyses/analysis.js'
import { withoutUndefined } from '../analyses/report.js'
import { sweepOf } from '../engine/sweep.js'
import { runLater } from '../engine/work.js'
import { type Settings, settingsOf } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { CurveSource } from '../report/csv.js'
import { gatesOf, gateWarnings } from '../report/gates.js'
import type { AnyFindings } from '../report/report.js'
import type { Concluded } from '../study/conclude.js'
import { type Results, runStudy } from '../study/run.js'
import { checkGates } from './check-gates.js'
import { hardPredictionWarnings } from './columns.js'
import { fileTable, type ScannedFiles } from './file-table.js'
import type { FileHost } from './host.js'
import type { Files } from './input.js'

export interface Inputs {
  main: Files
  chooseOn?: Files
  train?: Files
}

/** What a shell needs beyond the report. */
export type Extras = Pick<Settings, 'plots' | 'groups'>

export function studyFiles(
  inputs: Inputs,
  options: TableOptions,
  host: FileHost,
  extras: Extras,
): Promise<Results<ScannedFiles>> {
  const settings = settingsOf(options)
  if (options.min)
    checkGates(
      host.engine.backend,
      options.min,
      settings,
      options.score !== undefined || !options.predicted,
    )
  const tableOf = (files: Files) => fileTable(files, options, host)
  const tables = {
    main: tableOf(inputs.main),
    chooseOn: inputs.chooseOn && tableOf(inputs.chooseOn),
    train: inputs.train && tableOf(inputs.train),
  }
  return runLater(
    runStudy(host, tables, {
      ...settings,
      ...extras,
      ...(settings.multiclass && { plots: undefined }),
    }),
  )
}

/** A study's report, with what only a file has to say. */
export function findingsOf(
  study: Study<ScannedFiles>,
  { report: concluded }: Pick<Concluded, 'report'>,
  options: TableOptions,
  { engine }: FileHost,
): AnyFindings {
  const { table, models: details, plans, chosenOn, training } = study
  const { selection, log } = table
  const { rows, models, comparisons, groups, ids, multiclass, warnings, ...balance } = concluded
  const isScoreGuessed = !multiclass && options.score === undefined
  const report = withoutUndefined({
    rows,
    dropped: log.dropped,
    ...table.leftOut,
    ...balance,
    label: selection.label?.name ?? '',
    weight: selection.weights?.name,
    backend: engine.backend.name,
    models,
    multiclass,
    comparisons,
    groups,
    ids,
    missing: options.checks ? log.missing : undefined,
    gates: options.min && gatesOf(options.min, multiclass ? [multiclass] : models),
    warnings: [
      ...warnings,
      ...table.warnings,
      ...(isScoreGuessed ? hardPredictionWarnings(table, selection, details[0].spread) : []),
      ...gateWarnings(options.min),
    ],
  })
  if (multiclass) return { input: table.name, report: { ...report, models: [], multiclass } }
  const assumptions = {
    costFp: selection.costFp?.name ?? options.costFp,
    costFn: selection.costFn?.name ?? options.costFn,
    stratified: options.stratified,
    by: table.setup.slicings?.[0].by,
    slicings: table.setup.slicings,
    where: options.where === undefined ? undefined : [options.where].flat(),
    referenceGroup: options.referenceGroup,
    query: selection.query?.name,
    cluster: selection.cluster?.name,
    chooseOn: chosenOn?.table.name,
    train: training?.table.name,
  }
  return { input: table.name, report, assumptions, plan: plans[0], details }
}

export function curveSourcesOf(
  { stored, models, plans }: Study,
  { engine }: FileHost,
): CurveSource[] {
  return models.map(({ score }, model) => ({
    score,
    sweep: sweepOf(engine, stored[model]),
    totals: plans[model].totals,
  }))
}
