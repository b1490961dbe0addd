import { printRow } from '../markdown.js'

/** A failure takes the place of the figures, and shows in the exit status, but the run goes on. */
export function printFailure(names, error, columns) {
  const reason = error.message.replace(/\s+/g, ' ').replaceAll('|', '\\|').slice(0, 200)
  const cells = [...names, `**failed**: ${reason}`]
  printRow(columns.map((_, at) => cells[at] ?? ''))
  process.exitCode = 1
}

export async function printMeasured(title, columns, measureCells) {
  try {
    printRow([title, ...(await measureCells())])
  } catch (error) {
    printFailure([title], error, columns)
  }
}
