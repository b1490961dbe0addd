// Runs the Spark module's tests with the Python in $PYTHON. docs/spark.md says what it needs.
import { spawnSync } from 'node:child_process'

const python = process.env.PYTHON ?? 'python3'
const { status, error } = spawnSync(python, ['-m', 'pytest', '-q', 'spark/tests'], {
  stdio: 'inherit',
})
if (error) console.error(`Cannot run ${python}. Set $PYTHON to one that has pyspark and pytest.`)
process.exitCode = status ?? 1
