// Options that mean nothing for several classes, or for several labels.

import { invalidOption } from '../input/options.js'
import { CALIBRATION_METRICS, MULTICLASS_METRICS, RANKING_METRICS } from '../metrics/catalogue.js'
import { spell } from '../option-names.js'
import { counted } from '../text.js'
import type { Need } from './declare.js'
import { OPTIONS } from './list.js'
import type { Settings } from './settings.js'
import type { FileOptions } from './types.js'

const OF_SCORES = { ...RANKING_METRICS, ...CALIBRATION_METRICS, ...MULTICLASS_METRICS }

const NOT_RIVALS = 'they are parts of one model, and not rivals'
const OWN_PREVALENCES = 'each has a prevalence of its own'

/** For each task, the needs that it cannot meet, and why. */
const LACKS: Record<'multiclass' | 'multilabel', Partial<Record<Need, string>>> = {
  multiclass: {
    threshold: 'a row is given its likeliest class, so no class has a threshold',
    twoClasses: 'each class is positive in turn, and a higher score means that class',
    onePrevalence: OWN_PREVALENCES,
    rivals: NOT_RIVALS,
    ownScale: "a row's probabilities must add up to 1, which a map for each class would undo",
  },
  multilabel: {
    onePrevalence: OWN_PREVALENCES,
    rivals: NOT_RIVALS,
    classes: 'a row may have any number of labels, but only one class',
  },
}

/** The first option that was given, and whose need passes `test`. */
function firstNeeding(
  options: object,
  test: (need: Need) => unknown,
): [name: string, need: Need] | undefined {
  for (const [name, value] of Object.entries(options)) {
    const { needs } = OPTIONS[name as keyof FileOptions] ?? {}
    if (needs && (value ?? false) !== false && test(needs)) return [name, needs]
  }
  return undefined
}

export function checkTask(options: object, { multiclass, multilabel }: Settings): void {
  const task = multilabel ? 'multilabel' : multiclass && 'multiclass'
  if (!task) {
    if (!firstNeeding(options, (need) => need === 'classes')) return
    const message = `${spell('topK')} needs ${spell('classes')}. For an alert budget, use ${spell('top')}.`
    throw invalidOption(message, 'classes', 'top', 'topK')
  }
  const [name, need] = firstNeeding(options, (each) => LACKS[task][each]) ?? []
  if (!name || !need) return
  const [what, causes] = multilabel
    ? ['labels', ['multilabel']]
    : ['classes', ['classes', 'predicted']]
  throw invalidOption(
    `${spell(name)} cannot go with several ${what}: ${LACKS[task][need]}. Leave it out, or evaluate one of them against the rest.`,
    name,
    ...causes,
  )
}

/** For rows that have a predicted class, and no scores. */
export function checkWithoutClassScores(
  options: Pick<FileOptions, 'ci' | 'metrics'> &
    Partial<Record<'topK' | 'logits' | 'train' | 'reference' | 'features' | 'id', unknown>>,
): void {
  const { topK, logits, train, reference, features, id, metrics = [] } = options
  const others = {
    topK,
    logits,
    train: train && !features && !id,
    reference: reference && !features,
    metrics: [metrics].flat().some((name) => name in OF_SCORES),
  }
  const [name] =
    options.ci === 'delong' ? ['ci'] : (firstNeeding(options, (need) => need === 'scores') ?? [])
  const needing = name ?? Object.entries(others).find(([, isGiven]) => isGiven)?.[0]
  if (needing === undefined) return
  throw invalidOption(
    `${spell(needing, name === 'ci' ? 'delong' : undefined)} needs scores, not ${spell('predicted')} alone. Give ${spell('classes')} and ${spell('score')} too.`,
    needing,
    'predicted',
    'classes',
    'score',
  )
}

export function checkLabelColumns({ multilabel, label, score = [] }: FileOptions): void {
  if (multilabel === undefined) return
  if (label !== undefined)
    throw invalidOption(
      `${spell('label')} and ${spell('multilabel')} both name the labels. Give one of them.`,
      'label',
      'multilabel',
    )
  const scores = [score].flat().length
  if (scores !== multilabel.length)
    throw invalidOption(
      `${spell('multilabel')} names ${counted(multilabel.length, 'label')}, with ${counted(scores, 'score')}. Give ${spell('score')} once for each label, in the same order.`,
      'multilabel',
      'score',
    )
}
