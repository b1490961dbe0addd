// A machine's speed drifts, so contenders take turns, and each ratio is of times from the same round.
// A timer is { answer, peakBytes, time(), stop() }. With `rounds`, it sits out the later ones.
import { median } from './statistics.js'

export const ROUNDS = 7
/** For what is slow. */
export const FEW_ROUNDS = 3
/** A quick call is repeated until its turn has lasted this long. */
const TURN_MILLISECONDS = 300

async function takeTurn(timer) {
  const times = []
  const end = performance.now() + TURN_MILLISECONDS
  do times.push(await timer.time())
  while (performance.now() < end)
  return median(times)
}

/** Starts each timer, and gives it back with `times`, in milliseconds, one for each round. */
export async function inTurns(starts, rounds = ROUNDS) {
  const timers = []
  try {
    for (const start of starts) timers.push({ ...(await start()), times: [] })
    for (let round = 0; round < rounds; round++) {
      for (const timer of timers) {
        if (round < (timer.rounds ?? rounds)) timer.times.push(await takeTurn(timer))
      }
    }
    return timers
  } finally {
    for (const timer of timers) timer.stop?.()
  }
}

export const medianTime = ({ times }) => median(times)

/** How many times as long `slow` takes as `fast`. */
export const medianRatio = (slow, fast) =>
  median(slow.times.map((time, round) => time / fast.times[round]))
