import { tablePath } from './analyses/tables.js'
import { formatCount, formatRatio, formatTime, printHeader, printRow } from './markdown.js'
import { benchPath, python, runForJson } from './process.js'
import { assertSameAnswer } from './statistics.js'
import { medianRatio, medianTime } from './turns.js'

const rowsOf = (standardRows) => 2 * standardRows

export const sparkTable = (standardRows) => tablePath('segments.parquet', rowsOf(standardRows))

export function onSpark(standardRows) {
  const rows = rowsOf(standardRows)
  const note = `${formatCount(rows)} rows of Parquet in 100 segments, on \`local[2]\`, in 2 rounds after a warm-up. rocsweep computes its whole report, and the peer each segment's exact ROC AUC by window functions.`
  printHeader('On Spark', note, ['Peer', 'Peer time', 'rocsweep time', 'Speed-up'])
  const [ours, ...peers] = runForJson(python, [benchPath('on_spark.py'), sparkTable(standardRows)])
  for (const peer of peers) {
    assertSameAnswer(`rocsweep and ${peer.name}`, ours.answer, peer.answer)
    printRow([
      `By ${peer.name}`,
      formatTime(medianTime(peer)),
      formatTime(medianTime(ours)),
      formatRatio(medianRatio(peer, ours)),
    ])
  }
}
