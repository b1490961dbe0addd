import { describe, expect, test } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { expectFigures } from '../support/study.js'

const classes = ['a', 'b', 'c']
const { write, run, report, refusal } = workspace()

/** Labels are drawn from the logits' own probabilities. `shift` makes the last class rare. */
function sample(rows: number, seed = 1, shift = 0) {
  let state = seed
  const random = () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
  const logits = Array.from({ length: rows }, () =>
    [0, 0, shift].map((less) => Math.floor(4000 * random()) / 1000 - less),
  )
  const labels = logits.map((row) => {
    const noisy = row.map((logit) => logit - Math.log(-Math.log(random())))
    return classes[noisy.indexOf(Math.max(...noisy))]
  })
  return { logits, labels, weights: labels.map((_, row) => row % 4) }
}

const { logits, labels, weights } = sample(300)
const options = { classes, logits: true }
const sites = labels.map((_, row) => (row % 3 ? 'a long name' : 'y'))
const lines = labels.map((label, row) => [label, ...logits[row], sites[row], labels[row >> 1], row])
const csv = `label,a,b,c,site,guess,id\n${lines.join('\n')}\n`
const flags = ['--classes', 'a,b,c', '--logits']

/** From scikit-learn, on the softmax of these rows, with their weights. */
const SKLEARN = {
  mcc: 0.3734726390596398,
  kappa: 0.3731936954384292,
  brier: 0.5197860225752792,
  logLoss: 0.8665914880831717,
  micro: { rocAuc: 0.7848641975308642 },
}

describe.each(backends)('$name', ({ api }) => {
  test('weighted logits give scikit-learn’s figures', () => {
    expectFigures(api.evaluateMulticlass(labels, logits, { ...options, weights }), SKLEARN)
  })

  test.each([300, 70_000])('a group among %i rows has the figures of its rows alone', (rows) => {
    const { labels, logits, weights } = sample(rows)
    const by = labels.map((label, row) =>
      row % 29 ? 'most' : label === 'a' ? null : 'a long name',
    )
    const { groups = [] } = api.evaluateMulticlass(labels, logits, { ...options, weights, by })
    expect(groups.map(({ group }) => group)).toEqual(['most', 'a long name', null])
    for (const { group, multiclass } of groups) {
      const own = <Row>(all: Row[]) => all.filter((_, row) => by[row] === group)
      const {
        rows: _,
        warnings,
        ...alone
      } = api.evaluateMulticlass(own(labels), own(logits), { ...options, weights: own(weights) })
      expectFigures(multiclass, alone)
    }
  })

  test('with two classes, the intervals are the binary bootstrap’s', () => {
    const truths = labels.map((label) => +(label === 'a'))
    const scores = logits.map(([logit]) => (Math.floor(logit * 16) + 0.5) / 64)
    const asked = { ci: 'bootstrap', replicates: 60, seed: 7, level: 0.9, weights } as const
    const binary = api.evaluate(truths, scores, asked)
    const { accuracy, mcc } = binary.operatingPoint?.intervals ?? {}
    const { intervals } = api.evaluateMulticlass(
      truths,
      scores.map((score) => [1 - score, score]),
      { ...asked, classes: [0, 1] },
    )
    expectFigures(intervals, { accuracy, mcc, rocAucOvr: binary.rocAucInterval })
  })

  test('one class leaves MCC and kappa undefined, and logits need scores', () => {
    const result = api.evaluateMulticlass(['a', 'a'], ['a', 'a'], { classes })
    expect([result.mcc, result.kappa]).toEqual([NaN, NaN])
    expect(result.warnings.join()).toContain('MCC and kappa are undefined')
    expect(errorOf(() => api.evaluateMulticlass(labels, labels, options)).message).toContain(
      '`logits` needs scores',
    )
  })
})

test.each([0, 3.5])('intervals cover the truth, or warn, with a class shifted by %d', (shift) => {
  const [{ api }] = backends
  const population = sample(shift ? 6000 : 60_000, 5, shift)
  const whole = api.evaluateMulticlass(population.labels, population.logits, options)
  const truth = { ...whole, macroF1: whole.macro.f1 }
  const results = Array.from({ length: population.labels.length / 300 }, (_, seed) => {
    const part = <Row>(all: Row[]) => all.slice(300 * seed, 300 * (seed + 1))
    return api.evaluateMulticlass(part(population.labels), part(population.logits), {
      ...options,
      ci: 'bootstrap',
      replicates: 300,
      metrics: ['precision', 'recall', 'f1'],
      seed,
    })
  })
  const warned = results.filter(({ warnings }) => warnings.join().includes('too narrow'))
  expect(warned.length).toBe(shift ? results.length : 0)
  for (const name of ['accuracy', 'mcc', 'kappa', 'macroF1', 'rocAucOvr'] as const) {
    const covered = results.filter(({ intervals }) => {
      const { lower = NaN, upper = NaN } = intervals?.[name] ?? {}
      return lower <= Number(truth[name]) && Number(truth[name]) <= upper
    })
    if (!shift) expect(covered.length / results.length).toBeGreaterThanOrEqual(0.92)
  }
  for (const name of shift ? [] : ['precision', 'recall', 'f1']) {
    const covers = results.flatMap(({ perClass }) =>
      perClass.map((each, at) => {
        const [{ lower, upper }, value] = [each[`${name}Interval`], whole.perClass[at][name]]
        return lower <= value && value <= upper
      }),
    )
    expect(covers.filter(Boolean).length / covers.length).toBeGreaterThanOrEqual(0.92)
  }
})

test('a file has the figures of arrays, in every slicing and in the text', () => {
  const args = [
    write('classes.csv', csv),
    ...flags,
    '--by',
    'site',
    '--by',
    'site+id:100',
    '--ci',
    'bootstrap',
    '--replicates',
    '50',
  ]
  const { groups = [], intervals } = backends[0].api.evaluateMulticlass(labels, logits, {
    ...options,
    by: sites,
    ci: 'bootstrap',
    replicates: 50,
  })
  const result = report(args)
  expectFigures(result.multiclass.intervals, intervals)
  expectFigures(result.groups.slice(0, 2), groups)
  expect(result.groups.slice(2).map(({ rows }: { rows: number }) => rows)).toEqual([
    66, 134, 34, 66,
  ])
  expect(run(args).stdout).toMatch(/kappa.* to [\s\S]*Brier score[\s\S]*By site\+id:100/)
})

test('groups take predictions alone, and gates', () => {
  const result = report([
    write('classes.csv', csv),
    '--predicted',
    'guess',
    '--by',
    'site',
    '--gate',
    'groups.*.multiclass.mcc>=-1',
  ])
  const { groups = [] } = backends[0].api.evaluateMulticlass(
    labels,
    labels.map((_, row) => labels[row >> 1]),
    { by: sites },
  )
  expectFigures(result.groups, groups)
  expect(result.gates[0].value).toBeCloseTo(
    Math.min(...groups.map(({ multiclass }) => multiclass.mcc)),
    12,
  )
})

test.each([
  [['--predicted', 'guess', '--logits'], '--logits needs scores'],
  [[...flags, '--ci', 'bootstrap', '--stratified'], '--stratified cannot go with several classes'],
])('%j is refused', (args, message) => {
  expect(refusal([write('classes.csv', csv), ...args])).toContain(message)
})
