// Times rocsweep against outside peers, and prints Markdown. Run it on an idle machine.
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { printPeers } from './against-peers.js'
import { analysisJobs, analysisNames, analysisTables, printAnalyses } from './analyses/choose.js'
import { describeFailure, describeMachine } from './markdown.js'
import { prepare } from './prepare.js'
import { python, run } from './process.js'
import { sections } from './sections.js'
import { workloads } from './workloads.js'

// With this set, every Node process takes 55 ms longer to start.
delete process.env.NODE_EXTRA_CA_CERTS

const STANDARD_ROWS = 1e7
const PYTHON_PACKAGES = ['scikit-learn', 'numpy', 'pandas', 'polars', 'pyarrow']
const ANALYSIS_PACKAGES = ['numpy', 'polars', 'duckdb']

const usage = `Usage: npm run bench:peers -- [NAME...] [--rows N] [--prepare]

Runs everything, or only what is named. --rows, or $BENCH_ROWS, replaces the number of rows.
--prepare only writes all the data and compiles the native peer.
The output is Markdown. Progress and errors go to standard error.
Workloads: ${workloads.map(({ name }) => name).join(', ')} (all of them: peers)
Sections (browser needs Chromium, and spark needs pyspark): ${Object.keys(sections).join(', ')}
Analyses: ${analysisJobs.join(', ')} (all of them: analyses)
Their tables, to print only some: ${analysisTables.join(', ')}
Workloads need ${PYTHON_PACKAGES.join(', ')} in $PYTHON (default python3).
Analyses need ${ANALYSIS_PACKAGES.join(', ')} there.
delong needs Rscript with pROC.
The native peer needs g++, or $CXX, and Highway 1.4 or later, installed or under $HIGHWAY.
Data is cached in ${join(tmpdir(), 'rocsweep-bench-*')}.`

function describePython(packages) {
  const script = `import importlib.metadata as m, platform, sys
print("Python", platform.python_version(), end=", ")
print(*(f"{name} {m.version(name)}" for name in sys.argv[1:]), sep=", ", end=".")`
  try {
    return run(python, ['-c', script, ...packages]).stdout
  } catch {
    throw new Error(`Install ${packages.join(', ')} for ${python}, or set $PYTHON.`)
  }
}

/** A part that fails says so, and the rest go on. */
async function printPart(name, print) {
  try {
    await print()
  } catch (error) {
    console.log(`\n${name} ${describeFailure(error)}`)
  }
  console.error(`${name} ended ${Math.round(process.uptime())} s into the run.`)
}

async function main() {
  const { values, positionals: names } = parseArgs({
    allowPositionals: true,
    options: { rows: { type: 'string' }, prepare: { type: 'boolean' }, help: { type: 'boolean' } },
  })
  if (values.help) return console.log(usage)
  const givenRows = values.rows ?? process.env.BENCH_ROWS
  const rows = givenRows === undefined ? undefined : Number(givenRows)
  if (rows !== undefined && !(Number.isInteger(rows) && rows >= 1000)) {
    throw new Error(`The number of rows is ${givenRows}; expected a whole number of at least 1000.`)
  }
  const known = [
    'peers',
    ...workloads.map(({ name }) => name),
    ...Object.keys(sections),
    ...analysisNames,
  ]
  const unknown = names.find((name) => !known.includes(name))
  if (unknown) throw new Error(`Nothing is named ${unknown}.\n\n${usage}`)

  if (values.prepare) {
    if (names.length > 0) throw new Error('--prepare writes all the data, so it takes no names.')
    prepare(STANDARD_ROWS, rows)
    return console.error('The data and the native peer are ready.')
  }

  const isChosen = (name) => names.length === 0 || names.includes(name)
  const chosen = workloads.filter(({ name }) => isChosen('peers') || isChosen(name))
  const hasAnalyses = analysisNames.some(isChosen)
  const packages = new Set([
    ...(chosen.length > 0 ? PYTHON_PACKAGES : []),
    ...(hasAnalyses ? ANALYSIS_PACKAGES : []),
  ])
  console.log(describeMachine())
  if (packages.size > 0) console.log(describePython([...packages]))
  if (chosen.length > 0) await printPart('peers', () => printPeers(chosen, rows))
  if (hasAnalyses) await printPart('analyses', () => printAnalyses(names, rows ?? STANDARD_ROWS))
  for (const [name, print] of Object.entries(sections)) {
    if (isChosen(name)) await printPart(name, () => print(rows ?? STANDARD_ROWS))
  }
}

try {
  await main()
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
}
