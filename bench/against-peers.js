import {
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printFailure,
  printHeader,
  printRow,
} from './markdown.js'
import { assertSameAnswer } from './statistics.js'
import { FEW_ROUNDS, inTurns, medianRatio, medianTime, ROUNDS } from './turns.js'

const COLUMNS = [
  'Work',
  'Rows',
  'Peer',
  'Peer time',
  'rocsweep time',
  'Speed-up',
  'Over JS backend',
  'Peer RSS',
  'rocsweep RSS',
]
const SLOW = ['scikit-learn', 'pandas + scikit-learn', 'pROC', 'the JS backend']

const roundsOf = ({ name }) => (SLOW.includes(name) ? FEW_ROUNDS : ROUNDS)

async function compare(workload, rows) {
  const { title, js, peers, rounds = Math.max(...peers.map(roundsOf)) } = workload
  const input = workload.input(rows)
  const timerOf = (contender) => async () => ({
    name: contender.name,
    rounds: roundsOf(contender),
    ...(await contender.start(input)),
  })
  // A peer that cannot start takes no turns, and leaves the others their rows.
  const peerTimerOf = (peer) => () =>
    timerOf(peer)().catch((error) => ({ name: peer.name, rounds: 0, error }))
  const starts = [timerOf(workload.ours), ...peers.map(peerTimerOf), ...(js ? [timerOf(js)] : [])]
  const [ours, ...timers] = await inTurns(starts, rounds)
  for (const { name, error } of timers) {
    if (error) printFailure([title, formatCount(rows), name], error, COLUMNS)
  }
  const others = timers.filter(({ error }) => !error)
  for (const { name, answer } of others) assertSameAnswer(`${title}, ${name}`, answer, ours.answer)
  const overJs = js ? formatRatio(medianRatio(others.pop(), ours)) : ''
  for (const peer of others) {
    printRow([
      title,
      formatCount(rows),
      peer.name,
      formatTime(medianTime(peer)),
      formatTime(medianTime(ours)),
      formatRatio(medianRatio(peer, ours)),
      overJs,
      formatBytes(peer.peakBytes),
      formatBytes(ours.peakBytes),
    ])
  }
}

/** `givenRows` replaces each workload's own number of rows. */
export async function printPeers(workloads, givenRows) {
  const note = `Arrays: one call. Files: the whole process. RSS is the peak. There are ${ROUNDS} rounds, but ${FEW_ROUNDS} for scikit-learn, pandas, pROC, the JS backend, Zstandard and the CSV on one thread.`
  printHeader('Against peers', note, COLUMNS)
  for (const workload of workloads) {
    await compare(workload, givenRows ?? workload.rows).catch((error) =>
      printFailure([workload.title], error, COLUMNS),
    )
  }
}
