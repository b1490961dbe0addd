// Aborts each job at several moments, and keeps the longest wait.
import { formatCount, formatTime, printHeader, printMeasured } from '../markdown.js'
import { benchPath } from '../process.js'
import { capture } from './capture.js'
import { optionsOf } from './jobs.js'
import { tablePath } from './tables.js'

const PERCENTS = [10, 60]
const COLUMNS = ['Work', 'Whole call', 'Longest wait', 'Aborted at', 'Rejected']

async function call(job, rows, abortAt) {
  const given = JSON.stringify({
    path: tablePath(job.table, rows),
    options: optionsOf(job, rows),
    abortAt,
  })
  const { ends } = await capture(process.execPath, [benchPath('analyses/time-abort.js'), given])
  return JSON.parse(ends)
}

async function longestWait(job, rows) {
  const whole = (await call(job, rows)).milliseconds
  const waits = []
  for (const percent of PERCENTS) {
    const abortAt = Math.round((whole * percent) / 100)
    const { milliseconds, wasAborted } = await call(job, rows, abortAt)
    // From when the abort was due: a busy event loop delays the call of abort() itself.
    const wait = milliseconds - abortAt
    // A run that was over by then says nothing.
    if (wasAborted || wait > 0) waits.push({ percent, wait: Math.max(0, wait), wasAborted })
  }
  if (waits.length === 0) throw new Error('Every call ended before its abort was due.')
  const [{ wait, percent }] = waits.toSorted((a, b) => b.wait - a.wait)
  const rejected = waits.filter(({ wasAborted }) => wasAborted).length
  return [formatTime(whole), formatTime(wait), `${percent}%`, `${rejected} of ${waits.length}`]
}

export async function printAborts(jobs, rows) {
  const calls = jobs.filter(({ commandOnly }) => !commandOnly)
  if (calls.length === 0) return
  const note = `\`evaluateFile\` on ${formatCount(rows)} rows, aborted at ${PERCENTS.join('% and ')}% of its time, each in a new process. The wait runs from when \`abort()\` was due until the promise settles. A call that does not reject has run to its end.`
  printHeader('Aborting an analysis', note, COLUMNS)
  for (const job of calls) await printMeasured(job.title, COLUMNS, () => longestWait(job, rows))
}
