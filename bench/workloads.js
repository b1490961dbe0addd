// What is timed against outside peers. `name` selects a workload on the command line, and the first
// two contenders are rocsweep's backends.
import { arrayContenders, delongContenders, fileContenders } from './contenders.js'

export const workloads = [
  {
    name: 'auc',
    title: '`rocAuc`, float64',
    rows: 1e7,
    contenders: arrayContenders('rocAuc', {}, ['scikit-learn', 'tuned NumPy']),
  },
  {
    name: 'auc-float32',
    title: '`rocAuc`, float32',
    rows: 1e7,
    contenders: arrayContenders('rocAuc', { scores: 'scores.float32' }, ['scikit-learn']),
  },
  {
    name: 'average-precision',
    title: '`averagePrecision`',
    rows: 1e7,
    contenders: arrayContenders('averagePrecision', {}, ['scikit-learn']),
  },
  {
    name: 'roc-curve',
    title: '`rocCurve`',
    rows: 1e7,
    contenders: arrayContenders('rocCurve', {}, ['scikit-learn']),
  },
  {
    name: 'auc-weighted',
    title: '`rocAuc`, weighted',
    rows: 1e7,
    contenders: arrayContenders('rocAuc', { weights: 'weights.float64' }, ['scikit-learn']),
  },
  {
    name: 'delong',
    title: 'DeLong interval',
    rows: 1e6,
    contenders: delongContenders(),
  },
  {
    name: 'bootstrap',
    title: '1,000 bootstrap replicates (the peer: 50 of AUC alone, times 20)',
    rows: 1e5,
    contenders: arrayContenders('bootstrap', {}, ['scikit-learn']),
  },
  {
    name: 'csv',
    title: 'CSV file',
    rows: 1e7,
    contenders: fileContenders('scores.csv', ['polars + tuned NumPy', 'pandas + scikit-learn']),
  },
  {
    name: 'csv-one-thread',
    title: 'CSV file, one thread each',
    rows: 1e7,
    contenders: fileContenders('scores.csv', ['polars + tuned NumPy'], {
      flags: ['--threads', '1'],
      env: { POLARS_MAX_THREADS: '1' },
    }),
  },
  {
    name: 'parquet-snappy',
    title: 'Parquet file, Snappy',
    rows: 1e7,
    contenders: fileContenders('snappy.parquet', ['polars + tuned NumPy']),
  },
  {
    name: 'parquet-zstd',
    title: 'Parquet file, Zstandard',
    rows: 1e7,
    contenders: fileContenders('zstd.parquet', ['polars + tuned NumPy']),
  },
  {
    name: 'parquet-snappy-float32',
    title: 'Parquet file, Snappy, float32 values as doubles',
    rows: 1e7,
    contenders: fileContenders('snappy-float32.parquet', ['polars + tuned NumPy']),
  },
  {
    name: 'parquet-zstd-float32',
    title: 'Parquet file, Zstandard, float32 values as doubles',
    rows: 1e7,
    contenders: fileContenders('zstd-float32.parquet', ['polars + tuned NumPy']),
  },
]
