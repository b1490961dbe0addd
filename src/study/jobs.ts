// Runs a pass: cuts each store into spans, and gives each to a free thread, this one included.

import type { Job, Outcome, Pass, Runner, Stage } from '../engine/pass.js'
import { runningTotalsOf, type Span } from '../engine/ranges.js'
import { widthOf } from '../engine/rows.js'
import type { Stored } from '../engine/store.js'
import { rowsAt } from '../engine/tallies.js'
import { type Steps, type Work, wait } from '../engine/work.js'
import { joinStores, Workspace } from '../engine/workspace.js'
import { Backlogs } from './backlog.js'
import type { Helper, Host } from './host.js'

/** Below this many rows, a thread takes longer to start than it saves. */
export const MIN_THREADED_ROWS = 1 << 18
/** Tasks start large, to save messages, and shrink, so that the threads finish together. */
const TASK_ROWS = { most: 1 << 19, least: 1 << 15, shareOfRest: 1 / 8 }
/** Limits the number of tasks, since each one's summary is held until the job ends. */
const MAX_FULL_TASKS = 256
/** The most values that are copied to a helper that shares no memory. */
const MAX_SENT_VALUES = 1 << 21
const PAUSE_MS = 15

/** A started helper may have one task queued behind the one that it is running. */
const backlogLimit = ({ hasStarted }: Pick<Helper, 'hasStarted'>) => (hasStarted ? 1 : -1)

let lastId = 0

/** An id for a job or a scan, by which other threads can be told to free its stores. */
export const nextId = () => ++lastId

/** A store's spans and their rows, from the highest keys down. Threads do not affect them. */
export function spansOf(
  { stored, spans: picked }: { stored: Stored; spans?: Span[] },
  fullTasks = MAX_FULL_TASKS,
): [Span, rows: number][] {
  const totals = runningTotalsOf(stored)
  if (picked)
    return picked.map((span) => [span, rowsAt(totals, span.start) - rowsAt(totals, span.end)])
  const { least, shareOfRest } = TASK_ROWS
  const spans: [Span, rows: number][] = []
  let rest = rowsAt(totals, 0)
  const most = Math.max(TASK_ROWS.most, rest / fullTasks)
  for (let end = stored.cuts.length + 1; rest > 0; ) {
    const before = rest
    const after = Math.max(0, rest - Math.min(most, Math.max(least, rest * shareOfRest)))
    let start = end
    while (rest > after) rest -= rowsAt(stored.tallies, --start)
    spans.push([{ start, end }, before - rest])
    end = start
  }
  return spans
}

/** Does work on this thread, with a checkpoint whenever it has run for a while. */
function* withPauses<Result>(work: Work<Result>, checkpoint: () => Steps): Steps<Result> {
  try {
    for (let pausedAt = performance.now(); ; ) {
      const step = work.next()
      if (step.done) return step.value
      if (performance.now() - pausedAt < PAUSE_MS) continue
      yield* checkpoint()
      pausedAt = performance.now()
    }
  } finally {
    work.return(undefined as Result)
  }
}

export function checkpoint(host: Host, stage: Stage, rows: number, fraction: number): Steps {
  return wait(host.checkpoint(() => ({ stage, rows, fraction })))
}

/** `tableRows` is used only to report progress. */
export function* runJob<Plan, Summary, Given>(
  host: Host,
  pass: Pass<Plan, Summary, Given>,
  job: Job<Plan, Given>,
  tableRows: number,
): Steps<Outcome<Summary>> {
  if (host.runJob) return yield* wait(host.runJob(pass, job))
  const { inputs, shapes = {}, effort = 1, share: [from, to] = [0, 1] } = job
  const id = nextId()
  const spans = inputs.map((input) => spansOf(input))
  const total = spans.flat().reduce((sum, [, rows]) => sum + rows, 0)
  const helpers = total * effort >= MIN_THREADED_ROWS ? host.helpers() : []
  const begun = new Set<Helper>()
  const backlogs = new Backlogs()
  const workspace = new Workspace(host.engine, shapes, true)
  function release(): void {
    workspace.release()
    for (const helper of begun) helper.ask('release', id)
  }
  let handedOut = 0
  const pause = () =>
    checkpoint(host, pass.stage, tableRows, from + (to - from) * (handedOut / total || 0))

  try {
    const answers: (Summary | Promise<Summary>)[][] = inputs.map(() => [])
    for (const [input, { stored, plan, given }] of inputs.entries()) {
      for (const [span, rows] of spans[input]) {
        const own = given?.[answers[input].length] as Given
        const able =
          rows * widthOf(stored) > MAX_SENT_VALUES
            ? helpers.filter((each) => !each.storeIn)
            : helpers
        const helper = backlogs.leastBusy(able, backlogLimit)
        if (helper) {
          helper.storeIn?.(workspace)
          if (!begun.has(helper))
            helper.ask('beginJob', id, pass.name, {
              shapes,
              inputs: inputs.map(({ stored, plan }) => ({ stored, plan })),
            })
          begun.add(helper)
          const answer = helper.ask('runTask', input, span, own) as Promise<Summary>
          backlogs.add(helper, 1, answer)
          answers[input].push(answer)
        } else
          answers[input].push(
            yield* withPauses(pass.run({ stored, span, plan, given: own, workspace }), pause),
          )
        handedOut += rows
        yield* pause()
      }
    }
    // Each thread stores its last rows without waiting for the others.
    const others = Array.from(begun, (helper) => helper.ask('finishJob'))
    const stores = [workspace.finish()]
    const summaries: Summary[][] = inputs.map(() => [])
    for (const [input, own] of answers.entries())
      for (const answer of own) summaries[input].push(yield* wait(answer))
    for (const other of others) stores.push(yield* wait(other))
    return { summaries, stores: joinStores(stores), release }
  } catch (error) {
    release()
    throw error
  }
}

/** The caller must release the outcome of any job that has `shapes`. */
export function runnerOf(host: Host, tableRows: number): Runner {
  return function* run(pass, job) {
    const outcome = yield* runJob(host, pass, job, tableRows)
    if (!job.shapes) outcome.release()
    return outcome
  }
}
