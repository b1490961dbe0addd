// The script that python/rocsweep runs. It answers requests in turn, until it meets an error.

import { parse } from 'node:path'
import { deserialize } from 'node:v8'
import { version } from '../../../package.json'
import { RocsweepError } from '../../errors.js'
import { KEYWORDS, keywordOf, useSpelling } from '../../option-names.js'
import type { Input } from '../../table/input.js'
import { htmlOf } from '../node/drawing.js'
import { evaluateFiles } from '../node/evaluate-file.js'
import { inSessionZone } from '../spark/session-zone.js'
import { sendEstimates, sendFindings, subjectOf } from './answer.js'
import type { ArraysRequest } from './arrays.js'
import { answerArrays } from './arrays.js'
import { type Frame, frameInput, schemaInput, takeAllAnswers } from './frames.js'
import { optionsOf } from './keywords.js'
import { watchLifetime } from './lifetime.js'
import { receive, receiveRequest, send } from './packets.js'
import { formatOf, ownFormat } from './v8-format.js'

interface Study {
  /** Paths, or the id of a table. Each second table among the options is a path or an id too. */
  data: string[]
  /** The options, by their Python keywords. */
  options: Record<string, unknown>
  /** A packet with each one's Arrow schema follows. */
  tables: (Frame & { id: string })[]
  /** For a second table in several files: their paths, by its id. */
  parts: Record<string, string[]>
  /** Whether a last packet holds the baseline's JSON. */
  hasBaseline: boolean
  /** Where the tables are Spark's: the session's time zone. */
  spark: { timeZone: string } | null
  /** Python's working folder. */
  folder: string | null
  /** Set where only the figures are wanted. */
  isBrief: boolean
}

/** A request with only `version` asks whether the engine is listening. */
interface Request {
  version: string
  study?: Study
  arrays?: ArraysRequest
  /** The body holds findings. */
  html?: true
  /** The body holds a JSON report, which spells infinities under these keys. */
  estimates?: string[]
}

async function study({
  data,
  tables,
  parts,
  hasBaseline,
  spark,
  folder,
  isBrief,
  ...given
}: Study) {
  if (folder) process.chdir(folder)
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
    plots: isBrief ? undefined : 'all',
    groups: isBrief ? 'largest' : 'streamed',
    nameOf: Array.isArray(offered.get(data[0]) ?? []) ? undefined : subjectOf,
    async show(findings, allGroups) {
      takeAllAnswers()
      sendFindings(findings, isBrief ? undefined : allGroups?.(), isBrief)
    },
  })
  // On Windows, a process keeps its working folder from being deleted.
  process.chdir(parse(process.execPath).root)
}

async function sendPage(findings: Uint8Array): Promise<void> {
  if (formatOf(findings) > ownFormat())
    throw Object.assign(
      new RocsweepError(
        'INVALID_INPUT',
        `This report was made with a later Node, whose data Node ${process.version} cannot read. Draw it with that Node, or evaluate the data again.`,
      ),
      { code: 'NODE_MISSING' },
    )
  send({ answer: 'html' }, Buffer.from(await htmlOf(deserialize(findings))))
}

/** Resolves to whether there may be another request. */
async function answerNext(setBusy: (isBusy: boolean) => void): Promise<boolean> {
  const { header, body = new Uint8Array(0) } =
    (await receiveRequest<Request>(() => setBusy(true))) ?? {}
  if (!header) return false
  if (header.version !== version) {
    const message = `The package is version ${header.version}, but its engine is ${version}. Install rocsweep again, or in a checkout run \`npm ci\`.`
    send({ answer: 'error', code: 'ENGINE_MISSING', message })
    return false
  }
  if (header.study) await study(header.study)
  else if (header.arrays) answerArrays(header.arrays, body)
  else if (header.html) await sendPage(body)
  else if (header.estimates) sendEstimates(body, header.estimates)
  else {
    // Python may take long to prepare its tables, so the engine stays busy until they come.
    send({ answer: 'listening' })
    return true
  }
  send({ answer: 'done' })
  setBusy(false)
  return true
}

async function main(): Promise<void> {
  const setBusy = watchLifetime()
  while (await answerNext(setBusy));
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
