// The command line. This is the one place where errors become exit statuses.

import type { Worker } from 'node:worker_threads'
import { CommanderError } from 'commander'
import { RocsweepError } from '../errors.js'
import { failureOf } from '../gates/gate.js'
import { evaluateFiles } from '../hosts/node/evaluate-file.js'
import { checkOptions, checkValue, invalidOption } from '../input/options.js'
import { flagOf } from '../option-names.js'
import { FILE_RULES, OPTIONS } from '../options/list.js'
import type { Flags } from '../options/types.js'
import { renderJson } from '../report/json.js'
import { untoldWarnings, warningsOnce } from '../report/sections/warnings.js'
import { COLOURED, PLAIN } from '../report/text/layout.js'
import { renderText } from '../report/text/render.js'
import { printable } from '../text.js'
import { createProgram, FIRST_STEPS, watchRepeats } from './program.js'
import { progressBar } from './progress.js'
import type { Terminal } from './terminal.js'
import { standardStreams } from './terminal.js'

const DONE = 0
const GATE_FAILED = 1
const BAD_INPUT = 2

/** Commander's complaint, as one line like our own. */
function usageError(text: string): string {
  const sentence = text
    .replace(/^error: /, '')
    .trim()
    .replace('\n', ' ')
  return `${printable(sentence)}${/[.)]$/.test(sentence) ? '' : '.'} See --help.`
}

async function run(args: string[], terminal: Terminal, worker?: Worker): Promise<number> {
  const { print } = terminal
  const tell = (message: string) => terminal.tell(`rocsweep: ${message}\n`)
  const program = createProgram()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => print([text]),
      outputError: (text) => tell(usageError(text)),
    })
  if (args.length === 0) {
    terminal.tell(FIRST_STEPS)
    return BAD_INPUT
  }
  const repeats = watchRepeats(program)
  program.parse(args, { from: 'user' })
  const { json, web, format = json ? 'json' : 'text', ...options } = program.opts<Flags>()
  if (web) {
    if (args.length > 1)
      throw invalidOption(
        '--web takes nothing else: drop the file on the page, or write a report with --html.',
      )
    await print([`Opening ${(await import('./web.js')).openPage()}\n`])
    return DONE
  }
  checkOptions(options, FILE_RULES, flagOf)
  checkValue('format', format, OPTIONS.format.rule, '--format')
  if (json && format !== 'json') throw invalidOption(`Give --json or --format ${format}, not both.`)
  if (options.plotPoints && format !== 'json') throw invalidOption('--plot-points needs --json.')
  if (program.args.length === 0)
    throw invalidOption('Name a file, or - for standard input. See --help.')

  const bar = progressBar()
  const findings = await evaluateFiles(
    program.args,
    { ...options, onProgress: bar.show },
    {
      worker,
      plots: format === 'text' ? 'curves' : undefined,
      groups: format === 'json' || format === 'csv' ? 'streamed' : 'largest',
      async show(findings, allGroups) {
        bar.clear()
        findings.report.warnings.push(...repeats)
        if (format === 'json') return print(renderJson(findings.report, allGroups?.()))
        if (format === 'csv')
          return print(
            (await import('../report/estimates.js')).renderEstimates(
              findings.report,
              allGroups?.(),
            ),
          )
        if (format === 'markdown')
          return print([(await import('../report/markdown.js')).renderMarkdown(findings)])
        const style = process.stdout.isTTY && process.stdout.hasColors() ? COLOURED : PLAIN
        return print([renderText(findings, style)])
      },
    },
  ).finally(bar.clear)

  const { gates = [] } = findings.report
  // On a terminal, the text report has just told some of them.
  const isShown = format === 'text' && process.stdout.isTTY
  for (const warning of isShown ? untoldWarnings(findings) : warningsOnce(findings.report))
    tell(`warning: ${warning}`)
  const failed = gates.filter(({ passed }) => !passed)
  for (const gate of failed) tell(`gate failed: ${failureOf(gate)}`)
  return failed.length > 0 ? GATE_FAILED : DONE
}

function statusOf(error: unknown, { tell }: Terminal): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? DONE : BAD_INPUT
  if (error instanceof RocsweepError) tell(`rocsweep: ${error.message}\n`)
  else tell(`rocsweep: a bug in rocsweep stopped the run.\n${(error as Error).stack ?? error}\n`)
  return BAD_INPUT
}

/** Resolves to the exit status. `worker` is a thread that has been started ahead of need. */
export function runCommand(args: string[], terminal: Terminal, worker?: Worker): Promise<number> {
  return run(args, terminal, worker).catch((error) => statusOf(error, terminal))
}

export async function main(worker?: Worker): Promise<void> {
  const terminal = standardStreams(BAD_INPUT)
  process.on('uncaughtException', (error) => process.exit(statusOf(error, terminal)))
  process.exitCode = await runCommand(process.argv.slice(2), terminal, worker)
}

/** Makes this thread a helper of the one that started it. */
export const startHelper = () => import('../hosts/node/worker.js')
