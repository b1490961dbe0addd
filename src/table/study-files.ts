// From files to their findings. The command line, `evaluateFile` and the page are thin shells over this.

import type { NamedModel, Study } from '../analyses/analysis.js'
import { type MulticlassGroup, withoutUndefined } from '../analyses/report.js'
import { withOwnThresholds } from '../analyses/reversed.js'
import { sweepOf } from '../engine/sweep.js'
import { runLater } from '../engine/work.js'
import { Baseline } from '../gates/baseline.js'
import { type Gating, judgeGates } from '../gates/judge.js'
import { invalidOption } from '../input/options.js'
import { choiceIn } from '../metrics/choice.js'
import { valueFor } from '../options/per-model.js'
import { type Settings, settingsOf } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { CurveSource } from '../report/csv.js'
import type { AnyFindings, CovariatesReport } from '../report/report.js'
import type { Concluded } from '../study/conclude.js'
import { type Results, runStudy } from '../study/run.js'
import { quoted } from '../text.js'
import { checkGates } from './check-gates.js'
import { checkNotHardPredictions } from './columns.js'
import { mayMeanAll } from './covariates.js'
import { allFeaturesOf, fileTable, type ScannedFiles } from './file-table.js'
import type { FileHost } from './host.js'
import type { Files } from './input.js'

export interface Inputs {
  main: Files
  chooseOn?: Files
  train?: Files
  reference?: Files
  /** A stored report. */
  baseline?: { name: string; bytes(): Promise<Uint8Array> }
}

/** What a shell needs beyond the report. */
export type Extras = Pick<Settings, 'plots' | 'groups'>

export async function gatingOf(
  { baseline: file }: Inputs,
  options: TableOptions,
  settings: Settings,
  { engine }: FileHost,
): Promise<Gating> {
  const plans = checkGates(engine.backend, options, settings, !!file)
  const baseline = file && new Baseline(file.name, await file.bytes())
  for (const plan of plans) baseline?.check(plan, [options.score ?? []].flat())
  return { plans, baseline }
}

export async function studyFiles(
  inputs: Inputs,
  options: TableOptions,
  host: FileHost,
  extras: Extras,
): Promise<Results<ScannedFiles> & { gating: Gating }> {
  const settings = settingsOf(options)
  const gating = await gatingOf(inputs, options, settings, host)
  const tableOf = (files: Files) => fileTable(files, options, host)
  const all = mayMeanAll(options)
    ? await allFeaturesOf(inputs.main, options, settings, host)
    : undefined
  const trainingTable = (files: Files) =>
    all
      ? fileTable({ ...files, mayLackFeatures: true }, { ...options, features: all.names }, host)
      : tableOf(files)
  const tables = {
    main: tableOf(inputs.main),
    chooseOn: inputs.chooseOn && tableOf(inputs.chooseOn),
    train: inputs.train && trainingTable(inputs.train),
    reference:
      inputs.reference &&
      fileTable(inputs.reference, { ...options, where: undefined, on: undefined }, host),
  }
  // A gate looks at every group, however few are shown.
  const gatesGroups = gating.plans.some(({ scope }) => scope.startsWith('group'))
  const results = await runLater(
    runStudy(host, tables, {
      ...settings,
      ...extras,
      gatesGroups,
      rowIds: all?.rowIds,
      ...(gatesGroups && extras.groups === 'largest' && { groups: 'listed' }),
      ...((settings.multiclass || settings.multilabel) && { plots: undefined }),
    }),
  )
  const { scores, setup } = results.study.table
  const ofModels = gating.plans.find(({ scope }) => scope !== 'report')
  if (ofModels && scores.length === 0 && !setup.settings.multiclass) {
    results.release()
    const message = `--gate ${quoted(ofModels.metric)} needs scores. Give --score, or leave it out.`
    throw invalidOption(message, 'gate', 'score')
  }
  return { ...results, gating }
}

/** A model, with what it takes to show its threshold and to say how that was set. */
function detailsOf(
  { models, plans, chosenOn }: Study,
  index: number,
  { threshold }: TableOptions,
): NamedModel {
  const { floatWidth } = plans[index]
  const isThresholdGiven = valueFor(threshold, models[index].score) !== undefined
  const model = { ...models[index], floatWidth, isThresholdGiven }
  const { flagged, highestUnflagged } = model
  const there = chosenOn?.models[index].flagged?.below
  // A shorter threshold must flag the same rows in both tables, which must then read it alike.
  const isAlike = chosenOn?.plans[index].floatWidth === floatWidth
  if (flagged && there !== undefined && highestUnflagged !== undefined && isAlike)
    model.flagged = { ...flagged, below: Math.max(there, highestUnflagged) }
  return withOwnThresholds(model)
}

/** A study's report, with what only a file has to say. */
export function findingsOf(
  study: Study<ScannedFiles>,
  { report: concluded, allGroups, gating }: Omit<Concluded, 'release'> & { gating?: Gating },
  options: TableOptions,
  { engine }: FileHost,
): AnyFindings {
  const { table, models: details, plans, chosenOn, training, reference } = study
  const { selection, log } = table
  const { rows, models, comparisons, groups, ids, multiclass, multilabel, warnings, ...rest } =
    concluded
  const { featureFindings, features, correlations, missingPatterns, duplicates, ...balance } = rest
  const hasScores = selection.scores.length > 0
  const { hasNoLabels } = table.setup.settings
  const isScoreGuessed = hasScores && !multiclass && !hasNoLabels && options.score === undefined
  if (isScoreGuessed) checkNotHardPredictions(table, selection, details[0].spread)
  const counts = { dropped: log.dropped, ...table.leftOut }
  const costFp = selection.costFp?.name ?? options.costFp
  const costFn = selection.costFn?.name ?? options.costFn
  const costs =
    costFp === undefined || costFn === undefined ? undefined : { falseAlarm: costFp, miss: costFn }
  const judged =
    gating &&
    judgeGates(
      gating,
      { ...concluded, ...counts, ...{ costs, weight: selection.weights?.name } },
      {
        allGroups,
        droppedGroups: log.droppedGroups,
        hasDefaultThreshold: (score = '') =>
          !choiceIn(options) && valueFor(options.threshold, score) === undefined,
      },
    )
  const report = withoutUndefined({
    title: options.title,
    rows,
    ...counts,
    ...balance,
    label: (hasNoLabels ? undefined : selection.label?.name) as string,
    weight: selection.weights?.name,
    costs,
    backend: engine.backend.name,
    models,
    multiclass,
    multilabel,
    comparisons,
    groups,
    ids,
    featureFindings,
    features,
    correlations,
    missingPatterns,
    duplicates,
    missing: options.checks ? log.missing : undefined,
    gates: options.min || judged?.gates.length ? judged?.gates : undefined,
    warnings: [
      ...warnings,
      ...table.warnings,

      ...(hasScores && !hasNoLabels && training?.models.length === 0
        ? [
            'The training rows lack the labels or the scores, so the fit of the models is not judged.',
          ]
        : []),
      ...(hasScores && reference?.scores.length === 0
        ? ['The reference lacks the scores, so only the drift of the covariates is measured.']
        : []),

      ...(reference && selection.where
        ? [
            '--where does not filter the rows of --reference, so drift is measured from all of them.',
          ]
        : []),
      ...(judged?.warnings ?? []),
    ],
  })
  if (multiclass) {
    const sliced = report as Omit<typeof report, 'groups'> & { groups?: MulticlassGroup[] }
    return { input: table.name, report: { ...sliced, models: [], multiclass } }
  }
  if (multilabel) return { input: table.name, report: { ...report, models: [], multilabel } }
  const assumptions = {
    costFp,
    costFn,
    stratified: options.stratified,
    by: table.setup.slicings?.[0].by,
    slicings: table.setup.slicings,
    where: options.where === undefined ? undefined : [options.where].flat(),
    referenceGroup: options.referenceGroup,
    query: selection.query?.name,
    cluster: table.setup.settings.cluster && selection.cluster?.name,
    chooseOn: chosenOn?.table.name,
    train: training?.table.name,
    reference: reference?.name,
  }
  if (!hasScores)
    return {
      input: table.name,
      report: { ...report, models: [] } as CovariatesReport,
      assumptions,
      hasNoScores: true,
    }
  return {
    input: table.name,
    report,
    assumptions,
    plan: plans[0],
    details: details.map((_, index) => detailsOf(study, index, options)),
    ...(hasNoLabels && { hasNoLabels }),
  }
}

export function curveSourcesOf(
  { stored, models, plans }: Study,
  { engine }: FileHost,
): CurveSource[] {
  return models.map(({ score, isReversed }, model) => ({
    score,
    isReversed,
    sweep: sweepOf(engine, stored[model]),
    totals: plans[model].totals,
  }))
}
