// Options that cannot go together.

import { checkValue, invalidOption } from '../input/options.js'
import { periodsIn } from '../input/periods.js'
import { isTimeZone } from '../input/time-zone.js'
import { CALIBRATION_METRICS, DECISION_METRICS, MULTICLASS_METRICS } from '../metrics/catalogue.js'
import { choiceIn } from '../metrics/choice.js'
import { MARKED_OPTION, spell, spellMarked } from '../option-names.js'
import { quoted } from '../text.js'
import { OPTIONS } from './list.js'
import { byModel, PER_MODEL, REST } from './per-model.js'
import { isSetting, type Settings, settingsOf } from './settings.js'
import { checkLabelColumns, checkTask } from './tasks.js'
import type { FileOptions } from './types.js'

function checkEachModel(options: Settings): void {
  for (const name of PER_MODEL) {
    for (const [model, value] of byModel(options[name])) {
      const whose = model === REST ? '' : ` for ${quoted(model)}`
      checkValue(name, value, OPTIONS[name].rule, spell(name) + whose)
    }
  }
}

/** The options that each metric in `metrics` needs. */
function metricNeeds(options: Settings): [isWrong: boolean, message: string][] {
  const { multiclass } = options
  return (options.metrics ?? []).flatMap((name) => {
    const needs = {
      classes: name in MULTICLASS_METRICS && !multiclass,
      calibration:
        name in CALIBRATION_METRICS &&
        !options.calibration &&
        !(multiclass && /logLoss|brier/.test(name)),
      maxFpr: name === 'partialAuc' && options.maxFpr === undefined,
      netBenefit: name === 'netBenefit' && !options.netBenefit,
      beta:
        name === 'fBeta' &&
        options.beta === undefined &&
        !/^f(?!(?:1|2|0\.5)$)/.test(options.best ?? ''),
      costFn: /^cost$|^valueCaught$/.test(name) && options.costFn === undefined,
    }
    const isOfThreshold =
      name in DECISION_METRICS && !/^(?:accuracy|precision|recall|f1|fBeta|mcc|kappa)$/.test(name)
    return [
      [
        !!multiclass && isOfThreshold,
        `{metrics} ${name} needs a threshold, which classes do not have.`,
      ],
      ...Object.entries(needs).map(([option, isWrong]) => [
        isWrong,
        `{metrics} ${name} needs {${option}}.`,
      ]),
    ] as [boolean, string][]
  })
}

/** Refuses options that contradict each other, or that would be ignored. */
export function checkSettings(options: Settings): void {
  checkEachModel(options)
  const has = (name: keyof typeof options) => options[name] !== undefined && options[name] !== false
  const { best, ci } = options
  const [chooser] = Object.keys(choiceIn(options) ?? {})
  const hasCosts = has('costFp') && has('costFn')
  const costs = '{costFp} and {costFn}'
  const rates = byModel(options.trainNegativeRate)
  const shiftedTwice = [...byModel(options.trainPrevalence).keys()].find((key) => rates.has(key))
  const conflicts: [isWrong: boolean, message: string][] = [
    [
      has('threshold') && !!chooser,
      `{threshold} and {${chooser}} both set the threshold. Give one of them.`,
    ],
    [
      has('chooseOn') && !chooser && !has('recalibrate'),
      '{chooseOn} needs a rule to choose by, such as {best}, or {recalibrate}.',
    ],
    [
      has('recalibrate') && !has('chooseOn'),
      '{recalibrate} needs {chooseOn}: other rows to fit the map on.',
    ],
    ...(['trainPrevalence', 'trainNegativeRate'] as const).map((name): [boolean, string] => [
      has(name) && has('recalibrate'),
      `{${name}} and {recalibrate} both correct the probabilities. Give one of them.`,
    ]),
    [
      has('costFp') !== has('costFn'),
      `Give both ${costs}: a false alarm and a miss each need a cost.`,
    ],
    [best === 'cost' && !hasCosts, `{best cost} needs ${costs}.`],
    [has('expectedLoss') && !hasCosts, `{expectedLoss true} needs ${costs}.`],
    [
      best === 'recall' && !(['atPrecision', 'atFpr', 'top', 'topShare'] as const).some(has),
      '{best recall} needs a limit: {atPrecision}, {atFpr} or {top}.',
    ],
    [
      (best === 'precision' || best === 'specificity') && !has('atRecall'),
      `{best ${best}} needs {atRecall}.`,
    ],
    [
      has('weight') && (ci === 'delong' || ci === 'wilson'),
      `{ci ${ci}} cannot take weights. Use {ci bootstrap}.`,
    ],
    ...(['recalibrate', 'calibration', 'expectedLoss', 'netBenefit'] as const).map(
      (name): [boolean, string] => [
        has(name) && has('lowerIsPositive'),
        `{${name}} reads every score as the probability of the positive class, so it cannot go with {lowerIsPositive}. Evaluate that score in a run of its own.`,
      ],
    ),
    [
      has('features') && has('weight'),
      '{features} cannot take {weight}: it describes the rows as they are. Check the features in a run of their own.',
    ],
    [has('referenceGroup') && !has('by'), '{referenceGroup} needs {by}.'],
    [has('show') && !has('mistakes'), '{show} needs {mistakes}.'],
    [has('at') && !has('query'), '{at} needs {query}.'],
    [has('query') && has('weight'), '{query} cannot take {weight}: a depth counts rows.'],
    [
      has('query') && has('truePrevalence'),
      '{query} cannot take {truePrevalence}, which weights the rows: a depth counts rows.',
    ],
    [
      has('against') && ci !== 'delong' && ci !== 'bootstrap',
      '{against} needs {ci delong} or {ci bootstrap}.',
    ],
    ...metricNeeds(options),
    [has('level') && !ci, '{level} needs {ci}.'],
    [shiftedTwice === REST, 'Give {trainPrevalence} or {trainNegativeRate}, not both.'],
    ...(['replicates', 'seed', 'stratified', 'cluster'] as const).map((name): [boolean, string] => [
      has(name) && ci !== 'bootstrap',
      `{${name}} needs {ci bootstrap}.`,
    ]),
    ...(['bins', 'binning'] as const).map((name): [boolean, string] => [
      has(name) && !has('calibration'),
      `{${name}} needs {calibration true}.`,
    ]),
    ...(['trainPrevalence', 'trainNegativeRate'] as const).map((name): [boolean, string] => [
      has(name) && !has('calibration') && !has('expectedLoss') && !has('netBenefit'),
      `{${name}} shifts probabilities, which changes no ranking. Use it with {calibration true}, {expectedLoss true} or {netBenefit}.`,
    ]),
  ]
  if (shiftedTwice !== undefined && shiftedTwice !== REST) {
    // A model's name could hold braces, so it stays out of the templates above.
    const both = ['trainPrevalence', 'trainNegativeRate']
    throw invalidOption(
      `Give ${both.map((name) => spell(name)).join(' or ')} for ${quoted(shiftedTwice)}, not both.`,
      ...both,
    )
  }
  const conflict = conflicts.find(([isWrong]) => isWrong)
  if (!conflict) return
  const names = Array.from(conflict[1].matchAll(MARKED_OPTION), ([, name]) => name)
  throw invalidOption(spellMarked(conflict[1]), ...names)
}

const WITHOUT_LABELS = ['by', 'weight', 'id', 'reference', 'features', 'threshold']

/** Refuses every option that needs labels, for rows that have none. */
export function checkWithoutLabels(settings: Settings): void {
  const wrong = Object.entries(OPTIONS)
    .filter(
      ([name, option]) =>
        isSetting(option) || name === 'chooseOn' || (name === 'train' && !settings.features),
    )
    .map(([name]) => name as keyof Settings)
    .filter((name) => !WITHOUT_LABELS.includes(name) && (settings[name] ?? false) !== false)
  if (wrong.length === 0) return
  const [needs, them] = wrong.length > 1 ? ['need', 'them'] : ['needs', 'it']
  throw invalidOption(
    `${wrong.map((name) => spell(name)).join(', ')} ${needs} labels, and these rows have none. Give ${spell('label')} or ${spell('labels')}, or leave ${them} out.`,
    ...wrong,
    'label',
    'labels',
  )
}

const WITHOUT_SCORES = ['features', 'id']

/** Refuses every option that needs scores, where there are only features. */
export function checkWithoutScores(options: FileOptions, { hasNoLabels }: Settings): void {
  const others = ['chooseOn', 'curves', 'min', ...(hasNoLabels ? ['positive'] : [])]
  const wrong = Object.entries(OPTIONS)
    .filter(([name, option]) =>
      isSetting(option) ? !WITHOUT_SCORES.includes(name) : others.includes(name),
    )
    .map(([name]) => name as keyof FileOptions)
    .filter((name) => (options[name] ?? false) !== false)
  if (wrong.length === 0) return
  const [needs, them] = wrong.length > 1 ? ['need', 'them'] : ['needs', 'it']
  const [what, give] = hasNoLabels
    ? ['labels and scores', `${spell('label')} and ${spell('score')}`]
    : ['scores', spell('score')]
  throw invalidOption(
    `${wrong.map((name) => spell(name)).join(', ')} ${needs} ${what}, and these rows have none. Give ${give}, or leave ${them} out.`,
    ...wrong,
    ...(hasNoLabels ? ['label', 'score'] : ['score']),
  )
}

export function usesTimes({ by = [], where, find }: FileOptions): boolean {
  return (where ?? find) !== undefined || [by].flat().some((each) => periodsIn(each).length > 0)
}

function checkCalendar(options: FileOptions): void {
  const { timeZone } = options
  if (timeZone !== undefined && !isTimeZone(timeZone))
    throw invalidOption(
      `${spell('timeZone')} must be a name such as Europe/Paris, or an offset such as +05:30, but is ${quoted(timeZone)}.`,
      'timeZone',
    )
  const unused = (['timeZone', 'dateOrder'] as const).find((name) => options[name] !== undefined)
  if (unused && !usesTimes(options))
    throw invalidOption(
      `${spell(unused)} needs a time to read: a period in ${spell('by')}, such as ts:week, or ${spell('where')}.`,
      unused,
      'by',
      'where',
    )
}

/** Like `checkSettings`, for a file, which may have more than two classes. */
export function checkTogether(options: FileOptions): void {
  checkLabelColumns(options)
  checkCalendar(options)
  const settings = settingsOf(options)
  if (options.on !== undefined && options.labels === undefined)
    throw invalidOption(
      `${spell('on')} needs ${spell('labels')}, the file to join.`,
      'on',
      'labels',
    )
  if (options.unlabelled !== undefined && options.on === undefined)
    throw invalidOption(
      `${spell('unlabelled')} needs ${spell('on')}, the key to join the labels by.`,
      'unlabelled',
      'on',
    )
  if (options.unlabelled === 'negative' && settings.multiclass)
    throw invalidOption(
      `${spell('unlabelled', 'negative')} cannot go with several classes, none of which is the negative one.`,
      'unlabelled',
      'classes',
    )
  if (options.baseline !== undefined && options.gate === undefined)
    throw invalidOption(
      `${spell('baseline')} needs a ${spell('gate')}, such as "rocAuc>=baseline-0.005".`,
      'baseline',
      'gate',
    )
  checkTask(options, settings)
  checkSettings(settings)
}
