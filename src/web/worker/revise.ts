// Evaluates the worker's table with other thresholds and costs, from the stored rows where they serve.

import { withOwnThresholds } from '../../analyses/reversed.js'
import { runLater } from '../../engine/work.js'
import type { Order } from '../../hosts/browser/protocol.js'
import {
  evaluated,
  evaluateOn,
  tablesOf,
  vertexAt,
  withInputWarnings,
} from '../../hosts/browser/services.js'
import { choiceIn } from '../../metrics/choice.js'
import { checkTogether } from '../../options/conflicts.js'
import { checkModelNames, valueFor } from '../../options/per-model.js'
import { settingsOf } from '../../options/settings.js'
import type { FileOptions } from '../../options/types.js'
import { findingsOf } from '../../table/findings.js'
import type { FileHost } from '../../table/host.js'
import { gatingOf } from '../../table/study-files.js'
import { type Services, TUNED, type Tuning } from '../protocol.js'
import { givingWay } from './giving-way.js'

/** Results whose rows were let go, for a reading that then failed or was stopped. */
let released: unknown

function orderFor(tuning: Tuning): Order {
  const { order } = evaluated
  const all = [...Object.entries(order.options), ...TUNED.map((name) => [name, tuning[name]])]
  const options = Object.fromEntries(
    [...new Map(all as [string, unknown][])].filter(([, value]) => value !== undefined),
  )
  checkTogether(options as FileOptions)
  return { ...order, options }
}

/** Columns of costs are stored with the rows, and so is what expected loss makes of any cost. */
function needsReading({ options }: Order): boolean {
  const stored = evaluated.order.options
  const hasOtherCosts = (['costFp', 'costFn'] as const).some(
    (name) =>
      options[name] !== stored[name] &&
      (options.expectedLoss ||
        [options[name], stored[name]].some((cost) => typeof cost === 'string')),
  )
  return released === evaluated.results || !!options.chooseOn || hasOtherCosts || !isTunable()
}

/** Without labels or scores, it is the reading that refuses a threshold. */
function isTunable(): boolean {
  const { settings, scores } = evaluated.results.study.table.setup
  return scores > 0 && !settings.hasNoLabels && !settings.multilabel
}

function sweepAgain(host: FileHost, { options }: Order) {
  const { results } = evaluated
  const settings = settingsOf(options)
  checkModelNames(
    settings,
    results.study.models.map(({ score }) => score),
  )
  const changes = Object.fromEntries(TUNED.map((name) => [name, settings[name]]))
  return runLater(results.sweepAgain(host, changes))
}

export const verticesFor: Services['verticesFor'] = async (tuning) => {
  const order = orderFor(tuning)
  if (needsReading(order)) return undefined
  if (choiceIn(tuning)) {
    const study = await givingWay(evaluated.host, (host) => sweepAgain(host, order))
    return study?.models.map((model) => withOwnThresholds(model).flagged)
  }
  return evaluated.curves.map(({ score }, model) => {
    const threshold = valueFor(tuning.threshold, score)
    return threshold === undefined ? undefined : vertexAt(model, threshold)
  })
}

export const revise: Services['revise'] = (tuning) =>
  givingWay(evaluated.host, async (host) => {
    const { results, extras } = evaluated
    const order = orderFor(tuning)
    const { options } = order
    if (needsReading(order)) {
      // Two copies of the rows may not fit.
      results.release()
      released = results
      return evaluateOn(host, order, extras)
    }
    const gating = await gatingOf(tablesOf(order), options, settingsOf(options), host)
    const study = await sweepAgain(host, order)
    const concluded = await runLater(results.concludeAgain(host, study))
    return withInputWarnings(findingsOf(study, { ...concluded, gating }, options, host), order)
  })
