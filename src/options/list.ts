// Every option, declared once. The checks of the array API and of `evaluateFile`, the flags and the
// help all follow from this list. Its groups are the headings of the help.

import { CLASSES } from '../input/classes.js'
import {
  isList,
  LABEL,
  listRule,
  NUMBER,
  numberRule,
  RATIO_RULES,
  type Rule,
  type Rules,
  SHARE,
  wholeRule,
} from '../input/options.js'
import { METRICS } from '../metrics/catalogue.js'
import type { Need } from './declare.js'
import {
  choice,
  column,
  cost,
  number,
  type Option,
  otherRows,
  perModel,
  SIZE,
  TEXTS,
  text,
  toggle,
} from './declare.js'
import type { Flags } from './types.js'

const INNER_SHARE = numberRule('between 0 and 1', (value) => value >= 1e-15 && value <= 1 - 1e-15)
const RATE = numberRule('from 0 to 1', (value) => value >= 0 && value <= 1)
const FACTOR = numberRule('a number from 1e-15 to 1e15', (value) => value >= 1e-15 && value <= 1e15)
const NAMED_BEST = ['youden', 'mcc', 'cost', 'recall', 'precision', 'specificity']
const F_BETA = /^f(?:[1-9]\d{0,5}(?:\.\d+)?|0\.0{0,5}[1-9]\d*)$/
const BEST: Rule = [
  `f1, f2, f0.5 or any other beta, ${NAMED_BEST.join(', ')}`,
  (value) => typeof value === 'string' && (NAMED_BEST.includes(value) || F_BETA.test(value)),
]
const isWord = (value: unknown) => typeof value === 'string'
const WORDS = listRule('an array of words', isWord)
const DEPTHS = listRule('from 1 to 100 whole numbers, each at least 1', wholeRule(1)[1], 1, 100)
const RISKS = listRule(
  'from 1 to 1,000 probabilities, each above 0 and below 1',
  INNER_SHARE[1],
  1,
  1000,
)
const MODELS: Rule = [
  "a model's name, an array of names, or true for all",
  (value) => typeof value === 'boolean' || TEXTS[1](value),
  TEXTS[2],
]
const LABEL_COLUMNS = listRule('the names of two or more columns', isWord, 2)
const GATES: Rule = [
  'an object of finite numbers, such as { rocAuc: 0.85 }',
  (value) => typeof value === 'object' && Object.values(value ?? [null]).every(Number.isFinite),
  Number.isFinite,
]
const DELIMITER: Rule = [
  'one character, tab or space',
  (value) => typeof value === 'string' && /^(?:tab|space|\\t|[\t -!#-~])$/.test(value),
]
const REFERENCE_ROWS: Rule = [
  'an object with scores',
  (value) => typeof value === 'object' && !!value && 'scores' in value,
]
const NAMED_COLUMNS: Rule = [
  'an object of arrays, such as { amount: [...] }',
  (value) =>
    typeof value === 'object' && !!value && !isList(value) && Object.keys(value).length > 0,
]
const METRIC_NAMES = listRule(
  `all, or some of ${Object.keys(METRICS).join(', ')}`,
  (name) => name === 'all' || Object.hasOwn(METRICS, String(name)),
  1,
)
const POINT: Rule = ['. or ,', (value) => value === '.' || value === ',']
const FUNCTION: Rule = ['a function', (value) => typeof value === 'function']
const SIGNAL: Rule = [
  'an AbortSignal',
  (value) => typeof (value as AbortSignal)?.aborted === 'boolean',
]

type Kind = Omit<Option, 'scope'>
const study = (kind: Kind): Option => ({ ...kind, scope: 'study' })
const needing = (needs: Need) => (kind: Kind) => study({ ...kind, needs })
const [scored, flagging] = [needing('scores'), needing('threshold')]
const multiclass = (kind: Kind): Option => ({ ...kind, scope: 'table', needs: 'classes' })
const ofTable = (kind: Kind): Option => ({
  ...kind,
  scope: 'table',
  isSetting: true,
  needs: 'scores',
})
const reading = (kind: Kind): Option => ({ ...kind, scope: 'reading' })
const node = (kind: Kind): Option => ({ ...kind, scope: 'node' })

// biome-ignore format: one option a line
export const OPTION_GROUPS = {
  Columns: {
    label: reading(column('the true classes')),
    score: reading({ ...text('COL', "a model's scores; repeat for each model", TEXTS), repeat: 'adds' }),
    labels: node({ ...text('FILE', 'labels in a file of their own, row for row'), repeat: 'fails' }),
    positive: reading({ ...text('VALUE', 'the positive class, unless 0/1, -1/1, false/true, f/t, no/yes or n/y', LABEL), repeat: 'fails', needs: 'twoClasses' }),
    lowerIsPositive: needing('twoClasses')({ ...text('COL', 'low values of this score mean positive; repeatable', MODELS), repeat: 'adds' }),
    logits: study(toggle('scores are logits: probabilities come by sigmoid, or softmax for classes')),
    weight: reading(column('a weight for each row')),
    dropMissing: reading(toggle('leave out, and count, rows that lack a value')),
    missing: reading({ ...text('A,B', 'the words that mean missing, in place of NA, null and the like', WORDS), parse: 'list' }),
  },
  'Rows and groups': {
    where: { ...text('COL=A,B', 'keep the rows that match; also != < <= > >=; repeat for "and"', TEXTS), repeat: 'adds', scope: 'table' },
    on: { ...text('COL', 'join {labels} by this key; A+B for several, id=case_id for another name there'), repeat: 'fails', scope: 'table' },
    unlabelled: { ...choice('KIND', 'with {on}, rows without a label: drop (the default) or negative', ['drop', 'negative']), scope: 'table' },
    by: study({ ...column("each group's figures; A+B crosses, COL:20,100 or COL:q5 bands, COL:hour, day, week, month, quarter or year; repeatable"), rule: TEXTS, repeat: 'adds' }),
    dateOrder: { ...choice('ORDER', 'dmy or mdy, for dates such as 01.03.2026', ['dmy', 'mdy']), scope: 'table' },
    timeZone: { ...text('ZONE', 'of periods, and of times without an offset, such as Asia/Tokyo (default: UTC)'), scope: 'table' },
    referenceGroup: scored({ ...text('GROUP', 'compare each group with this one'), repeat: 'fails' }),
    query: scored(column('rank within each user or query, and report the means')),
    at: scored({ ...text('K,K', 'with {query}: precision, recall and NDCG at these depths', DEPTHS), parse: 'numbers' }),
  },
  'Where it fails': {
    find: ofTable({ ...text('A,B,C', 'search these columns, or all, for rows on which the model clearly fails', TEXTS), parse: 'list' }),
    mistakes: ofTable(number('N', 'list the N worst false alarms and misses', wholeRule(1, 1000))),
    show: ofTable({ ...text('A,B', 'with {mistakes}: the columns to show', TEXTS), parse: 'list' }),
  },
  Threshold: {
    threshold: flagging(perModel('T', 'flag scores from T up (default: 0.5 for probabilities)', NUMBER)),
    best: flagging(text('AIM', 'choose the threshold by f1, f2, f0.5, youden, mcc or cost; or, within a limit, by recall, precision or specificity', BEST)),
    atPrecision: flagging(number('P', 'limit: precision at least P', SHARE)),
    atFpr: flagging(number('RATE', 'limit: a false positive rate of at most RATE', RATE)),
    atRecall: flagging(number('R', 'limit: recall at least R', SHARE)),
    top: flagging(number('K', 'limit: flag at most K rows', wholeRule(1))),
    topShare: flagging(number('SHARE', 'limit: flag at most this share, such as 1%', SHARE)),
    costFp: flagging(cost('what a false alarm costs')),
    costFn: flagging(cost('what a miss costs')),
    chooseOn: node({ ...otherRows('choose the threshold, or fit {recalibrate}, on this file'), needs: 'threshold' }),
    expectedLoss: flagging(toggle('also flag where p × miss ≥ (1 - p) × false alarm')),
  },
  'Intervals and paired tests': {
    ci: study(choice('METHOD', 'intervals and paired tests: delong, bootstrap or wilson', ['delong', 'bootstrap', 'wilson'])),
    against: needing('rivals')({ ...text('MODEL', 'compare each other model with this one alone'), repeat: 'fails' }),
    level: study(number('SHARE', 'the confidence level (default: 0.95)', INNER_SHARE)),
    replicates: study(number('N', 'for the bootstrap (default: 1000)', wholeRule(2, 1_000_000))),
    seed: study(number('N', 'for the bootstrap (default: 0)', wholeRule(0))),
    stratified: needing('onePrevalence')(toggle("for the bootstrap, where the study fixed each class's size")),
    cluster: study(column('bootstrap whole clusters of rows that share this id')),
  },
  'Resampled data': {
    truePrevalence: needing('onePrevalence')(number('P', 'the rows were sampled: reweight them to prevalence P', INNER_SHARE)),
    recalibrate: needing('ownScale')(choice('METHOD', 'map scores to probabilities by a fit on {chooseOn}: isotonic or sigmoid', ['isotonic', 'sigmoid'])),
    trainPrevalence: scored(perModel('P', 'the model was trained at prevalence P: shift its probabilities back', INNER_SHARE)),
    trainNegativeRate: scored(perModel('R', 'training kept negatives at rate R: shift the probabilities back', FACTOR)),
  },
  'More sections': {
    beta: study(number('B', 'F-beta for this beta', RATIO_RULES.beta)),
    zeroDivision: study({ rule: RATIO_RULES.zeroDivision }),
    maxFpr: scored(number('RATE', 'the partial AUC up to this false positive rate', SHARE)),
    calibration: scored(toggle('log loss, Brier score and a reliability table')),
    bins: scored(number('N', 'bins in the reliability table (default: 10)', wholeRule(1, 1000))),
    binning: scored(choice('KIND', 'their kind: quantile (the default) or uniform', ['quantile', 'uniform'])),
    netBenefit: scored({ ...text('P,P', 'net benefit at these risk thresholds', RISKS), parse: 'numbers' }),
    deciles: scored(toggle('gain and lift by decile')),
    checks: study(toggle("missing values, and each class's distribution of scores")),
    features: study({ ...text('A,B,C', 'check these features, or all; needs neither scores nor labels', TEXTS), arrays: NAMED_COLUMNS, parse: 'list' }),
    train: node({ ...otherRows('compare with the training rows, to find overfitting and copies') }),
    reference: node({ ...otherRows('drift from these earlier rows; needs no labels'), arrays: REFERENCE_ROWS }),
    id: study(column('count the ids that repeat, or are also in {train}')),
  },
  Multiclass: {
    classes: multiclass({ ...text('A,B,C', 'score columns named after their classes', CLASSES), parse: 'list' }),
    predicted: multiclass(column('the predicted classes')),
    topK: { ...multiclass(number('K', 'for top-k accuracy (default: 2)', wholeRule(1))), isSetting: true },
  },
  Multilabel: {
    multilabel: { ...text('A,B,C', 'label columns, with one {score} each', LABEL_COLUMNS), parse: 'list', scope: 'table' },
  },
  Output: {
    json: { ...toggle('print the report as JSON'), scope: 'command' },
    format: { ...choice('KIND', 'text (the default), json, csv with a line an estimate, or markdown', ['text', 'json', 'csv', 'markdown']), scope: 'command' },
    metrics: study({ ...text('A,B', 'the figures to show, or all; with the bootstrap each gets an interval', METRIC_NAMES), parse: 'list' }),
    plotPoints: scored(toggle('add to the JSON enough points to draw the curves')),
    html: node({ ...text('FILE', 'write the report as one HTML page'), parse: 'path' }),
    title: { ...text('TEXT', "the report's heading, in place of the file's name"), scope: 'table' },
    curves: node({ ...text('DIR', 'write the whole curves as CSV'), parse: 'path', needs: 'scores' }),
    figures: node({ ...text('DIR', 'write each plot as an SVG file'), parse: 'path' }),
    min: { ...text('METRIC=VALUE', 'exit with 1 unless every model reaches this; repeatable', GATES), parse: 'gate', repeat: 'adds', scope: 'table' },
    gate: { ...text('PATH>=VALUE', 'exit with 1 unless this holds; also <=, and groups.*.recall; repeatable', TEXTS), repeat: 'adds', scope: 'table' },
    baseline: node({ ...text('FILE', "a stored JSON report, so that a gate's value can be baseline-0.005"), repeat: 'fails' }),
  },
  'Format (found from the content unless given)': {
    delimiter: reading(text('CHAR', 'one character, tab or space', DELIMITER)),
    decimal: reading({ ...text('CHAR', 'what starts a fraction: . or ,', POINT), choices: ['.', ','] }),
    header: reading({ ...toggle("the first row holds the columns' names"), negation: 'the first row is data' }),
    skip: reading(number('N', 'pass over N lines before the table', wholeRule(0))),
    sheet: reading(text('NAME', "a workbook's sheet")),
  },
  Running: {
    memory: node(text('SIZE', "the most data to hold, such as 512M (default: half the machine's)", SIZE)),
    tempDir: node(text('DIR', 'where rows past {memory} go')),
    threads: node(number('N', 'how many to use (default: one for each core, within a container’s quota)', wholeRule(1, 1024))),
    backend: reading(choice('NAME', 'wasm or js (default: wasm where it can start)', ['wasm', 'js'])),
    web: { ...toggle('open the page that evaluates files in a browser'), scope: 'command' },
    onProgress: reading({ rule: FUNCTION }),
    signal: reading({ rule: SIGNAL }),
  },
} satisfies Record<string, Partial<Record<keyof Flags, Option>>>

type NamesIn<Group> = Group extends object ? keyof Group : never
type Declared = NamesIn<(typeof OPTION_GROUPS)[keyof typeof OPTION_GROUPS]>

/** The compiler checks here that every option of types.ts is declared. */
export const OPTIONS: Record<keyof Flags, Option> = Object.assign(
  {},
  ...Object.values(OPTION_GROUPS),
) as Record<Declared, Option>

function rulesOf(ruleOf: (option: Option) => Rule | false | undefined): Rules {
  return Object.fromEntries(
    Object.entries(OPTIONS).flatMap(([name, option]) => {
      const rule = ruleOf(option)
      return rule ? [[name, rule]] : []
    }),
  )
}

export const FILE_RULES = rulesOf(({ scope, rule }) => scope !== 'command' && rule)
/** The options that `evaluateTable` refuses: those about files, the backend and async runs. */
export const NOT_IN_MEMORY = [
  'delimiter',
  'header',
  'skip',
  'sheet',
  'backend',
  'onProgress',
  'signal',
  'on',
  'unlabelled',
] as const

/** For `evaluateTable`. */
export function tableRules(): Rules {
  const anything: Rule = ['an object', (value) => typeof value === 'object' && !!value]
  const own = Object.entries(FILE_RULES).filter(
    ([name]) =>
      OPTIONS[name as keyof Flags].scope !== 'node' && !NOT_IN_MEMORY.includes(name as never),
  )
  return {
    ...Object.fromEntries(own),
    chooseOn: anything,
    train: anything,
    reference: anything,
    baseline: anything,
  }
}

/** For `evaluate`, besides `weights` and `positive`. */
export const ARRAY_RULES = rulesOf(({ scope, rule, arrays }) =>
  scope === 'study' ? (arrays ?? rule) : scope === 'node' && arrays,
)
