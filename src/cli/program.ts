// The flags, and the help that describes them.

import { Command, InvalidArgumentError, Option } from 'commander'
import { version } from '../../package.json'
import { parseDecimal } from '../input/decimal.js'

const EXAMPLES = `
A column (COL) is a name, @N for the Nth column, or name[i] for element i of a vector.
Without --label or --score, a column with a usual name is taken, such as label or score.

Examples:
  rocsweep scores.csv
  rocsweep scores.csv --label is_fraud --score model_a --score model_b
  rocsweep trial.csv --label diagnosis --positive malignant --threshold 0.2
  rocsweep predictions.txt --labels labels.txt
  rocsweep spark-output/ --score 'probability[1]' --memory 1G
  cat scores.csv | rocsweep - --json --curves curves/

Exit status: 0 done, 2 bad usage or input.`

function number(text: string): number {
  const value = parseDecimal(text)
  if (value === undefined || Number.isNaN(value))
    throw new InvalidArgumentError('It must be a number.')
  return value
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

export function createProgram(): Command {
  return new Command('rocsweep')
    .usage('FILE... [options]')
    .description('Exact ROC and precision-recall metrics from the scores of a classifier.')
    .argument('[FILE...]', 'a file, a folder of parts, or - for standard input')

    .optionsGroup('Columns:')
    .option('--label <COL>', 'the true classes')
    .option('--score <COL>', "a model's scores; repeat for each model", repeated)
    .option('--labels <FILE>', 'labels in a file of their own, row for row')
    .option('--positive <VALUE>', 'the positive class, unless 0/1, -1/1, false/true or no/yes')
    .option('--weight <COL>', 'a weight for each row')
    .option('--drop-missing', 'leave out, and count, rows that lack a value')

    .optionsGroup('Format (found from the content unless given):')
    .option('--delimiter <CHAR>', 'one character, tab or space')
    .option('--decimal <CHAR>', 'what starts a fraction: . or ,')
    .option('--header', "the first row holds the columns' names")
    .option('--no-header', 'the first row is data')
    .option('--skip <N>', 'pass over N lines before the table', number)
    .option('--sheet <NAME>', "a workbook's sheet")

    .optionsGroup('Metrics:')
    .option('--threshold <T>', 'flag scores from T up (default: 0.5 for probabilities)', number)
    .option('--beta <B>', 'add F-beta for this beta', number)
    .option('--max-fpr <RATE>', 'add the partial AUC up to this false positive rate', number)

    .optionsGroup('Output:')
    .option('--json', 'print the report as JSON')
    .option('--curves <DIR>', 'write the whole ROC, PR, DET and confusion curves as CSV')

    .optionsGroup('Running:')
    .option('--memory <SIZE>', "the most data to hold, such as 512M (default: half the machine's)")
    .option('--temp-dir <DIR>', 'where rows past --memory go')
    .option('--threads <N>', 'default: one for each core', number)
    .addOption(
      new Option('--backend <NAME>', 'default: wasm where it can start').choices(['wasm', 'js']),
    )
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', EXAMPLES)
}
