// The worker's entry point. It keeps one table's rows; the page ends it to cancel or to free them.

import { planOf } from '../../analysis/plan.js'
import { RocsweepError } from '../../errors.js'
import { checkOptions } from '../../input/options.js'
import { choiceFold } from '../../metrics/choice.js'
import { foldSweep } from '../../metrics/fold.js'
import { flaggedIn } from '../../metrics/vertex.js'
import { type ExaminedTable, examineTable } from '../../pipeline/examine.js'
import { findingsOf } from '../../pipeline/findings.js'
import { runMulticlass } from '../../pipeline/multiclass.js'
import type { Progress } from '../../pipeline/options.js'
import {
  asksForMulticlass,
  checkTogether,
  TABLE_RULES,
  type TableOptions,
} from '../../pipeline/options.js'
import { CURVE_FILES, curveCsv } from '../../report/csv.js'
import type { Message, Request, Services, Tuning } from '../protocol.js'
import { browserHost, filesOf } from './host.js'
import { previewOf } from './preview.js'
import { race } from './race.js'

const PROGRESS_MS = 150

const send = (message: Message) => postMessage(message)

let table: ExaminedTable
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
  return { options, plan: planOf(options, table.sweeps[0].total, table.plan.sampled.weighted) }
}

const services: Services = {
  preview: (job) => previewOf(filesOf(job), job.options, browserHost(job.memory)),

  async evaluate(job) {
    asked = job.options
    checkOptions(asked, TABLE_RULES)
    checkTogether(asked)
    const host = browserHost(job.memory)
    const options: TableOptions = { ...asked, onProgress }
    if (asksForMulticlass(options)) return runMulticlass(filesOf(job), options, host)
    table = await examineTable(filesOf(job), options, host, { plots: 'all' })
    return findingsOf(table, asked)
  },

  vertexAt(model, threshold) {
    const [tally] = table.sweeps[model].talliesAt(Float64Array.of(threshold))
    return { threshold, ...flaggedIn(tally, table.plan.totals) }
  },

  bestVertex(model, best, tuning) {
    const { totals, costs } = tuned(tuning).plan
    return foldSweep(table.sweeps[model], choiceFold({ best }, totals, costs))
  },

  revise(tuning) {
    const { options, plan } = tuned(tuning)
    const models = table.models.map((model, index) => {
      const { vertex, best } = tuning.points[index]
      return { ...model, flagged: vertex, choice: best && { best } }
    })
    return findingsOf({ ...table, plan, models }, options)
  },

  curve(name) {
    const models = table.sweeps.map((sweep, model) => ({
      sweep,
      score: table.models[model].score,
      totals: table.plan.totals,
    }))
    return new Blob(
      Array.from(curveCsv(CURVE_FILES[name], models), (text) => new Blob([text])),
      { type: 'text/csv' },
    )
  },

  race,
}

async function answer({ name, args }: Request): Promise<Message> {
  try {
    return { result: await (services[name] as (...args: unknown[]) => unknown)(...args) }
  } catch (error) {
    if (error instanceof RocsweepError)
      return { error: { code: error.code, message: error.message } }
    // A RangeError is how a browser refuses memory.
    return {
      error: {
        code: error instanceof RangeError ? 'LIMIT_EXCEEDED' : undefined,
        message: String(error),
      },
    }
  }
}

let answered = Promise.resolve()
addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answered = answered.then(async () => send(await answer(data)))
})
