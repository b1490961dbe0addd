import { availableParallelism, cpus, totalmem } from 'node:os'

const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 })

export const formatCount = (count) => count.toLocaleString('en-US')
export const formatRatio = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`
export const formatBytes = (bytes) => `${formatCount(Math.round(bytes / 1e6))} MB`

export function formatTime(milliseconds) {
  if (milliseconds < 1e-3) return `${threeDigits.format(milliseconds * 1e6)} ns`
  if (milliseconds < 1) return `${threeDigits.format(milliseconds * 1e3)} µs`
  return `${threeDigits.format(milliseconds)} ms`
}

export function describeMachine() {
  const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores`
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`
  return `${hardware}, ${memory}, ${process.platform} ${process.arch}. Node ${process.versions.node}.`
}

export function printRow(cells) {
  console.log(`| ${cells.join(' | ')} |`)
}

/** Starts a table. Rows follow one at a time, so that a long run shows its progress. */
export function printHeader(title, note, columns) {
  console.log(`\n## ${title}\n\n${note}\n`)
  printRow(columns)
  printRow(columns.map(() => '---'))
}

/** The failure shows in the exit status, but the run goes on. */
export function describeFailure(error) {
  process.exitCode = 1
  console.error(error.message)
  return `**failed**: ${error.message.replace(/\s+/g, ' ').replaceAll('|', '\\|').slice(0, 200)}`
}

/** A row in which a failure takes the place of the figures. */
export function printFailure(names, error, columns) {
  const cells = [...names, describeFailure(error)]
  printRow(columns.map((_, at) => cells[at] ?? ''))
}

export async function printMeasured(title, columns, measureCells) {
  try {
    printRow([title, ...(await measureCells())])
  } catch (error) {
    printFailure([title], error, columns)
  }
}
