// Turns the names on the command line into the analyses' tables and jobs.
import { printAborts } from './abort.js'
import { jobs } from './jobs.js'
import { printMemory } from './memory.js'
import { printSpeed } from './speed.js'
import { tablePath } from './tables.js'

const printers = {
  'analyses-speed': printSpeed,
  'analyses-memory': printMemory,
  'analyses-abort': printAborts,
}

export const analysisTables = Object.keys(printers)
export const analysisJobs = jobs.map(({ name }) => name)
export const analysisNames = ['analyses', ...analysisTables, ...analysisJobs]

/** Naming no table means every table, and naming no job means every job. */
export async function printAnalyses(names, rows) {
  function named(all) {
    const some = all.filter((name) => names.includes(name))
    return some.length > 0 ? some : all
  }
  const chosen = jobs.filter(({ name }) => named(analysisJobs).includes(name))
  // Written ahead, so that a generator that fails does so once, and not in every row.
  for (const { table } of chosen) tablePath(table, rows)
  for (const table of named(analysisTables)) await printers[table](chosen, rows)
}
