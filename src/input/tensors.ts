// The scores of every class in one typed array, row by row, as inference runtimes give them.

import type { Floats } from '../backend/points.js'
import { RocsweepError } from '../errors.js'
import { grouped } from '../text.js'
import { floatsOf } from './arrays.js'

function wrongShape(length: number, rows: number, classes?: number): RocsweepError {
  const found = length % rows === 0 ? ` (${grouped(rows)} × ${grouped(length / rows)})` : ''
  const scores = classes
    ? `${grouped(rows)} × ${grouped(classes)} = ${grouped(rows * classes)} scores, row by row`
    : `${grouped(rows)} × classes scores, row by row, with the \`classes\` option`
  const message = `There are ${grouped(rows)} labels but ${grouped(length)} outputs${found}. Give ${scores}, or one predicted class a row.`
  return new RocsweepError('LENGTH_MISMATCH', message)
}

/** One column for each class. float32 stays float32. */
export function columnsOfTensor(
  tensor: ArrayLike<number>,
  rows: number,
  classes?: number,
): Floats[] {
  if (!classes || tensor.length !== rows * classes) throw wrongShape(tensor.length, rows, classes)
  const scores = floatsOf('scores', tensor, tensor.length)
  const Column = scores instanceof Float32Array ? Float32Array : Float64Array
  const columns = Array.from({ length: classes }, () => new Column(rows))
  for (let row = 0, at = 0; row < rows; row++)
    for (let index = 0; index < classes; index++) columns[index][row] = scores[at++]
  return columns
}
