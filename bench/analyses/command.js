// Runs a job on rocsweep's command line.
import { cli, peakBytesIn, reportingPeak } from '../contenders.js'
import { capture } from './capture.js'
import { flagsOf } from './jobs.js'
import { tablePath } from './tables.js'

/** With the points of the plots, the JSON has all that the text report computes. */
export const jsonFlags = ({ options }) =>
  options.classes || options.features ? ['--json'] : ['--json', '--plot-points']

const argumentsOf = (job, rows, flags) => [
  cli,
  tablePath(job.table, rows),
  ...flagsOf(job, rows),
  ...flags,
]

const memoryFlags = ({ memory }) => (memory ? ['--memory', memory] : [])

export async function timeTextReport(job, rows) {
  return (await capture(process.execPath, argumentsOf(job, rows, memoryFlags(job)))).milliseconds
}

const measured = new Map()

/** The output, time and peak RSS of one run. Tables that need the same run share it. */
export function measure(job, rows, flags) {
  const args = [...reportingPeak, ...argumentsOf(job, rows, flags)]
  const key = JSON.stringify(args)
  const withPeak = (result) => ({ ...result, peakBytes: peakBytesIn(result.stderr) })
  if (!measured.has(key)) measured.set(key, capture(process.execPath, args).then(withPeak))
  return measured.get(key)
}

/** The first number named `inner` after the key `outer`. The JSON may be too long to parse. */
export async function figureOf(job, rows, [outer, inner]) {
  const { ends } = await measure(job, rows, jsonFlags(job))
  const found = new RegExp(`"${outer}":.*?"${inner}":\\s*([^\\s,}]+)`, 's').exec(ends)
  if (!found) throw new Error(`The report has no ${inner} in ${outer}.`)
  return Number(found[1])
}

/** The figures that the job's peers must print. */
export async function answerOf(job, rows) {
  if (Array.isArray(job.answer)) return [await figureOf(job, rows, job.answer)]
  const { ends } = await measure(job, rows, [...jsonFlags(job), ...memoryFlags(job)])
  return job.answer(JSON.parse(ends))
}
