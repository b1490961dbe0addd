import { dataFile } from './cache.js'
import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, python, runForJson } from './process.js'
import { assertSameAnswer } from './statistics.js'

/** Twice the standard rows, once each: the peer takes minutes. */
export function onSpark(standardRows) {
  const rows = 2 * standardRows
  const note =
    'A Parquet file on `local[2]`, after a warm-up of each. The peer is `BinaryClassificationEvaluator` with `numBins=0`.'
  printHeader('On Spark', note, ['Rows', 'Peer time', 'rocsweep time', 'Speed-up'])
  const [ours, peer] = runForJson(python, [
    benchPath('on_spark.py'),
    dataFile('snappy.parquet', rows),
  ])
  assertSameAnswer('rocsweep and Spark', ours.answer, peer.answer)
  printRow([
    formatCount(rows),
    formatTime(peer.times[0]),
    formatTime(ours.times[0]),
    formatRatio(peer.times[0] / ours.times[0]),
  ])
}
