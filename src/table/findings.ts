// Turns a study into findings: its report, plus what only a table with named columns can add.

import type { NamedModel, Study } from '../analyses/analysis.js'
import { withoutUndefined } from '../analyses/report.js'
import { withOwnThresholds } from '../analyses/reversed.js'
import { sweepOf } from '../engine/sweep.js'
import { isTask } from '../estimate/design.js'
import type { Gating } from '../gates/judge.js'
import { judgeGates } from '../gates/judge.js'
import { invalidOption } from '../input/options.js'
import { DEFAULT_BINS } from '../metrics/calibration.js'
import { choiceIn } from '../metrics/choice.js'
import { spell } from '../option-names.js'
import { valueFor } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { CurveSource } from '../report/csv.js'
import type {
  AnyFindings,
  FeaturesOnlyReport,
  MissingCount,
  TaskFindings,
} from '../report/report.js'
import type { Concluded } from '../study/conclude.js'
import type { Results } from '../study/run.js'
import { quoted } from '../text.js'
import { resampledMetrics } from './check-gates.js'
import { checkNotHardPredictions } from './columns.js'
import type { FileHost } from './host.js'
import { missingIn } from './scan-log.js'
import type { ScannedTable } from './scanned.js'
/** What a shell needs beyond the report. */
export type Extras = Pick<Settings, 'plots' | 'groups'>

export function withExtras(settings: Settings, extras: Extras, { plans }: Gating): Settings {
  // A gate looks at every group, however few are shown.
  const gatesGroups = plans.some(({ scope }) => scope.startsWith('group'))
  return {
    ...settings,
    ...extras,
    gatesGroups,
    ...(gatesGroups && extras.groups === 'largest' && { groups: 'streamed' }),
    ...(isTask(settings) && { plots: undefined }),
    metrics: resampledMetrics(settings, plans),
  }
}

/** Refuses gates on models if the table turns out to have no scores. */
export function gated(
  results: Results<ScannedTable>,
  gating: Gating,
): Results<ScannedTable> & { gating: Gating } {
  const { scores, setup } = results.study.table
  const ofModels = gating.plans.find(({ scope }) => scope !== 'report')
  if (ofModels && scores.length === 0 && !setup.settings.multiclass) {
    results.release()
    const message = `${spell('gate', quoted(ofModels.metric))} needs scores. Give ${spell('score')}, or leave it out.`
    throw invalidOption(message, 'gate', 'score')
  }
  return { ...results, gating }
}

/** A model, with what it takes to show its threshold and to say how that was set. */
function detailsOf({ table, models, plans, chosenOn }: Study, index: number): NamedModel {
  const { floatWidth } = plans[index]
  const isThresholdGiven =
    valueFor(table.setup.settings.threshold, models[index].score) !== undefined
  const model = { ...models[index], floatWidth, isThresholdGiven }
  const { flagged, highestUnflagged } = model
  const there = chosenOn?.plans[index].choice && chosenOn.models[index].flagged?.below
  // A threshold may be shortened for display only if it flags the same rows in both tables.
  const isAlike = chosenOn?.plans[index].floatWidth === floatWidth
  if (flagged && there !== undefined && highestUnflagged !== undefined && isAlike)
    model.flagged = { ...flagged, below: Math.max(there, highestUnflagged) }
  return withOwnThresholds(model)
}

export function findingsOf(
  study: Study<ScannedTable>,
  { report: concluded, allGroups, gating }: Omit<Concluded, 'release'> & { gating?: Gating },
  options: TableOptions,
  { engine }: Pick<FileHost, 'engine'>,
): AnyFindings {
  const { table, models: details, plans, chosenOn, training, reference } = study
  const { selection, log } = table
  const { rows, models, comparisons, groups, ids, multiclass, multilabel, warnings, ...rest } =
    concluded
  const { featureFindings, features, correlations, missingPatterns, duplicates, ...balance } = rest
  const hasScores = selection.scores.length > 0
  const { hasNoLabels } = table.setup.settings
  const isScoreGuessed =
    hasScores && !isTask(table.setup.settings) && !hasNoLabels && options.score === undefined
  if (isScoreGuessed) checkNotHardPredictions(table, selection, details[0].spread)
  const counts = { dropped: log.dropped, ...table.leftOut }
  const costFp = selection.costFp?.name ?? options.costFp
  const costFn = selection.costFn?.name ?? options.costFn
  const costs =
    costFp === undefined || costFn === undefined ? undefined : { falseAlarm: costFp, miss: costFn }
  const missing = log.missing.map((counts) => ({
    ...(multiclass || multilabel ? { column: counts.column } : counts),
    rows: missingIn(counts),
  })) as MissingCount[]
  const {
    beta,
    calibration,
    bins = DEFAULT_BINS.bins,
    binning = DEFAULT_BINS.binning,
  } = table.setup.settings
  const measuredWith = { beta, ...(calibration && { bins, binning }) }
  const judged =
    gating &&
    judgeGates(
      gating,
      {
        ...concluded,
        ...counts,
        ...measuredWith,
        ...{ costs, missing, weight: selection.weights?.name },
      },
      {
        allGroups,
        droppedGroups: log.droppedGroups,
        hasDefaultThreshold: (score) =>
          !choiceIn(options) &&
          (score === undefined ? options.threshold : valueFor(options.threshold, score)) ===
            undefined,
      },
    )
  const gates = options.min || judged?.gates.length ? judged?.gates : undefined
  const report = withoutUndefined({
    title: options.title,
    rows,
    ...counts,
    ...balance,
    label: (hasNoLabels ? undefined : selection.label?.name) as string,
    weight: selection.weights?.name,
    costs,
    ...measuredWith,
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
    missing: options.checks ? missing : undefined,
    gates,
    passed: gates?.every(({ passed }) => passed),
    warnings: [
      ...warnings,
      ...table.warnings,
      ...Object.entries({ chooseOn: chosenOn?.table, train: training?.table, reference }).flatMap(
        ([option, other]) =>
          (other?.warnings ?? [])
            .filter((warning) => !table.warnings.includes(warning))
            .map((warning) => `In ${spell(option)}: ${warning}`),
      ),
      ...(hasScores && !hasNoLabels && training?.models.length === 0
        ? [
            'The training rows lack the labels or the scores, so the fit of the models is not judged.',
          ]
        : []),
      ...(hasScores && reference?.scores.length === 0
        ? ['The reference lacks the scores, so only the drift of the features is measured.']
        : []),
      ...(reference && selection.where
        ? [
            `${spell('where')} does not filter the rows of ${spell('reference')}, so drift is measured from all of them.`,
          ]
        : []),
      ...(judged?.warnings ?? []),
    ],
  })
  const assumptions = {
    costFp,
    costFn,
    stratified: options.stratified,
    by: table.setup.slicings?.[0].by,
    slicings: table.setup.slicings,
    where: options.where === undefined ? undefined : [options.where].flat(),
    referenceGroup: options.referenceGroup,
    timeZone: options.timeZone,
    metrics: options.metrics,
    query: selection.query?.name,
    cluster: table.setup.settings.cluster && selection.cluster?.name,
    chooseOn: chosenOn?.table.name,
    unlabelled: options.unlabelled,
    train: training?.table.name,
    reference: reference?.name,
  }
  if (multiclass || multilabel)
    return { input: table.name, report, assumptions, plan: plans[0] } as unknown as TaskFindings
  if (!hasScores)
    return {
      input: table.name,
      report: { ...report, models: [] } as FeaturesOnlyReport,
      assumptions,
      hasNoScores: true,
    }
  return {
    input: table.name,
    report,
    assumptions,
    plan: plans[0],
    details: details.map((_, index) => detailsOf(study, index)),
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
