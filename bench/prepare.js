// Writes all that a full run would write on first use, so that the run itself only measures.
import { jobs } from './analyses/jobs.js'
import { fewerRows } from './analyses/speed.js'
import { tablePath } from './analyses/tables.js'
import { dataFile } from './cache.js'
import { standardColumns } from './contenders.js'
import { nativeProgram } from './native.js'
import { sparkTable } from './spark.js'
import { workbookFiles } from './workbooks.js'
import { workloads } from './workloads.js'

/** `givenRows` replaces each workload's own number of rows. */
export function prepare(standardRows, givenRows) {
  const rows = givenRows ?? standardRows
  nativeProgram()
  for (const workload of workloads) workload.input(givenRows ?? workload.rows)
  for (const name of Object.values(standardColumns)) dataFile(name, rows)
  for (const { table } of jobs) tablePath(table, rows)
  tablePath('wide.parquet', fewerRows(rows))
  workbookFiles(rows)
  sparkTable(rows)
}
