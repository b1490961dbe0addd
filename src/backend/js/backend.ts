import { type Backend, type Loaded, MAX_ROWS, type Sum, type Tally } from '../backend.js'
import { lazily } from '../lazily.js'
import { addAll, addTo } from '../sum.js'
import { createPartitioner } from './partition.js'
import { createSorter } from './sort.js'

export function createJsBackend(): Backend {
  const floats = () => new Float64Array(MAX_ROWS + 1)
  const columns = { keys: floats(), weights: floats(), costs: floats() }
  const thresholds = floats()
  const totals = { tp: floats(), fp: floats() }
  const costs = { tp: floats(), fp: floats() }
  const sorter = createSorter()
  const { scores, rows } = sorter

  function sort({ negatives, positives }: Loaded): void {
    sorter.sort(columns.keys, negatives + positives)
    // NaN differs from every score, so it closes the last tie.
    scores[negatives + positives] = NaN
  }

  function sweepCounts({ negatives, positives }: Loaded, above: Tally): number {
    const { tp, fp } = totals
    tp[0] = above.positives
    fp[0] = above.negatives
    let size = 0
    for (let rank = 0, seen = 0; rank < negatives + positives; rank++) {
      seen += +(rows[rank] >= negatives)
      if (scores[rank] === scores[rank + 1]) continue
      thresholds[++size] = scores[rank] + 0
      tp[size] = tp[0] + seen
      fp[size] = fp[0] + (rank + 1 - seen)
    }
    return size
  }

  function sweepSums(loaded: Loaded, column: Float64Array, into: typeof totals, above: Sum[]) {
    const [fp, tp] = above.map((sum) => ({ ...sum }))
    into.tp[0] = tp.value + tp.error
    into.fp[0] = fp.value + fp.error
    let size = 0
    for (let rank = 0; rank < loaded.negatives + loaded.positives; rank++) {
      addTo(rows[rank] >= loaded.negatives ? tp : fp, column[rows[rank]])
      if (scores[rank] === scores[rank + 1]) continue
      thresholds[++size] = scores[rank] + 0
      into.tp[size] = tp.value + tp.error
      into.fp[size] = fp.value + fp.error
    }
    return size
  }

  return {
    name: 'js',
    columns,
    order: rows,
    ...createPartitioner(columns),
    addUp: (sum, field, start, end) => addAll(sum, columns[field], start, end),

    spare: lazily(createJsBackend),

    sort(count) {
      sorter.sort(columns.keys, count)
      return scores
    },

    sweep(loaded, above) {
      sort(loaded)
      const size = loaded.fields.includes('weights')
        ? sweepSums(loaded, columns.weights, totals, [above.fp, above.tp])
        : sweepCounts(loaded, above)
      const hasCosts = loaded.fields.includes('costs')
      if (hasCosts) sweepSums(loaded, columns.costs, costs, [above.fpCost, above.tpCost])
      return { size, thresholds, tp: totals.tp, fp: totals.fp, costs: hasCosts ? costs : undefined }
    },

    keepTurns(size) {
      const { tp, fp } = totals
      let kept = 0
      for (let point = 1, tpStep = tp[1] - tp[0], fpStep = fp[1] - fp[0]; point < size; point++) {
        const nextTpStep = tp[point + 1] - tp[point]
        const nextFpStep = fp[point + 1] - fp[point]
        // Always written and sometimes kept, since a branch here would often be mispredicted.
        thresholds[kept + 1] = thresholds[point]
        tp[kept + 1] = tp[point]
        fp[kept + 1] = fp[point]
        kept += +(nextTpStep !== tpStep) | +(nextFpStep !== fpStep)
        tpStep = nextTpStep
        fpStep = nextFpStep
      }
      return kept
    },

    countPairs(loaded) {
      sort(loaded)
      const { negatives, positives } = loaded
      let pairs = 0
      for (let rank = 0, seen = 0, tieStart = 0, above = 0; rank < negatives + positives; rank++) {
        seen += +(rows[rank] >= negatives)
        if (scores[rank] === scores[rank + 1]) continue
        pairs += (rank + 1 - tieStart - (seen - above)) * (seen + above)
        tieStart = rank + 1
        above = seen
      }
      return pairs
    },
  }
}
