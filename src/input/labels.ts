// Decides which label is the positive class. Nothing is guessed that could flip a result.

import { RocsweepError } from '../errors.js'
import { listed, quoted } from '../text.js'
import { isMissing, parseDecimal } from './decimal.js'

export type Label = number | bigint | boolean | string

/** Each label that is known to be negative, with its positive partner. */
const KNOWN_PAIRS = new Map([
  ['0', '1'],
  ['-1', '1'],
  ['no', 'yes'],
  ['n', 'y'],
  ['f', 't'],
])
/** A file that several programs have written to may spell one class as 0, 0.0 and FALSE. */
const BOOLEAN_KEYS = new Map([
  ['false', '0'],
  ['true', '1'],
])
const KNOWN_POSITIVES = new Set(KNOWN_PAIRS.values())

/** A label as reports show it: `1.0` is `1`. Whole numbers keep their digits, as ids must. */
export function labelName(label: Label): string {
  if (typeof label !== 'string') return String(label)
  const text = label.trim()
  if (/^-?[1-9]\d*$/.test(text)) return text
  const number = parseDecimal(text)
  return number === undefined || !Number.isFinite(number) ? text : String(number)
}

/** The same for every spelling of a label. */
export function labelKey(label: Label): string {
  const name = labelName(label)
  return typeof label === 'string' ? name.normalize().toLowerCase() : name
}

export function binaryKey(label: Label): string {
  const key = labelKey(label)
  return BOOLEAN_KEYS.get(key) ?? key
}

/**
 * Collects the labels that turn up. A label's class depends on nothing but the label, so rows can
 * be classed before the last of them is seen, and on any thread.
 */
export class BinaryLabels {
  private readonly names = new Map<string, string>()
  private readonly positiveKey: string | undefined
  private missing: RocsweepError | undefined

  /** `option` is how the user names the positive class, for messages. */
  constructor(
    private readonly positive: Label | undefined,
    private readonly option: string,
    private readonly remedy = 'Remove that row, or give it a label.',
  ) {
    this.positiveKey = positive === undefined ? undefined : binaryKey(positive)
  }

  get count(): number {
    return this.names.size
  }

  get hasPositive(): boolean {
    return this.positive !== undefined
  }

  /** The labels so far, in the order of their first appearance. */
  get seen(): string[] {
    return [...this.names.values()]
  }

  /** The positive class, if the user named it. */
  get positiveName(): string | undefined {
    return this.positive === undefined ? undefined : labelName(this.positive)
  }

  classOf(label: Label): 0 | 1 {
    const key = binaryKey(label)
    return (this.positiveKey === undefined ? KNOWN_POSITIVES.has(key) : key === this.positiveKey)
      ? 1
      : 0
  }

  /**
   * Notes a label. With `mayBeMissing`, a word such as `None` is a class unless a third label
   * shows.
   */
  see(label: Label, place: () => string, mayBeMissing = false): void {
    const key = binaryKey(label)
    if (this.names.has(key)) return
    if (mayBeMissing && key !== this.positiveKey && typeof label === 'string' && isMissing(label)) {
      const message = `${place()}: ${quoted(label)} is taken for a missing value, since it is not the only label besides the positive one. ${this.remedy}`
      this.missing ??= new RocsweepError('MISSING_VALUE', message, {
        options: ['dropMissing', 'missing'],
      })
    }
    if (this.names.size === 2) {
      if (this.missing) throw this.missing
      const message = `${place()}: found a third label, ${quoted(labelName(label))}, after ${listed([...this.names.values()])}. Binary metrics need two classes: check that these are the labels, and correct or merge the others.`
      throw new RocsweepError('TOO_MANY_CLASSES', message)
    }
    this.names.set(key, labelName(label))
  }

  copy(): BinaryLabels {
    return new BinaryLabels(this.positive, this.option).joinedWith(this)
  }

  /** The labels that either has seen. */
  joinedWith(other: BinaryLabels): BinaryLabels {
    const joined = new BinaryLabels(this.positive, this.option)
    for (const name of [...this.names.values(), ...other.names.values()])
      joined.see(name, () => 'merge')
    joined.missing = this.missing ?? other.missing
    if ([...other.names.values()].every((name) => this.classOf(name) === other.classOf(name)))
      return joined
    throw new RocsweepError(
      'INVALID_OPTION',
      `Only rows with the same positive class can be merged. Check ${this.option}.`,
    )
  }

  /** Checks the labels seen, and returns the positive one. `place` starts any message. */
  positiveLabel(place = 'labels'): string {
    const found = () => listed([...this.names.values()])
    if (this.positiveKey !== undefined) {
      const name = this.names.get(this.positiveKey)
      if (name === undefined && this.missing) throw this.missing
      if (name !== undefined || this.names.size < 2)
        return name ?? labelName(this.positive as Label)
      const message = `${place}: the positive class ${quoted(String(this.positive))} is not among the values, which are ${found()}. Set ${this.option} to one of them.`
      throw new RocsweepError('POSITIVE_NOT_FOUND', message, { options: ['positive'] })
    }
    const keys = [...this.names.keys()]
    const positives = new Set(keys.map((key) => KNOWN_PAIRS.get(key) ?? key))
    const [key] = positives
    const isKnown = positives.size === 1 && KNOWN_POSITIVES.has(key)
    if (isKnown && (keys.length === 1 || keys.includes(key)))
      return this.names.get(key) ?? (labelKey(this.names.get('0') ?? '') === 'false' ? 'true' : key)
    const message = `${place}: found ${found()}. Say which class is positive with ${this.option}.`
    throw new RocsweepError('POSITIVE_REQUIRED', message, { options: ['positive'] })
  }
}
