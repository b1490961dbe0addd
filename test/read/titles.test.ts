import { expect, test } from 'vitest'
import { readColumns } from '../support/tables.js'

const TABLE = `label,score,shop,day\n${'1,0.9,a,3\n0,0.1,b,4\n'.repeat(10)}`
const SCORES = Array(10).fill([0.9, 0.1]).flat()

test.each([
  ['a narrower table', 'label,score\n1,0.1\n0,0.9\n', 2],
  ['a wider table', 'Results\n\na,b,c,d,e,f\n1,2,3,4,5,6\n', 4],
  ['a row without a header', '1,0.1\n', 1],
  ['one column', 'p\n0.1\n0.9\n', 2],
  ['labels that are words', 'y,p\nill,0.1\nwell,0.9\nill,0.3\n', 2],
  ['rows of mostly words', 'id,y,p\nu1,ill,0.1\nu2,well,0.9\nu3,ill,0.3\n', 2],
  ['ids and scores', 'id,score\nu1,0.1\nu2,0.9\n', 2],
  ['words alone', 'shop,town\na,Oslo\n', 2],
  ['another delimiter', 'label;score\n1;0.1\n', 2],
])('%s above the header is refused, until it is skipped', async (_, above, line) => {
  const skip = above.split('\n').length - 1
  expect((await readColumns(above + TABLE)).error).toMatch(
    new RegExp(`line ${line}: .* header on line ${skip + 1}\\..*--skip ${skip} `),
  )
  expect((await readColumns(above + TABLE, { skip })).scores).toEqual(SCORES)
})

test.each([
  'Fraud model\n2024\n',
  'Exported,2024-05-01,12:30\n',
  'Rows,200,Threshold,0.5\n',
  'seed,7\nfolds,5\nthreshold,0.5\nrate,0.01\n',
  'seed,7,,\nfolds,5,,\nthreshold,0.5,,\n',
  'shop,all\nthreshold,0.5\n',
  'Scores of 1,000 orders\nPage 1 of 2\n',
  '# 1,0.1\n# 0,0.9\n# 1,0.3\n',
])('the titles %j are skipped', async (above) => {
  expect((await readColumns(above + TABLE)).scores).toEqual(SCORES)
})
