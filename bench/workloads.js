// What is timed against outside peers. `name` selects a workload on the command line.
import { tablePath } from './analyses/tables.js'
import { dataFile } from './cache.js'
import { onArrays, onFile } from './contenders.js'
import { convertedFile } from './formats.js'
import { FEW_ROUNDS } from './turns.js'

const POLARS = 'polars + tuned NumPy'

const standard = (name) => (rows) => dataFile(name, rows)

export const workloads = [
  {
    name: 'auc',
    title: '`rocAuc`, float64',
    rows: 1e7,
    ...onArrays('rocAuc', {}, ['scikit-learn', 'tuned NumPy', 'native C++']),
  },
  {
    name: 'auc-float32',
    title: '`rocAuc`, float32',
    rows: 1e7,
    ...onArrays('rocAuc', { scores: 'scores.float32' }, ['scikit-learn', 'native C++']),
  },
  {
    name: 'average-precision',
    title: '`averagePrecision`',
    rows: 1e7,
    ...onArrays('averagePrecision', {}, ['scikit-learn']),
  },
  {
    name: 'roc-curve',
    title: '`rocCurve`',
    rows: 1e7,
    ...onArrays('rocCurve', {}, ['scikit-learn']),
  },
  {
    name: 'auc-weighted',
    title: '`rocAuc`, weighted',
    rows: 1e7,
    ...onArrays('rocAuc', { weights: 'weights.float64' }, ['scikit-learn']),
  },
  {
    name: 'delong',
    title: 'DeLong interval',
    rows: 1e6,
    ...onArrays('delong', {}, ['pROC']),
  },
  {
    name: 'bootstrap',
    title: '1,000 bootstrap replicates (the peer: 50 of AUC alone, times 20)',
    rows: 1e5,
    ...onArrays('bootstrap', {}, ['scikit-learn']),
  },
  {
    name: 'csv',
    title: 'CSV file',
    rows: 1e7,
    ...onFile(standard('scores.csv'), [POLARS, 'pandas + scikit-learn'], { withJs: true }),
  },
  {
    name: 'csv-one-thread',
    title: 'CSV file, one thread each',
    rows: 1e7,
    rounds: FEW_ROUNDS,
    ...onFile(standard('scores.csv'), [POLARS], {
      flags: ['--threads', '1'],
      env: { POLARS_MAX_THREADS: '1' },
    }),
  },
  {
    name: 'jsonl',
    title: 'JSON Lines file',
    rows: 1e7,
    ...onFile((rows) => convertedFile('scores.jsonl', rows), [POLARS]),
  },
  {
    name: 'parquet-snappy',
    title: 'Parquet file, Snappy',
    rows: 1e7,
    ...onFile(standard('snappy.parquet'), [POLARS], { withJs: true }),
  },
  {
    name: 'plain',
    title: 'Parquet file, Snappy, float32 values as doubles',
    rows: 1e7,
    ...onFile((rows) => tablePath('wide.parquet', rows), [POLARS], { score: 'a32' }),
  },
  {
    name: 'parquet-zstd',
    title: 'Parquet file, Zstandard',
    rows: 1e7,
    rounds: FEW_ROUNDS,
    ...onFile(standard('zstd.parquet'), [POLARS]),
  },
  {
    name: 'parquet-zstd-float32',
    title: 'Parquet file, Zstandard, float32 values as doubles',
    rows: 1e7,
    rounds: FEW_ROUNDS,
    ...onFile(standard('zstd-float32.parquet'), [POLARS]),
  },
]
