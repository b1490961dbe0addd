// The classes of a multiclass problem.

import { RocsweepError } from '../errors.js'
import { grouped, listed, quoted } from '../text.js'
import { type Label, labelKey, labelName } from './labels.js'
import { invalidOption, isLabel, listRule } from './options.js'

export const MAX_CLASSES = 2000

export const CLASSES = listRule(
  `a list of 2 to ${grouped(MAX_CLASSES)} classes`,
  isLabel,
  2,
  MAX_CLASSES,
)

/** Either the classes that the user lists, or else those that turn up. */
export class ClassList {
  /** In the order in which they turned up, which gives each its index. */
  readonly names: string[] = []
  private readonly actual = new Set<number>()
  private readonly indices = new Map<string, number>()

  constructor(private readonly given?: readonly Label[]) {
    for (const label of given ?? []) {
      if (this.indices.has(labelKey(label)))
        throw invalidOption(`The class ${quoted(String(label))} is listed twice.`)
      this.add(label)
    }
  }

  has(label: Label): boolean {
    return this.indices.has(labelKey(label))
  }

  /** `place` is called only if the label is refused. */
  indexOf(label: Label, place: () => string, isPrediction = false): number {
    let index = this.indices.get(labelKey(label))
    if (!this.given && this.names.length < MAX_CLASSES) index ??= this.add(label)
    if (index !== undefined) {
      if (!isPrediction) this.actual.add(index)
      return index
    }
    const problem = this.given
      ? `is not among the classes, which are ${listed(this.names)}. Add it, or correct it.`
      : `would make more than ${grouped(MAX_CLASSES)} classes. Check that these are classes, and not scores.`
    throw new RocsweepError(
      'TOO_MANY_CLASSES',
      `${place()}: ${quoted(labelName(label))} ${problem}`,
    )
  }

  /** A predicted value that is a fraction and no row's label, and so is likely a score. */
  get strayScore(): string | undefined {
    if (this.given) return undefined
    return this.names.find((name, index) => Number(name) % 1 && !this.actual.has(index))
  }

  /** The classes as the report lists them: as they were given, or else sorted. */
  inOrder(): string[] {
    if (this.given) return this.names
    const score = this.strayScore
    if (score !== undefined) {
      const message = `The predictions hold ${score}, which is a score and not one of the classes. Give each row's predicted class, or the scores of every class.`
      throw new RocsweepError('INVALID_INPUT', message)
    }
    const isNumeric = this.names.every((name) => !Number.isNaN(Number(name)))
    return this.names.toSorted((left, right) =>
      isNumeric ? Number(left) - Number(right) : left < right ? -1 : 1,
    )
  }

  private add(label: Label): number {
    this.indices.set(labelKey(label), this.names.length)
    return this.names.push(labelName(label)) - 1
  }
}
