// The flags and their help, from the options' declarations.

import { Command, InvalidArgumentError } from 'commander'
import { version } from '../../package.json'
import { parseDecimal } from '../input/decimal.js'
import type { Option } from '../options/declare.js'
import { flagOf, OPTION_GROUPS } from '../options/list.js'
import { byModel, REST } from '../options/per-model.js'
import type { PerModel } from '../options/types.js'
import { printable } from '../text.js'

/** For someone who types the command alone. */
export const FIRST_STEPS = `Usage: rocsweep FILE... [options]

Name a file of labels and scores, or - for standard input:
  rocsweep scores.csv
  rocsweep scores.csv --label is_fraud --score model_a --score model_b

rocsweep --web opens a page to drop a file on, and rocsweep --help lists every flag.
`

const AFTERWORD = `
A column (COL) is a name, @N for the Nth column, or name[i] for element i of a vector.
Without --label or --score, a column with a usual name is taken, such as label or score.

Examples:
  rocsweep scores.csv
  rocsweep scores.csv --label is_fraud --score model_a --score model_b --ci delong
  rocsweep trial.csv --label diagnosis --positive malignant --best precision --at-recall 0.95
  rocsweep test.csv --choose-on valid.csv --best cost --cost-fp 10 --cost-fn amount
  rocsweep predictions.txt --labels labels.txt --min rocAuc=0.85
  rocsweep spark-output/ --score 'probability[1]' --memory 1G
  cat scores.csv | rocsweep - --json --curves curves/

Exit status: 0 done, 1 a --min gate failed, 2 bad usage or input.`

function number(text: string): number {
  const value = parseDecimal(text)
  if (value === undefined || Number.isNaN(value))
    throw new InvalidArgumentError('It must be a number.')
  return value
}

/** A model's name may hold `=`, and a number cannot. */
function splitModel(text: string): [model: string, value: string] {
  const at = text.lastIndexOf('=')
  return [at < 0 ? REST : text.slice(0, at), text.slice(at + 1)]
}

function perModel(text: string, earlier?: PerModel): PerModel {
  const [model, value] = splitModel(text)
  if (model === '') throw new InvalidArgumentError('Write it as a number, or as MODEL=NUMBER.')
  if (model === REST && typeof earlier !== 'object') return number(value)
  return Object.fromEntries(byModel(earlier).set(model, number(value)))
}

function numberOrColumn(text: string): number | string {
  const value = parseDecimal(text)
  return value === undefined || Number.isNaN(value) ? text : value
}

/** Without its path, an output flag would take the next flag for one, and write a file of that name. */
function outputPath(text: string): string {
  if (text.startsWith('-')) throw new InvalidArgumentError('It must be a path to write to.')
  return text
}

/** Repeating `--score` adds a model, so a second `--label` would seem to add too, and not to replace. */
function once(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('The flag can be given only once.')
  return text
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

function gate(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, metric, least] = /^([\w.]+)=(.+)$/.exec(text) ?? []
  if (!metric) throw new InvalidArgumentError('Write it as METRIC=VALUE, such as rocAuc=0.85.')
  return {
    ...earlier,
    [metric]: Math.max(number(least), Object.hasOwn(earlier, metric) ? earlier[metric] : -Infinity),
  }
}

/** Collects a warning for each flag whose earlier value a later one replaces. */
export function watchRepeats(program: Command): string[] {
  const warnings: string[] = []
  const given = new Map<string, string>()
  for (const option of program.options) {
    if (option.parseArg === repeated || option.parseArg === gate) continue
    program.on(`option:${option.name()}`, (value?: string) => {
      const latest = printable(`${option.long} ${value ?? ''}`.trim())
      const model = option.parseArg === perModel ? splitModel(value ?? '')[0] : REST
      const key = `${option.attributeName()} ${model}`
      const earlier = given.get(key) ?? latest
      given.set(key, latest)
      if (earlier !== latest) warnings.push(`${earlier} is not used, since ${latest} follows it.`)
    })
  }
  return warnings
}

const PARSERS = {
  number,
  perModel,
  numbers: (text: string) => text.split(',').map(number),
  numberOrColumn,
  list: (text: string) => text.split(','),
  path: outputPath,
  gate,
}

function parserOf({
  parse,
  repeat,
}: Option): ((text: string, earlier: never) => unknown) | undefined {
  return parse ? PARSERS[parse] : repeat && { adds: repeated, fails: once }[repeat]
}

export function createProgram(): Command {
  const program = new Command('rocsweep')
    .usage('FILE... [options]')
    .description('Exact ROC and precision-recall metrics from the scores of a classifier.')
    .argument('[FILE...]', 'a file, a folder of parts, or - for standard input')
  for (const [heading, options] of Object.entries<Record<string, Option>>(OPTION_GROUPS)) {
    program.optionsGroup(`${heading}:`)
    for (const [name, option] of Object.entries(options)) {
      const { value, help, negation } = option
      if (help === undefined) continue
      const flag = program.createOption(value ? `${flagOf(name)} <${value}>` : flagOf(name), help)
      const parser = parserOf(option)
      program.addOption(parser ? flag.argParser(parser as (text: string) => unknown) : flag)
      if (negation) program.option(flagOf(name).replace('--', '--no-'), negation)
    }
  }
  return program
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', AFTERWORD)
}
