// Runs each job in little memory, and compares its report with the one from the default memory.
import { formatBytes, formatCount, formatTime, printHeader, printMeasured } from '../markdown.js'
import { assertSameAnswer } from '../statistics.js'
import { jsonFlags, measure } from './command.js'

const MEMORY = '128M'
const COLUMNS = ['Work', 'Time', 'Peak RSS', 'Default time', 'Default RSS', 'Answer']
const NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/g

function differsOnlyInRounding(...reports) {
  const [words, otherWords] = reports.map(({ ends }) => ends.replace(NUMBER, '0'))
  if (words !== otherWords || !reports.every(({ isWhole }) => isWhole)) return false
  try {
    assertSameAnswer('the reports', ...reports.map(({ ends }) => ends.match(NUMBER).map(Number)))
    return true
  } catch {
    return false
  }
}

function agreement(bounded, roomy) {
  if (bounded.digest === roomy.digest) return 'identical'
  if (differsOnlyInRounding(bounded, roomy)) return 'the same but for rounding'
  process.exitCode = 1
  return '**failed**: the reports differ'
}

const costs = ({ milliseconds, peakBytes }) => [formatTime(milliseconds), formatBytes(peakBytes)]

async function compare(job, rows) {
  const flags = job.prints === 'text' ? [] : jsonFlags(job)
  const bounded = await measure(job, rows, [...flags, '--memory', job.memory ?? MEMORY])
  const roomy = await measure(job, rows, flags).catch((error) => {
    throw new Error(`With the default memory: ${error.message}`)
  })
  return [...costs(bounded), ...costs(roomy), agreement(bounded, roomy)]
}

export async function printMemory(jobs, rows) {
  const note = `${formatCount(rows)} rows. One whole process with \`--memory ${MEMORY}\` unless the row gives another, and one with the default. They print JSON into a pipe, so that every digit is compared; plain \`--by user\` and \`--by id\` print text.`
  printHeader('Analyses in little memory', note, COLUMNS)
  for (const job of jobs) await printMeasured(job.title, COLUMNS, () => compare(job, rows))
}
