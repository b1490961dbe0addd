// The findings, with what the page knows and the options cannot say.

import { type AnyFindings, isBinary } from '../../report/report.js'
import { pathsOf } from './paths.js'
import { currentState } from './state.js'
import { keptChoice } from './tuning.js'

/** A folder has its name, and a threshold that was kept from a rule counts as chosen, and not as given. */
export function asShown(findings: AnyFindings): AnyFindings {
  const paths = pathsOf(currentState(), 'main')
  const input = paths.length === 1 ? paths[0] : findings.input
  if (!isBinary(findings)) return { ...findings, input }
  const names = findings.report.models.map(({ score }) => score)
  const models = findings.report.models.map((model) => ({
    ...model,
    choice: model.choice ?? keptChoice(model.score, names),
  }))
  return { ...findings, input, report: { ...findings.report, models } }
}
