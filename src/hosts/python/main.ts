// The script that python/rocsweep runs. It takes one request, and answers with the report or an error.

import { RocsweepError } from '../../errors.js'
import type { FileOptions } from '../../options/types.js'
import { sourceOfBlocks } from '../../read/stream.js'
import { renderJson } from '../../report/json.js'
import type { Input } from '../../table/input.js'
import { evaluateFiles } from '../node/evaluate-file.js'
import { receive, send } from './packets.js'

interface Request {
  /** Paths, or the name of a table that Python holds. So are the second files among the options. */
  data: string[]
  options: FileOptions
  /** A packet with each one's Arrow schema follows. */
  tables: { id: string; name: string; rows: number }[]
  isSpark: boolean
}

function inputOf(name: string, rows: number, schema: Uint8Array): Input {
  async function* blocks() {
    yield schema
  }
  return {
    name,
    rows,
    size: schema.length,
    open: () => ({ ...sourceOfBlocks(name, blocks()), close() {} }),
  }
}

async function main(): Promise<void> {
  const { data, options, tables, isSpark } = (await receive<Request>()).header
  const offered = new Map<string, Input>()
  for (const { id, name, rows } of tables)
    offered.set(id, inputOf(name, rows, (await receive()).body))
  const host = isSpark ? (await import('../spark/host.js')).sparkHost(options) : undefined
  const findings = await evaluateFiles(data, options, { offered, host })
  send({ answer: 'report' }, Buffer.from([...renderJson(findings.report)].join('')))
}

main().then(
  () => process.exit(0),
  (error) => {
    if (!(error instanceof RocsweepError)) throw error
    send({ answer: 'error', ...error, message: error.message })
    process.exit(0)
  },
)
