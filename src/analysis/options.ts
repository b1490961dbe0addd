// What a study can be asked, in the array API and on the command line alike.

import {
  BOOLEAN,
  choiceRule,
  invalidOption,
  NUMBER,
  numberRule,
  RATIO_RULES,
  type Rule,
  SHARE,
  wholeRule,
} from '../input/options.js'
import { type ChoiceOptions, choiceIn } from '../metrics/choice.js'
import type { RatioOptions } from '../metrics/confusion.js'
import type { IntervalMethod } from '../metrics/interval.js'

export interface StudyOptions extends RatioOptions, ChoiceOptions {
  /** A row is flagged when its score is at least this. The default for probabilities is 0.5. */
  threshold?: number
  /** Adds `partialAuc`, the area up to this false positive rate. */
  maxFpr?: number
  /** Adds the result of flagging each row where p × miss cost ≥ (1 - p) × false-alarm cost. */
  expectedLoss?: boolean
  /** Adds intervals and, between models, paired tests. */
  ci?: IntervalMethod
  /** The default is 0.95. */
  level?: number
  /** For the bootstrap. The defaults are 1000 and 0. */
  replicates?: number
  seed?: number
  /** The rows were sampled: reweights their negatives so that the positives have this share. */
  truePrevalence?: number
  /** The model was trained on resampled rows, of which this share were positive. */
  trainPrevalence?: number
  /** The same, given as the rate at which negatives were kept, relative to positives. */
  trainNegativeRate?: number
  calibration?: boolean
  /** For the reliability table. The defaults are 10 and `'quantile'`. */
  bins?: number
  binning?: 'quantile' | 'uniform'
  deciles?: boolean
  /** Adds each class's distribution of scores and, for files, the count of missing values. */
  checks?: boolean
  /** Adds `curves`: a few hundred true points, enough to draw the ROC and PR curves. */
  plotPoints?: boolean
}

/** The options that name a column in a file, and hold one in the array API. */
type ColumnOptions = Partial<
  Record<'weight' | 'costFp' | 'costFn' | 'cluster' | 'chooseOn', unknown>
>

export const DEFAULT_LEVEL = 0.95

const INNER_SHARE = numberRule('between 0 and 1', (value) => value >= 1e-15 && value <= 1 - 1e-15)
const RATE = numberRule('from 0 to 1', (value) => value >= 0 && value <= 1)
const NAMED_BEST = ['youden', 'mcc', 'cost', 'recall', 'precision', 'specificity']
const F_BETA = /^f(?:[1-9]\d{0,5}(?:\.\d+)?|0\.0{0,5}[1-9]\d*)$/

export const COST = numberRule('a number from 0 to 1e100', (value) => value >= 0 && value <= 1e100)

export const STUDY_RULES = {
  ...RATIO_RULES,
  threshold: NUMBER,
  maxFpr: SHARE,
  best: [
    `f1, f2, f0.5 or any other beta, ${NAMED_BEST.join(', ')}`,
    (value) => typeof value === 'string' && (NAMED_BEST.includes(value) || F_BETA.test(value)),
  ],
  atPrecision: SHARE,
  atFpr: RATE,
  atRecall: SHARE,
  top: wholeRule(1),
  topShare: SHARE,
  expectedLoss: BOOLEAN,
  ci: choiceRule(['delong', 'bootstrap', 'wilson']),
  level: INNER_SHARE,
  replicates: wholeRule(2, 1_000_000),
  seed: wholeRule(0),
  truePrevalence: INNER_SHARE,
  trainPrevalence: INNER_SHARE,
  trainNegativeRate: numberRule(
    'a number from 1e-15 to 1e15',
    (value) => value >= 1e-15 && value <= 1e15,
  ),
  calibration: BOOLEAN,
  bins: wholeRule(1, 1000),
  binning: choiceRule(['quantile', 'uniform']),
  deciles: BOOLEAN,
  checks: BOOLEAN,
  plotPoints: BOOLEAN,
} satisfies Record<keyof StudyOptions, Rule>

/** Refuses options that contradict each other, or that would be ignored. */
export function checkStudy(
  options: StudyOptions & ColumnOptions,
  spell: (name: string) => string,
): void {
  const has = (name: keyof typeof options) => options[name] !== undefined && options[name] !== false
  const { best, ci } = options
  const [chooser] = Object.keys(choiceIn(options) ?? {})
  const hasCosts = has('costFp') && has('costFn')
  const costs = '{costFp} and {costFn}'
  const conflicts: [isWrong: boolean, message: string][] = [
    [
      has('threshold') && !!chooser,
      `{threshold} and {${chooser}} both set the threshold. Give one of them.`,
    ],
    [has('chooseOn') && !chooser, '{chooseOn} needs a rule to choose by, such as {best}.'],
    [
      has('costFp') !== has('costFn'),
      `Give both ${costs}: a false alarm and a miss each need a cost.`,
    ],
    [best === 'cost' && !hasCosts, `{best} cost needs ${costs}.`],
    [has('expectedLoss') && !hasCosts, `{expectedLoss} needs ${costs}.`],
    [
      best === 'recall' && !(['atPrecision', 'atFpr', 'top', 'topShare'] as const).some(has),
      '{best} recall needs a limit: {atPrecision}, {atFpr} or {top}.',
    ],
    [
      (best === 'precision' || best === 'specificity') && !has('atRecall'),
      `{best} ${best} needs {atRecall}.`,
    ],
    [
      has('weight') && (ci === 'delong' || ci === 'wilson'),
      `{ci} ${ci} cannot take weights. Use {ci} bootstrap.`,
    ],
    [has('level') && !ci, '{level} needs {ci}.'],
    [
      has('trainPrevalence') && has('trainNegativeRate'),
      'Give {trainPrevalence} or {trainNegativeRate}, not both.',
    ],
    ...(['replicates', 'seed', 'cluster'] as const).map((name): [boolean, string] => [
      has(name) && ci !== 'bootstrap',
      `{${name}} needs {ci} bootstrap.`,
    ]),
    ...(['bins', 'binning'] as const).map((name): [boolean, string] => [
      has(name) && !has('calibration'),
      `{${name}} needs {calibration}.`,
    ]),
    ...(['trainPrevalence', 'trainNegativeRate'] as const).map((name): [boolean, string] => [
      has(name) && !has('calibration') && !has('expectedLoss'),
      `{${name}} shifts probabilities, which changes no ranking. Use it with {calibration} or {expectedLoss}.`,
    ]),
  ]
  const conflict = conflicts.find(([isWrong]) => isWrong)
  if (conflict) throw invalidOption(conflict[1].replace(/\{(\w+)\}/g, (_, name) => spell(name)))
}
