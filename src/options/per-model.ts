// Options that each model may have its own value of, and others that name a model.

import { invalidOption, type Rule } from '../input/options.js'
import { spell } from '../option-names.js'
import { grouped, listed, quoted } from '../text.js'
import type { PerModel, StudyOptions } from './types.js'

/** These make 4,950 pairs. */
const MAX_PAIRED_MODELS = 100

/** The key of the value for the models that are not named. */
export const REST = '*'

export const PER_MODEL = ['threshold', 'trainPrevalence', 'trainNegativeRate'] as const

function isPlainObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === '[object Object]'
}

/** `checkSettings` tests an object's numbers, so that its message can name the model. */
export function perModelRule([expected, test]: Rule): Rule {
  return [
    expected,
    (value) =>
      isPlainObject(value)
        ? Object.keys(value).length > 0 &&
          Object.values(value).every((each) => typeof each === 'number')
        : test(value),
  ]
}

export function byModel(option: PerModel | undefined): Map<string, number> {
  return new Map(typeof option === 'number' ? [[REST, option]] : Object.entries(option ?? {}))
}

export function valueFor(option: PerModel | undefined, model: string): number | undefined {
  if (typeof option !== 'object') return option
  const values = byModel(option)
  return values.get(model) ?? values.get(REST)
}

/** How a model's training rows were resampled. Its own entry in either option overrides `*`. */
export function resamplingOf(settings: StudyOptions, model: string) {
  const [prevalences, rates] = [settings.trainPrevalence, settings.trainNegativeRate].map(byModel)
  const key = prevalences.has(model) || rates.has(model) ? model : REST
  return { prevalence: prevalences.get(key), negativeRate: rates.get(key) }
}

/** The options whose `*` entry is not used, because every model has its own. */
export function unusedRests(settings: StudyOptions, names: readonly string[]): string[] {
  return PER_MODEL.filter((option) => {
    const rivals = PER_MODEL.filter((each) => (each === 'threshold') === (option === 'threshold'))
    const isNamed = (name: string) =>
      name !== REST && rivals.some((each) => byModel(settings[each]).has(name))
    return byModel(settings[option]).has(REST) && names.every(isNamed)
  })
}

/** With several labels, an option may name a model by its label. This renames it to its score. */
export function withScoreNames(
  settings: StudyOptions,
  labels: readonly string[],
  scores: readonly string[],
): StudyOptions {
  const renamed = (name: string) =>
    scores.includes(name) ? name : (scores[labels.indexOf(name)] ?? name)
  const changes: Record<string, unknown> = {}
  for (const option of PER_MODEL)
    if (typeof settings[option] === 'object')
      changes[option] = Object.fromEntries(
        Array.from(byModel(settings[option]), ([name, value]) => [renamed(name), value]),
      )
  const { lowerIsPositive = false } = settings
  if (typeof lowerIsPositive !== 'boolean')
    changes.lowerIsPositive = [lowerIsPositive].flat().map(renamed)
  return changes
}

/** Refuses an option that names a model which is not among `names`. */
export function checkModelNames(
  settings: StudyOptions & { multiclass?: boolean; multilabel?: boolean },
  names: readonly string[],
): void {
  const { against } = settings
  if (against !== undefined && names.length < 2)
    throw invalidOption(
      `${spell('against')} needs at least two models, but there is only one.`,
      'against',
    )
  const isPaired = settings.ci === 'delong' || settings.ci === 'bootstrap'
  const isEachCompared =
    isPaired && against === undefined && !settings.multiclass && !settings.multilabel
  if (isEachCompared && names.length > MAX_PAIRED_MODELS)
    throw invalidOption(
      `${spell('ci')} compares every pair of at most ${MAX_PAIRED_MODELS} models, and these are ${grouped(names.length)}. Compare each with one model, by ${spell('against')}.`,
      'against',
      'ci',
    )
  const named = PER_MODEL.flatMap((option) =>
    [...byModel(settings[option]).keys()]
      .filter((model) => model !== REST)
      .map((model) => [option, model]),
  )
  if (against !== undefined) named.push(['against', against])
  for (const model of [settings.lowerIsPositive].flat())
    if (typeof model === 'string') named.push(['lowerIsPositive', model])
  const [option, model] = named.find(([, model]) => !names.includes(model)) ?? []
  if (option === undefined) return
  const remedy =
    names[0] === '' && names.length === 1
      ? `These scores have no name, so give ${option === 'lowerIsPositive' ? 'true' : 'a number'}.`
      : `The ${names.length > 1 ? 'models are' : 'only model is'} ${listed(names)}.`
  throw invalidOption(
    `${spell(option)} names ${quoted(model)}, which is not a model. ${remedy}`,
    option,
  )
}
