// The report of a file: one plain object, which every kind of output is made from.

import type { NamedModel } from '../analyses/analysis.js'
import type { Multiclass, StudyReport } from '../analyses/report.js'
import type { BackendName } from '../backend/backend.js'
import type { ModelPlan } from '../metrics/model.js'
import type { Gate } from './gates.js'

/** The rows that lack a value in one column, by class. */
export interface MissingCount {
  column: string
  positives: number
  negatives: number
  noLabel: number
}

interface FileReport {
  rows: number
  /** Rows left out for a missing value. They are not among `rows`. */
  dropped: number
  /** The columns that were read. */
  label: string
  weight?: string
  backend: BackendName
  gates?: Gate[]
  warnings: string[]
}

export interface Report extends FileReport, StudyReport {
  missing?: MissingCount[]
}

export interface MulticlassReport extends FileReport {
  models: []
  multiclass: Multiclass
}

/** The columns, constants and files behind the figures. */
export interface Assumptions
  extends Partial<Record<'by' | 'cluster' | 'chooseOn' | 'train', string>> {
  stratified?: boolean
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
}

export interface MulticlassFindings {
  input: string
  report: MulticlassReport
}

export type AnyFindings = Findings | MulticlassFindings

export function isMulticlass(findings: AnyFindings): findings is MulticlassFindings {
  return 'multiclass' in findings.report
}
