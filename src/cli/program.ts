// The flags, and the help that describes them.

import { Command, InvalidArgumentError } from 'commander'
import { version } from '../../package.json'
import { parseDecimal } from '../input/decimal.js'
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
Options marked * need every row in memory, and are refused past --memory. So does --ci delong
when it compares several models.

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

function numberOrColumn(text: string): number | string {
  const value = parseDecimal(text)
  return value === undefined || Number.isNaN(value) ? text : value
}

/** Without its path, an output flag would take the next flag for one, and write a file of that name. */
function outputPath(text: string): string {
  if (text.startsWith('-')) throw new InvalidArgumentError('It must be a path to write to.')
  return text
}

/** Repeating `--score` adds a model, so a second `--by` would seem to add too, and not to replace. */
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
      const earlier = given.get(option.attributeName()) ?? latest
      given.set(option.attributeName(), latest)
      if (earlier !== latest) warnings.push(`${earlier} is not used, since ${latest} follows it.`)
    })
  }
  return warnings
}

export function createProgram(): Command {
  return new Command('rocsweep')
    .usage('FILE... [options]')
    .description('Exact ROC and precision-recall metrics from the scores of a classifier.')
    .argument('[FILE...]', 'a file, a folder of parts, or - for standard input')

    .optionsGroup('Columns:')
    .option('--label <COL>', 'the true classes', once)
    .option('--score <COL>', "a model's scores; repeat for each model", repeated)
    .option('--labels <FILE>', 'labels in a file of their own, row for row', once)
    .option(
      '--positive <VALUE>',
      'the positive class, unless 0/1, -1/1, false/true or no/yes',
      once,
    )
    .option('--weight <COL>', 'a weight for each row', once)
    .option('--drop-missing', 'leave out, and count, rows that lack a value')
    .option(
      '--missing <A,B>',
      'the words that mean missing, in place of NA, null and the like',
      (text) => text.split(','),
    )

    .optionsGroup('Threshold:')
    .option('--threshold <T>', 'flag scores from T up (default: 0.5 for probabilities)', number)
    .option(
      '--best <AIM>',
      'choose it: f1, f2, f0.5, youden, mcc, cost; or, within the limits below, recall, precision, specificity',
    )
    .option('--at-precision <P>', 'limit: precision at least P', number)
    .option('--at-fpr <RATE>', 'limit: a false positive rate of at most RATE', number)
    .option('--at-recall <R>', 'limit: recall at least R', number)
    .option('--top <K>', 'limit: flag at most K rows', number)
    .option('--top-share <SHARE>', 'limit: flag at most this share, such as 1%', number)
    .option('--cost-fp <N|COL>', 'what a false alarm costs', numberOrColumn)
    .option('--cost-fn <N|COL>', 'what a miss costs', numberOrColumn)
    .option('--choose-on <FILE>', 'choose on this file, and report on the main one', once)
    .option('--expected-loss', '* also flag where p × miss ≥ (1 - p) × false alarm')

    .optionsGroup('Intervals and paired tests:')
    .option('--ci <METHOD>', 'delong, bootstrap * or wilson')
    .option('--level <SHARE>', 'default: 0.95', number)
    .option('--replicates <N>', 'for the bootstrap (default: 1000)', number)
    .option('--seed <N>', 'for the bootstrap (default: 0)', number)
    .option('--cluster <COL>', 'bootstrap whole clusters of rows that share this id', once)

    .optionsGroup('Resampled data:')
    .option(
      '--true-prevalence <P>',
      'these rows were sampled: reweight them to prevalence P',
      number,
    )
    .option(
      '--train-prevalence <P>',
      'the model was trained at prevalence P: shift its probabilities back',
      number,
    )
    .option(
      '--train-negative-rate <R>',
      'the same, where training kept negatives at rate R',
      number,
    )

    .optionsGroup('More sections:')
    .option('--beta <B>', 'F-beta for this beta', number)
    .option('--max-fpr <RATE>', 'the partial AUC up to this false positive rate', number)
    .option('--calibration', 'log loss, Brier score and a reliability table')
    .option('--bins <N>', 'its number of bins (default: 10)', number)
    .option('--binning <KIND>', 'quantile (the default) or uniform')
    .option('--deciles', 'gain and lift by decile')
    .option('--checks', "missing values, and each class's distribution of scores")
    .option('--by <COL>', "* each group's figures", once)
    .option('--train <FILE>', "the training rows' figures, and the gap", once)
    .option('--id <COL>', '* rows that repeat, or are also in --train', once)

    .optionsGroup('Multiclass:')
    .option('--classes <A,B,C>', '* score columns named after their classes', (text) =>
      text.split(','),
    )
    .option('--predicted <COL>', '* the predicted classes', once)
    .option('--top-k <K>', 'for top-k accuracy (default: 2)', number)

    .optionsGroup('Output:')
    .option('--json', 'print the report as JSON')
    .option('--plot-points', 'add to the JSON enough points to draw the curves')
    .option('--html <FILE>', 'write the report as one page, to send on', outputPath)
    .option('--curves <DIR>', 'write the whole curves as CSV', outputPath)
    .option('--min <METRIC=VALUE>', 'exit with 1 unless every model reaches this; repeatable', gate)

    .optionsGroup('Format (found from the content unless given):')
    .option('--delimiter <CHAR>', 'one character, tab or space')
    .option('--decimal <CHAR>', 'what starts a fraction: . or ,')
    .option('--header', "the first row holds the columns' names")
    .option('--no-header', 'the first row is data')
    .option('--skip <N>', 'pass over N lines before the table', number)
    .option('--sheet <NAME>', "a workbook's sheet")

    .optionsGroup('Running:')
    .option('--memory <SIZE>', "the most data to hold, such as 512M (default: half the machine's)")
    .option('--temp-dir <DIR>', 'where rows past --memory go')
    .option('--threads <N>', 'default: one for each core', number)
    .option('--backend <NAME>', 'wasm or js (default: wasm where it can start)')
    .option('--web', 'open the page that evaluates files in a browser')
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', AFTERWORD)
}
