// The flags and their help, from the options' declarations.

import { Command, InvalidArgumentError } from 'commander'
import { version } from '../../package.json'
import { RocsweepError } from '../errors.js'
import { FLAGS, flagOf, spellMarked } from '../option-names.js'
import type { Option } from '../options/declare.js'
import { OPTION_GROUPS, OPTIONS } from '../options/list.js'
import { type Parser, parserOf, splitModel } from '../options/parse.js'
import { REST } from '../options/per-model.js'
import type { Flags } from '../options/types.js'
import { printable } from '../text.js'

/** For someone who types the command alone. */
export const FIRST_STEPS = `Usage: rocsweep FILE... [options]

Name a file of labels and scores, or - for standard input:
  rocsweep scores.csv
  rocsweep scores.csv --label is_fraud --score model_a --score model_b

rocsweep --web opens a page to drop a file on, and rocsweep --help lists every flag.
`

/** The help opens with these, and leaves them out of their groups. */
const COMMON: (keyof Flags)[] = [
  'label',
  'score',
  'positive',
  'threshold',
  'best',
  'ci',
  'by',
  'html',
  'json',
  'web',
]

const HELP_WIDTH = 100

const AFTERWORD = `
A column (COL) is a name, @N for the Nth column, or name[i] for element i of a vector.
Without --label or --score, a column with a usual name is taken, such as label or score.

Examples:
  rocsweep scores.csv
  rocsweep scores.csv --label is_fraud --score model_a --score model_b --ci delong
  rocsweep scores.csv --by country --html report.html
  rocsweep test.csv --choose-on valid.csv --best cost --cost-fp 10 --cost-fn amount
  rocsweep test.csv --features all --train train.csv
  rocsweep scores.csv --labels labels.csv --on id --gate 'rocAuc>=0.85'
  cat scores.csv | rocsweep - --json --curves curves/

Exit status: 0 done, 1 a --min or --gate failed, 2 any error, such as bad usage or input.`

/** Collects a warning for each flag whose earlier value a later one replaces. */
export function watchRepeats(program: Command): string[] {
  const warnings: string[] = []
  const given = new Map<string, string>()
  for (const option of program.options) {
    const { repeat, parse } = OPTIONS[option.attributeName() as keyof Flags] ?? {}
    if (repeat === 'adds') continue
    program.on(`option:${option.name()}`, (value?: string) => {
      const latest = printable(`${option.long} ${value ?? ''}`.trim())
      const model = parse === 'perModel' ? splitModel(value ?? '')[0] : REST
      const key = `${option.attributeName()} ${model}`
      const earlier = given.get(key) ?? latest
      given.set(key, latest)
      if (earlier !== latest) warnings.push(`${earlier} is not used, since ${latest} follows it.`)
    })
  }
  return warnings
}

/** Commander names the flag and its text in the message of this kind of error. */
function forCommander(parser: Parser = (text) => text) {
  return (text: string, earlier: unknown) => {
    // After an unset shell variable, a flag would take the next one for its value, and so hide it.
    if (/^--[a-z][a-z-]*(?:=|$)/.test(text))
      throw new InvalidArgumentError('That is another flag, so the value is missing.')
    try {
      return parser(text, earlier as never)
    } catch (error) {
      throw error instanceof RocsweepError ? new InvalidArgumentError(error.message) : error
    }
  }
}

function addFlag(program: Command, name: string, option: Option): void {
  const { value, help, negation } = option
  if (help === undefined) return
  const flag = program.createOption(
    value ? `${flagOf(name)} <${value}>` : flagOf(name),
    spellMarked(help),
  )
  program.addOption(value ? flag.argParser(forCommander(parserOf(option))) : flag)
  if (negation) program.option(FLAGS(name, false), negation)
}

export function createProgram(): Command {
  const program = new Command('rocsweep')
    .usage('FILE... [options]')
    .description('Evaluates classifiers from their scores: exact curves, AUC and thresholds.')
    .argument('[FILE...]', 'a file, a folder of parts, or - for standard input')
    .optionsGroup('Most used:')
  for (const name of COMMON) addFlag(program, name, OPTIONS[name])
  for (const [heading, options] of Object.entries<Record<string, Option>>(OPTION_GROUPS)) {
    program.optionsGroup(`${heading}:`)
    for (const [name, option] of Object.entries(options))
      if (!COMMON.includes(name as keyof Flags)) addFlag(program, name, option)
  }
  return program
    .configureOutput({
      getOutHelpWidth: () => Math.min(process.stdout.columns ?? HELP_WIDTH, HELP_WIDTH),
    })
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', AFTERWORD)
}
