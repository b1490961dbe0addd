// Times rocsweep against outside peers, and prints Markdown. Run it on an idle machine.
import { parseArgs } from 'node:util'
import { analysisJobs, analysisNames, analysisTables, printAnalyses } from './analyses/choose.js'
import { tablesDirectories } from './analyses/tables.js'
import { cacheDirectory } from './cache.js'
import {
  describeMachine,
  formatBytes,
  formatCount,
  formatRatio,
  formatTime,
  printHeader,
  printRow,
} from './markdown.js'
import { python, run } from './process.js'
import { sections } from './sections.js'
import { assertSameAnswer } from './statistics.js'
import { inTurns, medianRatio, medianTime } from './turns.js'
import { workloads } from './workloads.js'

const STANDARD_ROWS = 1e7
const PYTHON_PACKAGES = ['scikit-learn', 'numpy', 'pandas', 'polars', 'pyarrow']
const ANALYSIS_PACKAGES = ['numpy', 'polars', 'duckdb']

const usage = `Usage: npm run bench:peers -- [NAME...] [--rows N]

Runs everything, or only what is named. --rows, or $BENCH_ROWS, replaces the number of rows.
Workloads: ${workloads.map(({ name }) => name).join(', ')} (all of them: peers)
Sections (browser needs Chromium, and spark needs pyspark): ${Object.keys(sections).join(', ')}
Analyses: ${analysisJobs.join(', ')} (all of them: analyses)
Their tables, to print only some: ${analysisTables.join(', ')}
Workloads need ${PYTHON_PACKAGES.join(', ')} in $PYTHON (default python3).
Analyses need ${ANALYSIS_PACKAGES.join(', ')} there.
delong needs Rscript with pROC.
Data is cached in ${[cacheDirectory, ...tablesDirectories].join(', ')}.`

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

async function compare({ title, contenders }, rows) {
  const timers = await inTurns(
    contenders.map(({ name, start }) => async () => ({ name, ...(await start(rows)) })),
  )
  const [ours, js, ...peers] = timers
  for (const { name, answer } of timers) assertSameAnswer(`${title}, ${name}`, answer, ours.answer)
  for (const peer of peers) {
    printRow([
      title,
      formatCount(rows),
      peer.name,
      formatTime(medianTime(peer)),
      formatTime(medianTime(ours)),
      formatRatio(medianRatio(peer, ours)),
      formatRatio(medianRatio(js, ours)),
      formatBytes(peer.peakBytes),
      formatBytes(ours.peakBytes),
    ])
  }
}

async function printPeers(chosen, rows) {
  console.log(describePython(PYTHON_PACKAGES))
  printHeader('Against peers', 'Arrays: one call. Files: the whole process. RSS is the peak.', [
    'Work',
    'Rows',
    'Peer',
    'Peer time',
    'rocsweep time',
    'Speed-up',
    'Over JS backend',
    'Peer RSS',
    'rocsweep RSS',
  ])
  for (const workload of chosen) await compare(workload, rows ?? workload.rows)
}

async function main() {
  const { values, positionals: names } = parseArgs({
    allowPositionals: true,
    options: { rows: { type: 'string' }, help: { type: 'boolean' } },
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

  const isChosen = (name) => names.length === 0 || names.includes(name)
  const chosen = workloads.filter(({ name }) => isChosen('peers') || isChosen(name))
  console.log(describeMachine())
  if (chosen.length > 0) await printPeers(chosen, rows)
  if (analysisNames.some(isChosen)) {
    console.log(describePython(ANALYSIS_PACKAGES))
    await printAnalyses(names, rows ?? STANDARD_ROWS)
  }
  for (const [name, print] of Object.entries(sections)) {
    if (isChosen(name)) await print(rows ?? STANDARD_ROWS)
  }
}

try {
  await main()
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
}
