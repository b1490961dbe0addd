// Times each job against its peers, or against rocsweep itself where it has none.
import {
  formatCount,
  formatRatio,
  formatTime,
  printFailure,
  printHeader,
  printMeasured,
  printRow,
} from '../markdown.js'
import { benchPath, python, startTimer } from '../process.js'
import { assertSameAnswer } from '../statistics.js'
import { FEW_ROUNDS, inTurns, medianRatio, medianTime } from '../turns.js'
import { capture } from './capture.js'
import { answerOf, figureOf, timeTextReport } from './command.js'
import { defaultReport, jobs } from './jobs.js'
import { tablePath } from './tables.js'

const TIMER_LIMIT_MILLISECONDS = 180_000
const COLUMNS = ['Work', 'Peer', 'Peer time', 'rocsweep time', 'Speed-up']
const OWN_COLUMNS = ['Work', 'Against', 'That takes', 'This takes', 'Ratio']

export const fewerRows = (rows) => Math.max(1000, Math.round(rows / 100))

const textTimer = (job, rows) => () => ({ time: () => timeTextReport(job, rows) })

/** The peers that agree with rocsweep. These untimed runs also fill the page cache. */
async function checkedPeers(job, rows) {
  const expected = await answerOf(job, rows)
  const script = benchPath('analyses/analyse_file.py')
  const peers = []
  for (const name of job.peers) {
    const start = () =>
      capture(python, [script, job.name, name, tablePath(job.chooseOn ?? job.table, rows)])
    try {
      assertSameAnswer(name, [JSON.parse((await start()).ends)].flat(), expected)
      peers.push(() => ({ name, time: async () => (await start()).milliseconds }))
    } catch (error) {
      printFailure([job.title, name], error, COLUMNS)
    }
  }
  return peers
}

async function againstPeers(job, rows) {
  const starts = [textTimer(job, rows), ...(await checkedPeers(job, rows))]
  const [ours, ...peers] = await inTurns(starts, FEW_ROUNDS)
  for (const peer of peers) {
    const times = [peer, ours].map(medianTime).map(formatTime)
    printRow([job.title, peer.name, ...times, formatRatio(medianRatio(peer, ours))])
  }
}

async function againstDefaultReport(job, rows) {
  const area = (each) => figureOf(each, rows, ['models', 'rocAuc'])
  const answer = [await area(job), await figureOf(job, rows, ['ids', 'distinct'])]
  assertSameAnswer(job.name, answer, [await area(defaultReport), rows])
  return againstWholeTable(job, rows)
}

async function againstWholeTable(job, rows) {
  const timers = await inTurns([
    textTimer({ ...defaultReport, table: job.table }, rows),
    textTimer(job, rows),
  ])
  return [
    'The default report',
    ...timers.map(medianTime).map(formatTime),
    formatRatio(medianRatio(timers[1], timers[0])),
  ]
}

async function againstFewerRows({ table, options }, rows) {
  const sizes = [fewerRows(rows), rows]
  const starts = sizes.map((size) => () => {
    const call = JSON.stringify({ path: tablePath(table, size), options })
    const args = [benchPath('analyses/time-bootstrap.js'), call]
    return startTimer(process.execPath, args, { timeout: TIMER_LIMIT_MILLISECONDS })
  })
  const [small, large] = (await inTurns(starts, FEW_ROUNDS)).map(({ times }, at) => ({
    times: times.map((time) => time / sizes[at]),
  }))
  return [
    `Itself on ${formatCount(sizes[0])} rows`,
    ...[small, large].map((timer) => `${formatTime(medianTime(timer))} a row`),
    formatRatio(medianRatio(large, small)),
  ]
}

async function againstGroups(job, rows) {
  const users = jobs.find(({ name }) => name === 'users')
  const answer = await figureOf(job, rows, ['queries', 'rocAuc'])
  assertSameAnswer(job.name, [answer], [await figureOf(users, rows, users.answer)])
  const timers = await inTurns([textTimer(users, rows), textTimer(job, rows)], FEW_ROUNDS)
  const ratio = formatRatio(medianRatio(timers[1], timers[0]))
  return ['`--by user`', ...timers.map(medianTime).map(formatTime), ratio]
}

const OWN_COMPARISONS = {
  segments: againstWholeTable,
  find: againstWholeTable,
  queries: againstGroups,
  ids: againstDefaultReport,
  replicates: againstFewerRows,
}

export async function printSpeed(chosen, rows) {
  const withPeers = chosen.filter(({ peers }) => peers)
  if (withPeers.length > 0) {
    const note = `${formatCount(rows)} rows of Parquet. Whole processes on all cores, in ${FEW_ROUNDS} rounds. rocsweep prints its whole text report, and the peer only the figures that are compared.`
    printHeader('Analyses against peers', note, COLUMNS)
  }
  for (const job of withPeers) {
    await againstPeers(job, rows).catch((error) =>
      printFailure([job.title, job.peers.join(', ')], error, COLUMNS),
    )
  }

  const others = chosen.filter(({ name }) => name in OWN_COMPARISONS)
  if (others.length > 0) {
    const note = `${formatCount(rows)} rows, on all cores. All are whole processes, but the bootstrap is a warm \`evaluateFile\` call, less one without it, so that starting and reading do not count.`
    printHeader('Analyses against rocsweep itself', note, OWN_COLUMNS)
  }
  for (const job of others) {
    await printMeasured(job.title, OWN_COLUMNS, () => OWN_COMPARISONS[job.name](job, rows))
  }
}
