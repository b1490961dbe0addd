import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, python, runForJson } from './process.js'
import { assertSameAnswer, median } from './statistics.js'

const FEW_ROWS = 1000

export function onPandas(manyRows) {
  const note =
    "The peer is scikit-learn's `roc_auc_score`, and `evaluate` makes the whole default report of a DataFrame. The first call starts the engine. The other times are medians of the later calls."
  printHeader('From Python', note, ['Work', 'Rows', 'Peer', 'First call', 'Later', 'Speed-up'])
  for (const work of ['roc_auc_score', 'evaluate']) {
    for (const rows of [FEW_ROWS, manyRows]) {
      const args = [benchPath('on_pandas.py'), work, rows, rows > FEW_ROWS ? 5 : 200].map(String)
      const [ours, peer] = runForJson(python, args)
      assertSameAnswer('rocsweep and scikit-learn', ours.answer, peer.answer)
      const [ourTime, peerTime] = [ours, peer].map(({ times }) => median(times.slice(1)))
      printRow([
        `\`${work}\``,
        formatCount(rows),
        ...[peerTime, ours.times[0], ourTime].map(formatTime),
        formatRatio(peerTime / ourTime),
      ])
    }
  }
}
