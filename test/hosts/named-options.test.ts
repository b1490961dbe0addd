// The page and Python reword a message from its error's `options`, so these must list every flag in it.

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { RocsweepError } from '../../src/errors.js'
import { evaluateFile, type FileOptions } from '../../src/node.js'
import { flagOf } from '../../src/option-names.js'
import { checkTogether } from '../../src/options/conflicts.js'
import { OPTIONS } from '../../src/options/list.js'
import { workspace } from '../support/cli.js'

const { folder, write } = workspace()

const rowsOf = (head: string, row: (index: number) => unknown[]) =>
  `${head}\n${Array.from({ length: 12 }, (_, index) => row(index).join()).join('\n')}\n`
const TABLES = [
  write(
    'two.csv',
    rowsOf('id,label,score,w', (row) => [row, row % 2, row / 12, row]),
  ),
  write(
    'three.csv',
    rowsOf('label,a,b,c,w', (row) => ['abc'[row % 3], 0.2, 0.3, 0.5, 'a']),
  ),
  write(
    'unlabelled.csv',
    rowsOf('score,w', (row) => [row / 12, row]),
  ),
  write(
    'unscored.csv',
    rowsOf('x,w', (row) => [row / 12, row]),
  ),
]
const OTHER = write(
  'other.csv',
  rowsOf('id,label', (row) => [row + 100, row % 2]),
)

/** A run starts sooner in little memory. */
const SMALL = { threads: 1, memory: '1M' }

const VALUES = [
  true,
  0.5,
  2,
  'w',
  'absent',
  'bootstrap',
  'delong',
  'cost',
  'recall',
  ['a', 'b', 'c'],
  [1, 2],
  { rocAuc: 0.5 },
  { absent: 1 },
]
const SPECIAL: Record<string, unknown[]> = {
  ...Object.fromEntries(
    ['labels', 'chooseOn', 'train', 'reference', 'baseline'].map((name) => [
      name,
      [OTHER, TABLES[3]],
    ]),
  ),
  html: [],
  figures: [],
  curves: [join(folder, 'curves')],
  tempDir: [OTHER],
  by: ['w', 'label', 'w:year', ['w', 'w']],
  where: ['w', 'w=99', 'absent=1'],
  gate: ['rocAuc', 'absent>=1', 'rocAuc>=baseline', 'rocAuc>=0.5'],
  features: ['all', 'w', ['w', 'w']],
  threads: [],
}

/** Each option, with each of these values that it takes. */
const SINGLES: FileOptions[] = Object.entries(OPTIONS)
  .filter(([, { scope }]) => scope !== 'command')
  .flatMap(([name, { rule }]) =>
    (SPECIAL[name] ?? VALUES.filter((value) => rule[1](value))).map((value) => ({ [name]: value })),
  )

/** `least` is how many different messages with flags must turn up, so that the inputs stay bad. */
async function expectListed(runs: (() => unknown)[], least: number) {
  const messages = new Set<string>()
  const unlisted = new Set<string>()
  for (const run of runs) {
    try {
      await run()
    } catch (error) {
      if (!(error instanceof RocsweepError)) throw error
      const listed = error.options?.map(flagOf) ?? []
      for (const [, name] of error.message.matchAll(/(?<![\w-])--(?:no-)?([a-z][a-z-]*)/g)) {
        messages.add(error.message)
        if (!listed.includes(`--${name}`)) unlisted.add(`--${name} in: ${error.message}`)
      }
    }
  }
  expect([...unlisted]).toEqual([])
  expect(messages.size).toBeGreaterThan(least)
}

test('every pair of options', () =>
  expectListed(
    SINGLES.flatMap((first, index) =>
      SINGLES.slice(index).map((second) => () => checkTogether({ ...first, ...second })),
    ),
    50,
  ))

test.each<[number, FileOptions]>([
  [0, {}],
  [0, { labels: OTHER }],
  [1, { classes: ['a', 'b', 'c'] }],
  [1, { predicted: 'w' }],
  [2, { reference: TABLES[2] }],
  [3, { features: 'all' }],
])('every option, on table %i with %j', (table, base) =>
  expectListed(
    SINGLES.map((options) => () => evaluateFile(TABLES[table], { ...SMALL, ...base, ...options })),
    20,
  ),
)

test('faulty files', () => {
  const texts = [
    'label,score\n0,"1,234"\n1,0.5\n',
    'label;score\n0;0,5\n1;0.5\n0;0,25\n',
    'label,score\n0,high\n1,0.2\n',
    'label,score\nNone,0.1\n1,0.2\n0,0.3\n',
    'label,score\n0,\n1,0.2\n',
    'label,score\ncat,1\ndog,2\n',
    'label,score,score\n0,1,1\n',
    'cat,dog\ncat,dog\n',
    'cat,0.5\n1,0.2\n0,0.1\n',
    '0,1\n0,0.2\n1,0.3\n',
    'a title\n{"label":0,"score":1}\n{"label":1,"score":2}\n',
    'label score\n0 1 234\n1 2 345\n',
    'label,p_a,p_b,q_a,q_b\na,1,0,1,0\n',
  ]
  const files = [
    ...texts.map((text, index) => write(`faulty-${index}.csv`, text)),
    ...readdirSync('test/fixtures/faults').map((name) => join('test/fixtures/faults', name)),
  ]
  const readings: FileOptions[] = [{}, { skip: 99 }, { score: 'score[1]' }, { classes: ['a', 'b'] }]
  return expectListed(
    files.flatMap((file) =>
      readings.map((options) => () => evaluateFile(file, { ...SMALL, ...options })),
    ),
    60,
  )
})
