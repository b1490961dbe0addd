// A result's type follows its options: a section that was asked for is known to be there.

import type { MulticlassReport, MultilabelReport, Report } from '../report/report.js'

export type None = Record<never, never>

/** Options that keep their own type, and still may not have a misspelt name. */
export type Only<Given, Options> = Given & Record<Exclude<keyof Given, keyof Options>, never>

/** The options that are certain to be set. */
type GivenNames<Given> = {
  [Name in keyof Given]-?: undefined extends Given[Name]
    ? never
    : false extends Given[Name]
      ? never
      : Name
}[keyof Given]

type Chooser = 'best' | 'atPrecision' | 'atFpr' | 'atRecall' | 'top' | 'topShare'

/** For each key of a model, the options that add it. */
interface ModelSections {
  operatingPoint: 'threshold' | 'logits' | Chooser
  choice: Chooser
  partialAuc: 'maxFpr'
  calibration: 'calibration' | 'recalibrate'
  recalibration: 'recalibrate'
  weakSpots: 'find'
  mistakes: 'mistakes'
  netBenefit: 'netBenefit'
  expectedLoss: 'expectedLoss'
  deciles: 'deciles'
  distribution: 'checks'
  curves: 'plotPoints'
  training: 'train'
  drift: 'reference'
  queries: 'query'
  acrossGroups: 'by'
}

/** The sections that groups have too. */
type GroupSection =
  'operatingPoint' | 'partialAuc' | 'calibration' | 'netBenefit' | 'expectedLoss' | 'drift'

interface ReportSections {
  groups: 'by'
  ids: 'id'
  features: 'features'
  featureFindings: 'features'
  gates: 'gate' | 'min'
  passed: 'gate' | 'min'
}

type Brought<Sections, Given> = {
  [Key in keyof Sections]: [Sections[Key] & GivenNames<Given>] extends [never] ? never : Key
}[keyof Sections]

type IntervalKeys<Given> = Given extends { ci: 'bootstrap' }
  ? 'rocAucInterval' | 'averagePrecisionInterval'
  : Given extends { ci: 'delong' }
    ? 'rocAucInterval' | 'rocAucLogitInterval'
    : never

type With<Result, Keys> = Result & { [Key in Keys & keyof Result]-?: NonNullable<Result[Key]> }

export type ModelFor<Model, Given, Sections = keyof ModelSections> = With<
  Model,
  (Brought<ModelSections, Given> & Sections) | IntervalKeys<Given>
>

/** Follows a report down to its models, labels and classes. */
type WithModels<Result, Given, Sections> = {
  [Key in keyof Result]: Key extends 'models' | 'perLabel' | 'perClass'
    ? Result[Key] extends []
      ? []
      : Result[Key] extends (infer Model)[]
        ? ModelFor<Model, Given, Sections>[]
        : never
    : Key extends 'multiclass' | 'multilabel'
      ? WithModels<Result[Key], Given, Sections>
      : Key extends 'groups'
        ? NonNullable<Result[Key]> extends (infer Group)[]
          ? WithModels<Group, Given, GroupSection>[]
          : never
        : Result[Key]
}

export type ReportFor<Result, Given> = With<
  WithModels<Result, Given, keyof ModelSections>,
  Brought<ReportSections, Given>
>

export type TableReportFor<Given> = ReportFor<
  'multilabel' extends GivenNames<Given>
    ? MultilabelReport
    : [GivenNames<Given> & ('classes' | 'predicted')] extends [never]
      ? Report
      : MulticlassReport,
  Given
>
