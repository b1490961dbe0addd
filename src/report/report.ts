// The report of a file: one plain object, which every kind of output is made from.

import type { NamedModel } from '../analyses/analysis.js'
import type { FeatureReport } from '../analyses/features/report.js'
import type { Slicing } from '../analyses/groups/slicing.js'
import type {
  ModelReport,
  MulticlassGroup,
  MultilabelGroup,
  StudyReport,
} from '../analyses/report.js'
import type { BackendName } from '../backend/backend.js'
import type { Multiclass, Multilabel } from '../estimate/report.js'
import type { Gate } from '../gates/gate.js'
import type { Balance } from '../metrics/balance.js'
import type { ModelPlan } from '../metrics/model.js'

/** The rows that lack a value in one column, by class. */
export interface MissingCount {
  column: string
  /** With several classes or labels, this is the only count. */
  rows?: number
  positives: number
  negatives: number
  noLabel: number
}

/** Rows that are not among `rows`. */
export interface LeftOut {
  /** With `where`: those that did not match. */
  filtered?: number
  /** With `on`: scored rows that have no label, and labels that have no scored row. */
  unlabelled?: number
  unusedLabels?: number
}

interface FileReport extends LeftOut {
  title?: string
  rows: number
  /** Rows left out for a missing value. They are not among `rows`. */
  dropped: number
  /** The columns that were read. */
  label: string
  weight?: string
  /** What F-beta and calibration's bins were made with, so that a baseline can be checked. */
  beta?: number
  bins?: number
  binning?: 'quantile' | 'uniform'
  backend: BackendName
  gates?: Gate[]
  /** With gates: whether all of them passed. */
  passed?: boolean
  missing?: MissingCount[]
  warnings: string[]
}

export interface Report extends FileReport, StudyReport {
  /** As they were entered: each a number, or the name of a column. */
  costs?: Record<'falseAlarm' | 'miss', number | string>
}

type TaskReport = Pick<StudyReport, 'slicings' | 'search' | 'ids'> &
  Partial<FeatureReport> & { models: [] }

export interface MulticlassReport extends FileReport, TaskReport {
  multiclass: Multiclass<ModelReport>
  groups?: MulticlassGroup[]
}

export interface MultilabelReport
  extends Omit<FileReport, 'label'>,
    TaskReport,
    Pick<Report, 'costs'> {
  multilabel: Multilabel<ModelReport>
  groups?: MultilabelGroup[]
}

/** Of features alone, with no scores. The label, and the keys of its balance, need labels. */
export interface FeaturesOnlyReport
  extends Omit<FileReport, 'label'>,
    Partial<Omit<Balance, 'rows'>>,
    FeatureReport {
  label?: string
  models: []
}

export type AnyReport = Report | MulticlassReport | MultilabelReport | FeaturesOnlyReport

export interface SlicingSummary extends Slicing {
  /** How many groups it has. The report may hold only some. */
  groups?: number
}

/** The columns, constants and files behind the figures. */
export interface Assumptions
  extends Partial<Record<'by' | 'cluster' | 'query' | 'chooseOn' | 'train' | 'reference', string>> {
  /** `by` is the first of these. */
  slicings?: SlicingSummary[]
  where?: string[]
  referenceGroup?: string
  timeZone?: string
  /** The figures to show, in place of the usual ones. */
  metrics?: readonly string[]
  stratified?: boolean
  unlabelled?: 'drop' | 'negative'
  costFp?: number | string
  costFn?: number | string
}

/** The report, with what plots and prose need besides. All of it is plain data. */
export interface Findings {
  input: string
  report: Report
  assumptions: Assumptions
  plan: ModelPlan
  /** One for each model. */
  details: NamedModel[]
  /** Drift alone was measured: the report has no `label`, and its models only `score` and `drift`. */
  hasNoLabels?: true
}

export interface MulticlassFindings extends Pick<Findings, 'input' | 'assumptions' | 'plan'> {
  report: MulticlassReport
}

export interface MultilabelFindings extends Omit<MulticlassFindings, 'report'> {
  report: MultilabelReport
}

export type TaskFindings = MulticlassFindings | MultilabelFindings

export interface FeaturesOnlyFindings {
  input: string
  report: FeaturesOnlyReport
  assumptions: Pick<Assumptions, 'where' | 'train' | 'reference'>
  hasNoScores: true
}

export type AnyFindings = Findings | MulticlassFindings | MultilabelFindings | FeaturesOnlyFindings

export function hasNoScores(findings: AnyFindings): findings is FeaturesOnlyFindings {
  return 'hasNoScores' in findings
}

export function isMultilabel(findings: AnyFindings): findings is MultilabelFindings {
  return 'multilabel' in findings.report
}

export function isBinary(findings: AnyFindings): findings is Findings {
  return !isMulticlass(findings) && !isMultilabel(findings) && !hasNoScores(findings)
}

export function isMulticlass(findings: AnyFindings): findings is MulticlassFindings {
  return 'multiclass' in findings.report
}
