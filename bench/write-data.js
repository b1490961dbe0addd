// Usage: node write-data.js PATH ROWS. Writes the standard data in the form that PATH's name says.
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { drawWeights, shapes } from './shapes.js'

const LINES_PER_WRITE = 65_536

function writeCsv(file, rows) {
  const { labels, scores } = shapes.standard(rows)
  writeFileSync(file, 'id,label,score\n')
  for (let start = 0; start < rows; start += LINES_PER_WRITE) {
    let text = ''
    for (let row = start; row < Math.min(rows, start + LINES_PER_WRITE); row++) {
      text += `${row},${labels[row]},${scores[row]}\n`
    }
    writeFileSync(file, text)
  }
}

// A column is its bare bytes, with its NumPy type as the extension.
const writers = {
  'labels.uint8': (file, rows) => writeFileSync(file, shapes.standard(rows).labels),
  'scores.float64': (file, rows) => writeFileSync(file, shapes.standard(rows).scores),
  'scores.float32': (file, rows) =>
    writeFileSync(file, new Float32Array(shapes.standard(rows).scores)),
  'weights.float64': (file, rows) => writeFileSync(file, drawWeights(rows)),
  'scores.csv': writeCsv,
}

const [path, rows] = process.argv.slice(2)
// An interrupted run must not leave a short file to be taken as cached.
const partial = `${path}.${process.pid}`
const file = openSync(partial, 'w')
writers[basename(path)](file, Number(rows))
closeSync(file)
renameSync(partial, path)
