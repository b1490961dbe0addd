// Lets each analysis add to the report of a table that has been swept.

import type { Conclusion, Study } from '../analyses/analysis.js'
import { analysesFor } from '../analyses/list.js'
import type { GroupReport } from '../analyses/report.js'
import type { Holding } from '../engine/pass.js'
import type { Steps } from '../engine/work.js'
import { printable } from '../text.js'
import type { Host } from './host.js'
import { checkpoint, runJob } from './jobs.js'

export interface Concluded extends Pick<Holding, 'release'> {
  report: Conclusion['report']
  /** Every group, where the report has only the largest. It can be read until `release`. */
  allGroups?: () => Iterable<GroupReport>
}

/** It leaves the scan's results unchanged, so the table can be swept and concluded again. */
export function* conclude(host: Host, study: Study): Steps<Concluded> {
  const { setup, rows, collected } = study.table
  const held: Pick<Holding, 'release'>[] = []
  const concluded: Concluded = {
    // The first analysis fills in the rest.
    report: { rows } as Concluded['report'],
    release() {
      for (const holding of held.splice(0)) holding.release()
    },
  }
  const { report } = concluded
  const ofTable = [...(study.warnings ?? [])]
  const ofModels = study.models.map((): string[] => [])
  const shared = {
    study,
    settings: setup.settings,
    engine: host.engine,
    resultBytes: host.resultBytes,
    report,
    whole: { ...study.whole },
    hold(holding) {
      held.push(holding)
      return holding
    },
    warn(warning, model) {
      if (!warning) return
      if (model === undefined) ofTable.push(warning)
      else
        ofModels[model].push(
          study.models[model].score
            ? `${printable(study.models[model].score)}: ${warning}`
            : warning,
        )
    },
    *run(pass, job) {
      const outcome = yield* runJob(host, pass, job, rows)
      if (job.shapes) held.push(outcome)
      else outcome.release()
      return outcome
    },
    pause: (stage, fraction) => checkpoint(host, stage, rows, fraction),
    listGroups(groups) {
      concluded.allGroups = groups
    },
  } satisfies Partial<Conclusion>

  try {
    const analyses = analysesFor(setup)
    const conclusions = analyses.map((_, index) => ({ ...shared, collected: collected[index] }))
    for (const [index, { check }] of analyses.entries()) yield* check?.(conclusions[index]) ?? []
    for (const [index, { conclude }] of analyses.entries())
      yield* conclude(conclusions[index]) ?? []
  } catch (error) {
    concluded.release()
    throw error
  }
  report.models ??= []
  report.warnings = [...ofTable, ...ofModels.flat()]
  return concluded
}
