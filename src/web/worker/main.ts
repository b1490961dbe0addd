// The page's worker: that of rocsweep/browser, with what only the page needs.

import { planOf } from '../../analyses/plan.js'
import { runLater } from '../../engine/work.js'
import { browserHost } from '../../hosts/browser/host.js'
import { listen } from '../../hosts/browser/main-thread.js'
import { evaluated, tableServices, tablesOf, vertexAt } from '../../hosts/browser/services.js'
import { choiceFold } from '../../metrics/choice.js'
import { foldSweep } from '../../metrics/fold.js'
import { settingsOf } from '../../options/settings.js'
import { CURVE_FILES, curveCsv } from '../../report/csv.js'
import type { Findings } from '../../report/report.js'
import { conclude } from '../../study/conclude.js'
import { findingsOf } from '../../table/study-files.js'
import type { Services, Tuning } from '../protocol.js'
import { previewOf } from './preview.js'
import { race } from './race.js'

function tuned({ beta, costFp, costFn }: Tuning) {
  const { study, curves } = evaluated
  const options = { ...evaluated.options, beta, costFp, costFn }
  const settings = settingsOf(options)
  const plans = study.plans.map(({ isFloat32 }, model) => ({
    ...planOf(settings, curves[model].sweep.total, study.models[model].score),
    isFloat32,
  }))
  return { options, settings, plans }
}

const services: Services = {
  ...tableServices,
  vertexAt,

  preview: (order) => previewOf(tablesOf(order).main, order.options, browserHost(order)),

  bestVertex(model, best, tuning) {
    const { totals, costs } = tuned(tuning).plans[model]
    return foldSweep(evaluated.curves[model].sweep, choiceFold({ best }, totals, costs))
  },

  async revise(tuning) {
    const { study, host } = evaluated
    const { options, settings, plans } = tuned(tuning)
    const models = study.models.map((model, index) => {
      const { vertex, best } = tuning.points[index]
      return { ...model, flagged: vertex, choice: best && { best } }
    })
    const table = { ...study.table, setup: { ...study.table.setup, settings } }
    const revised = { ...study, table, plans, models }
    const concluded = await runLater(conclude(host, revised))
    concluded.release()
    return findingsOf(revised, concluded, options, host) as Findings
  },

  curve: (name) =>
    new Blob(
      Array.from(curveCsv(CURVE_FILES[name], evaluated.curves), (text) => new Blob([text])),
      { type: 'text/csv' },
    ),

  race,
}

listen(services)
