// The worker's entry point. It keeps one table's rows; the page ends it to cancel or to free them.

import type { Study } from '../../analyses/analysis.js'
import { planOf } from '../../analyses/plan.js'
import { runLater } from '../../engine/work.js'
import { browserHost, filesOf } from '../../hosts/browser/host.js'
import { type Request, serve } from '../../hosts/channel.js'
import { checkOptions } from '../../input/options.js'
import { choiceFold } from '../../metrics/choice.js'
import { foldSweep } from '../../metrics/fold.js'
import { cutoffOf, flaggedIn } from '../../metrics/vertex.js'
import { checkTogether } from '../../options/conflicts.js'
import { TABLE_RULES } from '../../options/list.js'
import { settingsOf } from '../../options/settings.js'
import type { Progress, TableOptions } from '../../options/types.js'
import { CURVE_FILES, type CurveSource, curveCsv } from '../../report/csv.js'
import type { Findings } from '../../report/report.js'
import { conclude } from '../../study/conclude.js'
import type { ScannedFiles } from '../../table/file-table.js'
import type { FileHost } from '../../table/host.js'
import { curveSourcesOf, findingsOf, studyFiles } from '../../table/study-files.js'
import type { Message, Services, Tuning } from '../protocol.js'
import { previewOf } from './preview.js'
import { race } from './race.js'

const PROGRESS_MS = 150

const send = (message: Message) => postMessage(message)

let host: FileHost
let study: Study<ScannedFiles>
let curves: CurveSource[]
let asked: TableOptions

let reportedAt = 0

/** Painting every step would take the processor from the work. */
function onProgress(progress: Progress): void {
  if (performance.now() - reportedAt < PROGRESS_MS) return
  reportedAt = performance.now()
  send({ progress })
}

function tuned({ beta, costFp, costFn }: Tuning) {
  const options = { ...asked, beta, costFp, costFn }
  const settings = settingsOf(options)
  const plans = study.plans.map(({ isFloat32 }, model) => ({
    ...planOf(settings, curves[model].sweep.total),
    isFloat32,
  }))
  return { options, settings, plans }
}

const services: Services = {
  preview: (job) => previewOf(filesOf(job), job.options, browserHost(job.memory)),

  async evaluate(job) {
    asked = job.options
    checkOptions(asked, TABLE_RULES)
    checkTogether(asked)
    host = browserHost(job.memory, onProgress)
    const results = await studyFiles({ main: filesOf(job) }, asked, host, { plots: 'all' })
    study = results.study
    curves = curveSourcesOf(study, host)
    return findingsOf(study, results, asked, host)
  },

  vertexAt(model, threshold) {
    const { sweep, totals } = curves[model]
    const [tally] = sweep.talliesAt(
      Float64Array.of(cutoffOf(threshold, study.plans[model].isFloat32)),
    )
    return { threshold, ...flaggedIn(tally, totals) }
  },

  bestVertex(model, best, tuning) {
    const { totals, costs } = tuned(tuning).plans[model]
    return foldSweep(curves[model].sweep, choiceFold({ best }, totals, costs))
  },

  async revise(tuning) {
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
      Array.from(curveCsv(CURVE_FILES[name], curves), (text) => new Blob([text])),
      { type: 'text/csv' },
    ),

  race,
}

const answer = serve(services, send)
addEventListener('message', ({ data }: MessageEvent<Request>) => answer(data))
