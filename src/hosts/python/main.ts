// The script that python/rocsweep runs. It takes one request, and answers with a report, a page or an error.

import { deserialize } from 'node:v8'
import { version } from '../../../package.json'
import { RocsweepError } from '../../errors.js'
import { KEYWORDS, keywordOf, useSpelling } from '../../option-names.js'
import type { Input } from '../../table/input.js'
import { htmlOf } from '../node/drawing.js'
import { evaluateFiles } from '../node/evaluate-file.js'
import { inSessionZone } from '../spark/session-zone.js'
import { sendFindings } from './answer.js'
import { type Frame, frameInput, schemaInput, takeAllAnswers } from './frames.js'
import { optionsOf } from './keywords.js'
import { receive, send } from './packets.js'
import { formatOf, ownFormat } from './v8-format.js'

interface Study {
  /** Paths, or the id of a table. Each second table among the options is a path or an id too. */
  data: string[]
  /** By keyword. */
  options: Record<string, unknown>
  /** A packet with each one's Arrow schema follows. */
  tables: (Frame & { id: string })[]
  /** For a second table in several files: their paths, by its id. */
  parts: Record<string, string[]>
  /** Whether a last packet holds the baseline's JSON. */
  hasBaseline: boolean
  /** Where the tables are Spark's: the session's time zone. */
  spark: { timeZone: string } | null
}

async function study({ data, tables, parts, hasBaseline, spark, ...given }: Study) {
  const offered = new Map<string, Input | string[]>(Object.entries(parts))
  for (const table of tables)
    offered.set(table.id, (spark ? schemaInput : frameInput)(table, (await receive()).body))
  const stored = hasBaseline ? (await receive()).body : undefined
  const asked = optionsOf(given.options)
  const options = spark ? inSessionZone(asked, spark.timeZone) : asked
  await evaluateFiles(data, options, {
    offered,
    baseline: stored && { name: 'baseline', bytes: async () => stored },
    host: spark ? (await import('../spark/host.js')).sparkHost(options) : undefined,
    plots: 'all',
    groups: 'streamed',
    async show(findings, allGroups) {
      takeAllAnswers()
      sendFindings(findings, allGroups?.())
    },
  })
}

async function main(): Promise<void> {
  const { header, body } = await receive<{ version: string; study?: Study }>()
  if (header.version !== version) {
    const message = `The package is version ${header.version}, but its engine is ${version}. Install rocsweep again, or in a checkout run \`npm ci\`.`
    return send({ answer: 'error', code: 'ENGINE_MISSING', message })
  }
  if (header.study) return study(header.study)
  if (formatOf(body) > ownFormat()) {
    const message = `This report was made with a later Node, whose data Node ${process.version} cannot read. Draw it with that Node, or evaluate the data again.`
    return send({ answer: 'error', code: 'NODE_MISSING', message })
  }
  send({ answer: 'html' }, Buffer.from(await htmlOf(deserialize(body))))
}

useSpelling(KEYWORDS)
main().then(
  () => process.exit(0),
  (error) => {
    if (!(error instanceof RocsweepError)) throw error
    takeAllAnswers()
    const { message, code, file, line, row, column } = error
    const options = error.options?.map(keywordOf)
    send({ answer: 'error', message, code, file, line, row, column, options })
    process.exit(0)
  },
)
