// A column of scores that is given as the predicted classes.

import { expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'

const { write } = workspace()
const scores = (length: number, mark: string) =>
  Array.from({ length }, (_, row) => `${row % 2};0${mark}${10_001 + row}\n`).join('')

test.each([
  [500, '.', 'INVALID_INPUT'],
  [500, ',', 'INVALID_INPUT'],
  [5000, '.', 'TOO_MANY_CLASSES'],
])(
  '%i scores with "%s" are refused, with the column and the remedy',
  async (length, mark, code) => {
    const file = write('scores.csv', `label;p\n${scores(length, mark)}`)
    await expect(evaluateFile(file, { predicted: 'p' })).rejects.toMatchObject({
      code,
      file,
      column: 'p',
      options: ['predicted', 'score', 'classes'],
      message: expect.stringMatching(/column "p": the predictions hold 0[.,]10001, .* as --score/),
    })
  },
)

test.each([
  ['labels', '0.5;1.5\n1;1\n1.5;0.5\n1;1\n', undefined],
  ['given', '1;0.5\n1;1\n2;1\n2;2\n', [0.5, 1, 2]],
])('fractions are classes where they are %s', async (_, rows, classes) => {
  const file = write('grades.csv', `label;p\n${rows}`)
  const { multiclass } = await evaluateFile(file, { predicted: 'p', classes })
  expect(multiclass.accuracy).toBe(0.5)
})
