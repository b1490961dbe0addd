// Follows a gate's path through a report, new or stored.

import { invalidOption } from '../input/options.js'
import { printable, quoted } from '../text.js'

/** In a list, a step chooses elements: by name, by place, or all with `*`. */
export type Step = string | { chosen: string }

/** The keys that name a list's elements, whose order may differ from one report to the next. */
const NAMING_KEYS = ['class', 'label', 'k', 'decile', 'column', 'level', 'threshold']
/** In lists with these keys, a number may be an index or a name. In others, the index wins. */
const FREELY_NAMED = ['class', 'label', 'column', 'level']

/** The figures of an operating point. A gate on one fails if the model has none. */
const AT_THRESHOLD =
  'threshold tp fp tn fn accuracy balancedAccuracy precision recall specificity fpr fnr flagRate positiveLikelihoodRatio negativeLikelihoodRatio npv f1 f2 f05 fBeta mcc kappa cost costOfNothing valueCaught intervals'.split(
    ' ',
  )

/** Whether a figure of a multilabel report depends on a threshold. */
export const isAtThreshold = (path: readonly Step[]): boolean =>
  !path.includes('expectedLoss') &&
  path.some(
    (step) =>
      (step !== 'intervals' && AT_THRESHOLD.includes(`${step}`)) || /croF1$/.test(`${step}`),
  )

/** A path that ends at this list means its length. */
export const COUNTED = 'weakSpots'

type Holder = Record<string, unknown>

/** Looks up a key, falling back to the operating point. Null is an undefined figure. */
function inner(holder: unknown, key: string): { value: unknown; within: unknown } {
  if (holder === null) return { value: null, within: null }
  const own = Object(holder) as Holder
  if (Object.hasOwn(own, key)) return { value: own[key], within: own }
  const { operatingPoint: point } = own
  return point || (point === null && AT_THRESHOLD.includes(key))
    ? inner(point, key)
    : { value: undefined, within: own }
}

/** The steps from `holder` to a number, if `words` lead to one. A name in a list may hold dots. */
export function stepsTo(holder: unknown, words: readonly string[]): Step[] | undefined {
  if (holder === null) return [...words]
  if (words.length === 0) return typeof holder === 'number' ? [] : undefined
  if (words.join() === COUNTED) return COUNTED in Object(holder) ? [COUNTED] : undefined
  if (!Array.isArray(holder)) {
    const { value } = inner(holder, words[0])
    const rest = value === undefined ? undefined : stepsTo(value, words.slice(1))
    return rest && [words[0], ...rest]
  }
  for (let end = 1; end <= words.length; end++) {
    const rest = holder.map((each) => stepsTo(each, words.slice(end))).find(Boolean)
    if (rest) return [{ chosen: words.slice(0, end).join('.') }, ...rest]
  }
  return undefined
}

interface Element {
  value: unknown
  /** Absent where the list's elements have only places. */
  key?: string
  name: string
}

/** `classes` name the rows and columns of a confusion matrix. */
export function elementsOf(list: readonly unknown[], classes?: string[]): Element[] {
  const has = (key: string) => Object.hasOwn(Object(list[0]), key)
  if (has('a') && has('b'))
    return list.map((value) => ({
      value,
      key: 'pair',
      name: `${Object(value).a} against ${Object(value).b}`,
    }))
  const key = classes ? 'class' : NAMING_KEYS.find(has)
  return list.map((value, place) => ({
    value,
    key,
    name: classes?.[place] ?? String(key ? Object(value)[key] : place),
  }))
}

function choose(elements: Element[], chosen: string): Element[] {
  if (chosen === '*') return elements
  const exact = elements.filter(({ key, name }) => chosen === `${key}=${name}`)
  if (exact.length > 0) return exact
  const placed = /^\d+$/.test(chosen) ? elements[+chosen] : undefined
  const named = elements.find(({ name }) => name === chosen)
  if (placed && named && placed !== named && FREELY_NAMED.includes(`${named.key}`)) {
    const [byName, byPlace] = [named, placed].map(({ key, name }) => printable(`${key}=${name}`))
    throw invalidOption(
      `In a gate, ${chosen} could be the ${named.key} of that name, or ${quoted(placed.name)}, which has that place. Write ${byName} or ${byPlace}.`,
      'gate',
    )
  }
  return [placed ?? named].filter((each) => each !== undefined)
}

export interface Figure {
  /** NaN where it is undefined or absent. */
  value: number
  /** The path that leads to the same figure in another report. */
  path: Step[]
  /** The last element that was chosen by a name. */
  element?: string
  /** The objects on the way to it, outermost first. */
  within: Holder[]
}

/** A figure for each element that the path chooses, or one NaN if it chooses none. */
export function figuresAt(holder: unknown, path: readonly Step[], classes?: string[]): Figure[] {
  if (path.length === 0 || holder === undefined || holder === null) {
    // A stored report spells an infinity as a string.
    const isNumber = typeof holder === 'number' || holder === 'Infinity' || holder === '-Infinity'
    return [{ value: isNumber ? Number(holder) : NaN, path: [...path], within: [] }]
  }
  const [step, ...rest] = path
  if (typeof step === 'string') {
    const { value: own, within } = inner(holder, step)
    const value = step === COUNTED && rest.length === 0 && Array.isArray(own) ? own.length : own
    const names = step === 'confusion' ? Object(holder).classes : undefined
    return figuresAt(value, rest, names).map((figure) => ({
      ...figure,
      path: [step, ...figure.path],
      within: [Object(within), ...figure.within],
    }))
  }
  const elements = choose(elementsOf(Array.isArray(holder) ? holder : [], classes), step.chosen)
  if (elements.length === 0) return figuresAt(undefined, path)
  return elements.flatMap(({ value, key, name }) =>
    figuresAt(value, rest, classes).map((figure) => ({
      ...figure,
      path: [{ chosen: key ? `${key}=${name}` : name }, ...figure.path],
      element: figure.element ?? (key && name),
    })),
  )
}

/** The class or the label that a figure's path goes through, if it does. */
export function entryFor<Entry>(holder: unknown, [list, step]: readonly Step[]): Entry | undefined {
  if ((list !== 'perClass' && list !== 'perLabel') || typeof step !== 'object') return undefined
  return choose(elementsOf(Object(holder)[list] ?? []), step.chosen)[0]?.value as Entry | undefined
}

/** The paths that an error message suggests. */
export function figureNames(holder: object): string[] {
  const { macro, micro, weighted, operatingPoint } = holder as Record<string, object | undefined>
  const list = ['perClass', 'perLabel'].find((key) => key in holder)
  const own = Object.entries({ ...holder, ...operatingPoint }).flatMap(([name, each]) =>
    typeof each === 'number' ? name : [],
  )
  const parts = macro ? Object.entries({ macro, micro, weighted, [`${list}.NAME`]: macro }) : []
  return [
    ...own,
    ...parts.flatMap(([part, each = {}]) => figureNames(each).map((name) => `${part}.${name}`)),
  ]
}
