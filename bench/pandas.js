import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, python, runForJson } from './process.js'
import { assertSameAnswer, median } from './statistics.js'

export function onPandas(rows) {
  const note =
    "The whole default report of a DataFrame, with Node's start. The peer is scikit-learn's `roc_auc_score`. Medians of three turns."
  printHeader('From pandas', note, ['Rows', 'Peer time', 'rocsweep time', 'Speed-up'])
  const [ours, peer] = runForJson(python, [benchPath('on_pandas.py'), String(rows)])
  assertSameAnswer('rocsweep and scikit-learn', ours.answer, peer.answer)
  const [ourTime, peerTime] = [ours, peer].map(({ times }) => median(times))
  printRow([
    formatCount(rows),
    formatTime(peerTime),
    formatTime(ourTime),
    formatRatio(peerTime / ourTime),
  ])
}
