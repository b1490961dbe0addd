// Counts past 2^32 rows, reached by sweeping a few rows below a very large tally.
import { expect, test } from 'vitest'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { sumOf } from '../../src/backend/sum.js'
import { blocksOf, withSweep } from '../../src/engine/sweep.js'
import { emptyTally } from '../../src/engine/tallies.js'
import { foldBlocks } from '../../src/metrics/fold.js'
import { rankingFold } from '../../src/metrics/ranking.js'
import { Sums } from '../../src/metrics/statistic.js'

test.each(['wasm', 'js'])('pair counts stay exact past 2^64 on %s', (name) => {
  const [negatives, positives] = [6_000_000_001, 5_000_000_003]
  const above = {
    ...emptyTally(),
    negatives,
    positives,
    fp: sumOf(negatives),
    tp: sumOf(positives),
  }
  const hugeTie = { size: 1, thresholds: [NaN, 9], tp: [0, positives], fp: [0, negatives] }
  const rows = { classes: Uint8Array.of(0, 0, 1, 1), keys: Float64Array.of(0.1, 0.4, 0.35, 0.8) }
  const fold = rankingFold({ negative: negatives + 2, positive: positives + 2, weighted: false })

  const part = withSweep(startStudyBackend(name), rows, (sweep) => {
    const ranges = () => [...sweep.ranges()].map((range) => ({ ...range, above }))
    return foldBlocks(fold, [hugeTie, ...blocksOf({ ...sweep, ranges })])
  })
  const pairs = new Sums(part).getExactly(0)
  expect(pairs).toBe(BigInt(negatives) * BigInt(positives) + 2n * (2n * BigInt(positives) + 3n))
  expect(pairs).toBeGreaterThan(2n ** 64n)
  expect(fold.finish(part).rocAuc).toBeCloseTo(0.5 + 1 / negatives - 1 / positives, 15)
})
