// A table that serves every task, and a comparison of reports that leaves no key out.

import { seededRandom } from './shapes.js'
import { expectFigures } from './study.js'

export const normalOf = (random: () => number) =>
  Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())

const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit))

export const CLASSES = ['x', 'y', 'z']

/** Under each task, the options that name its columns. */
export const TASKS = {
  binary: { label: 'label', score: ['a', 'b'] },
  multiclass: { label: 'kind', classes: CLASSES },
  multilabel: { multilabel: ['spam', 'scam'], score: ['a', 'c'] },
}

interface Recipe {
  rows: number
  seed?: number
  /** About how many distinct scores there are. */
  levels?: number
  groupOf?: (row: number, random: () => number) => string
}

export function tableOf({
  rows,
  seed = 1,
  levels = 1e6,
  groupOf = (_, random) => `g${Math.floor(3 * random() ** 2)}`,
}: Recipe) {
  const random = seededRandom(seed)
  const column = <Value>(at: (row: number) => Value) =>
    Array.from({ length: rows }, (_, row) => at(row))
  const rounded = (share: number) => (1 + Math.floor((levels - 1) * share)) / levels
  const scoresOf = (labels: number[], shift: number) =>
    labels.map((label) => rounded(sigmoid(normalOf(random) + shift * label - 0.6)))
  const [label, scam] = [0.35, 0.15].map((share) => column(() => +(random() < share)))
  const kind = column(() => CLASSES[Math.floor(3 * random())])
  const [x, y] = ['x', 'y'].map((own) =>
    kind.map((each) => rounded(random() ** (each === own ? 0.4 : 1.5)) / 2),
  )
  return {
    id: column((row) => row),
    label,
    spam: label,
    scam,
    kind,
    a: scoresOf(label, 1.4),
    b: scoresOf(label, 0.8),
    c: scoresOf(scam, 1.8),
    x,
    y,
    z: column((row) => 1 - x[row] - y[row]),
    // One weight in ten is 0.
    w: column(() => Math.max(0, 3 * random() - 0.3)),
    fee: column(() => 1 + Math.floor(5 * random())),
    amount: column(() => Math.floor(900 * random()) / 100),
    g: column((row) => groupOf(row, random)),
    h: column(() => (random() < 0.4 ? 'app' : 'web')),
  }
}

export function pick<Columns extends object>(table: Columns, ...names: (keyof Columns)[]) {
  return Object.fromEntries(names.map((name) => [name, table[name]]))
}

/** A copy that lacks these keys at every depth. */
export function without(value: unknown, keys: string[]): unknown {
  if (Array.isArray(value)) return value.map((each) => without(each, keys))
  if (typeof value !== 'object' || !value) return value
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, each]) =>
      keys.includes(key) ? [] : [[key, without(each, keys)]],
    ),
  )
}

/** Both have the same keys, and the same figures but for rounding. */
export function expectSame(actual: unknown, expected: unknown, name = ''): void {
  if (typeof expected !== 'object' || !expected) throw new Error(`${name} has no figures.`)
  expectFigures(actual, expected, name, 1e-9)
  expectFigures(expected, actual, `reversed ${name}`, 1e-9)
}
