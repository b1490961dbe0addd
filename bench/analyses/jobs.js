// A job is a table and the options of `evaluateFile`, from which its flags follow. With `peers`,
// `answer` is the key in the JSON, and the key inside it, of the figure that they print.
// `prints: 'text'` keeps a job from its JSON, and a `commandOnly` job has no call to abort.
// `answer` may instead be a function that lists figures of the parsed JSON. A job with `memory` is
// timed within it.

import { FEATURES, figuresOfFeatures } from './features.js'
import { tablePath } from './tables.js'

const CLASSES = Array.from({ length: 10 }, (_, at) => String(at))
const BOOTSTRAP = { ci: 'bootstrap', replicates: 100 }

const onWide = (options) => ({ table: 'wide.parquet', options: { score: 'a', ...options } })

const onSearched = (options) => ({ table: 'searched.parquet', options: { score: 'a', ...options } })

export const defaultReport = onWide({})

export const jobs = [
  {
    name: 'segments',
    title: '`--by segment`, 100 groups',
    ...onWide({ by: 'segment' }),
    peers: ['polars', 'DuckDB'],
    answer: ['acrossGroups', 'rocAuc'],
  },
  {
    name: 'users',
    title: '`--by user`, a group for every 10 rows',
    ...onWide({ by: 'user' }),
    peers: ['DuckDB', 'polars'],
    answer: ['acrossGroups', 'rocAuc'],
    prints: 'text',
  },
  {
    name: 'paired',
    title: 'Two models, `--ci delong`',
    ...onWide({ score: ['a', 'b'], ci: 'delong' }),
    peers: ['NumPy'],
    answer: ['comparisons', 'z'],
  },
  {
    name: 'classes',
    title: '10 classes, a fifth of the rows',
    table: 'classes.parquet',
    options: { classes: CLASSES, score: CLASSES.map((name) => `c${name}`) },
    peers: ['NumPy'],
    answer: ['multiclass', 'rocAucOvo'],
  },
  {
    name: 'join',
    title: '`--labels FILE --on id`',
    table: 'wide-scores.parquet',
    labels: 'wide-labels.parquet',
    options: { score: 'a', on: 'id' },
    peers: ['DuckDB'],
    answer: ['models', 'rocAuc'],
  },
  {
    name: 'calibration',
    title: '`--calibration`',
    ...onWide({ calibration: true }),
    peers: ['NumPy'],
    answer: ['calibration', 'slope'],
  },
  {
    name: 'features',
    title: '`--features`, 10 numeric columns, `--memory 256M`',
    table: 'features.parquet',
    options: { label: 'label', features: FEATURES },
    memory: '256M',
    peers: ['DuckDB'],
    answer: figuresOfFeatures,
  },
  {
    name: 'find',
    title: '`--find`, three columns',
    ...onSearched({ find: ['country', 'age', 'amount'] }),
  },
  {
    name: 'find-all',
    title: '`--find`, ten columns',
    ...onSearched({ find: 'all' }),
    peers: ['scikit-learn'],
    // A tree of depth 2 finds other edges, so only the columns of the worst slice are compared.
    answer: ({ models: [{ weakSpots }] }) =>
      ['age', 'amount'].map((name) => +weakSpots[0].where.some((each) => each.startsWith(name))),
  },
  {
    name: 'isotonic',
    title: '`--recalibrate isotonic`',
    ...onWide({ recalibrate: 'isotonic' }),
    chooseOn: 'wide.parquet',
    table: 'few.parquet',
    peers: ['scikit-learn'],
    answer: ({ models: [{ recalibration }] }) => [new Set(recalibration.probabilities).size],
  },
  { name: 'queries', title: '`--query user --at 1,5`', ...onWide({ query: 'user', at: [1, 5] }) },
  { name: 'ids', title: '`--id id`', ...onWide({ id: 'id' }) },
  { name: 'replicates', title: '`--ci bootstrap --replicates 100`', ...onWide(BOOTSTRAP) },
  {
    name: 'clusters',
    title: 'The bootstrap with `--cluster user`',
    ...onWide({ ...BOOTSTRAP, cluster: 'user' }),
  },
  {
    name: 'expected-loss',
    title: '`--expected-loss`, with a column of costs',
    ...onWide({ expectedLoss: true, costFp: 10, costFn: 'segment' }),
  },
  {
    name: 'by-id',
    title: '`--by id`, a group for every row',
    ...onWide({ by: 'id' }),
    prints: 'text',
    commandOnly: true,
  },
  {
    name: 'users-json',
    title: '`--json --by user`',
    ...onWide({ by: 'user' }),
    commandOnly: true,
  },
  {
    name: 'users-csv',
    title: '`--format csv --by user`',
    ...onWide({ by: 'user', format: 'csv' }),
    prints: 'text',
    commandOnly: true,
  },
  {
    name: 'long-ids',
    title: '`--id` of 200 characters, a fifth of the rows',
    table: 'long-ids.parquet',
    options: { score: 'a', id: 'id' },
  },
  { name: 'csv-parts', title: '5,000 CSV parts', table: 'csv-parts', options: { score: 'a' } },
  {
    name: 'parquet-parts',
    title: '5,000 Parquet parts',
    table: 'parquet-parts',
    options: { score: 'a' },
  },
]

/** With the paths of the job's other tables. */
export function optionsOf(job, rows) {
  const others = ['labels', 'chooseOn'].filter((name) => job[name])
  return {
    ...job.options,
    ...Object.fromEntries(others.map((name) => [name, tablePath(job[name], rows)])),
  }
}

export function flagsOf(job, rows) {
  return Object.entries(optionsOf(job, rows)).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`
    if (value === true) return [flag]
    if (name === 'score') return [value].flat().flatMap((column) => [flag, column])
    return [flag, String(value)]
  })
}
