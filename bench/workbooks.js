import { dataFile } from './cache.js'
import { cli, peakBytesIn, reportingPeak } from './contenders.js'
import { convertedFile } from './formats.js'
import { formatBytes, formatCount, formatTime, printHeader, printRow } from './markdown.js'
import { run, runForJson } from './process.js'
import { assertSameAnswer } from './statistics.js'

/** All that a sheet holds below its header. */
const FULL_HEIGHT = 2 ** 20 - 1
const WORKBOOKS = {
  'A few shared strings': 'few-strings.xlsx',
  'A different shared string in each row': 'many-strings.xlsx',
}

export function workbookFiles(standardRows) {
  const rows = Math.min(standardRows, FULL_HEIGHT)
  return Object.entries(WORKBOOKS).map(([text, name]) => ({
    rows,
    text,
    path: convertedFile(name, rows),
  }))
}

export function workbooks(standardRows) {
  const note = 'The default report of one generated sheet, as a whole process, timed once.'
  printHeader('Workbooks', note, ['Rows', 'Text', 'Time', 'Peak RSS'])
  const figures = ({ rows, models: [model] }) => [rows, model.rocAuc]
  for (const { rows, text, path } of workbookFiles(standardRows)) {
    const ofCsv = runForJson(process.execPath, [cli, dataFile('scores.csv', rows), '--json'])
    const args = [...reportingPeak, cli, path, '--json', '--plot-points']
    const { stdout, stderr, milliseconds } = run(process.execPath, args)
    assertSameAnswer('the workbook and the CSV', figures(JSON.parse(stdout)), figures(ofCsv))
    printRow([formatCount(rows), text, formatTime(milliseconds), formatBytes(peakBytesIn(stderr))])
  }
}
