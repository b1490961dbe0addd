// Runs the Python package's tests, Spark's included, with the Python in $PYTHON.
import { spawnSync } from 'node:child_process'

const python = process.env.PYTHON ?? 'python3'
const { status, error } = spawnSync(
  python,
  ['-m', 'pytest', '-q', 'python/tests', ...process.argv.slice(2)],
  {
    stdio: 'inherit',
  },
)
if (error) console.error(`Cannot run ${python}. Set $PYTHON to one that has pyspark and pytest.`)
process.exitCode = status ?? 1
