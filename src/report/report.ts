// The report: one plain object, which every kind of output is made from.

import type { BackendName } from '../backend/backend.js'
import type { Balance } from '../metrics/balance.js'
import type { Totals } from '../metrics/fold.js'
import type { Model, ModelFigures } from '../metrics/model.js'
import type { Vertex } from '../metrics/outline.js'
import { classWarnings, modelWarnings } from '../metrics/warnings.js'
import { printable } from '../text.js'

export interface ModelReport extends ModelFigures {
  /** The column that holds the model's scores. */
  score: string
}

export interface Report extends Balance {
  /** Rows left out for a missing value. They are not among `rows`. */
  dropped: number
  /** The columns that were read. */
  label: string
  weight?: string
  backend: BackendName
  models: ModelReport[]
  warnings: string[]
}

/** The report, with what plots and prose need besides. */
export interface Findings {
  input: string
  report: Report
  totals: Totals
  outlines: Vertex[][]
}

export interface Evidence extends Pick<Report, 'dropped' | 'label' | 'weight' | 'backend'> {
  input: string
  balance: Balance
  totals: Totals
  models: (Model & { score: string })[]
}

export function findingsOf({
  input,
  balance,
  totals,
  models,
  dropped,
  ...columns
}: Evidence): Findings {
  const { rows, ...classes } = balance
  const warnings = models.flatMap((model) =>
    modelWarnings(model).map((warning) => `${printable(model.score)}: ${warning}`),
  )
  return {
    input,
    report: {
      rows,
      dropped,
      ...classes,
      ...columns,
      models: models.map(({ score, figures }) => ({ score, ...figures })),
      warnings: [...classWarnings(totals), ...warnings],
    },
    totals,
    outlines: models.map(({ outline }) => outline ?? []),
  }
}
