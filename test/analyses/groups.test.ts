import { describe, expect, test } from 'vitest'
import type { Scanned } from '../../src/analyses/analysis.js'
import { bandCode, type Slicing } from '../../src/analyses/groups/slicing.js'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { keysOfNames } from '../../src/engine/keys.js'
import { runNow, wait } from '../../src/engine/work.js'
import type { Frame } from '../../src/estimate/frame.js'
import { stabilityOf } from '../../src/metrics/psi.js'
import type { Settings } from '../../src/options/settings.js'
import { inProcessHost } from '../../src/study/host.js'
import { runStudy } from '../../src/study/run.js'
import { joinScans, Scan } from '../../src/study/scan.js'
import { backends, errorOf } from '../support/backends.js'
import { seededRandom } from '../support/shapes.js'
import { expectFigures, sum } from '../support/study.js'

/** `by` has a coded name for each slicing. */
interface Row {
  label: number | null
  score: number
  by: (string | null)[]
  weight?: number
}

type Random = () => number
const normal = (random: Random) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
/** Classes this far apart have a ROC AUC of 0.8. */
const SHIFT = 1.190232

function draw(
  random: Random,
  by: Row['by'],
  positives: number,
  negatives: number,
  shift = SHIFT,
): Row[] {
  return Array.from({ length: positives + negatives }, (_, row) => {
    const label = +(row < positives)
    return { label, score: label * shift + normal(random), by }
  })
}

const rounded = (rows: Row[]) =>
  rows.map((row) => ({ ...row, score: Math.round(4 * row.score) / 4 }))
const plain = (by: string): Slicing => ({ by, facets: [{}] })

function frameOf(rows: Row[]): Frame {
  return {
    number: 0,
    classes: Uint8Array.from(rows, ({ label }) => label ?? 0),
    scores: [Float64Array.from(rows, ({ score }) => score)],
    weights:
      rows[0].weight === undefined
        ? undefined
        : Float64Array.from(rows, ({ weight = 1 }) => weight),
    by: rows[0].by.map((_, slicing) =>
      keysOfNames(
        [...rows.keys()],
        rows.map(({ by }) => by[slicing]),
        new Float64Array(rows.length),
      ),
    ),
  }
}

const engines = { wasm: startStudyBackend('wasm'), js: startStudyBackend('js') }

/** Runs a study as a table of files would, and gives its report and its stream of groups. */
function studyOf(backend: 'wasm' | 'js', rows: Row[], asked: Settings, slicings = [plain('g')]) {
  const host = inProcessHost(engines[backend])
  const settings: Settings = { by: true, ...asked }
  const labelled = rows.filter(({ label }) => label !== null)
  const setup = { settings, scores: 1, rows: rows.length, slicings }
  const scan = new Scan(host.engine, setup)
  scan.add(frameOf(labelled))
  if (settings.isJoined) scan.addUnlabelled(frameOf(rows.filter(({ label }) => label === null)))
  const scanned: Scanned = {
    ...joinScans([scan.finish()]),
    release: () => scan.workspace.release(),
    setup,
    rows: labelled.length,
    firstRows: new Float64Array(1),
    scores: [{ name: 'm', floatWidth: 64 }],
    positiveLabel: '1',
    weightlessPositives: 0,
    classNames: [],
  }
  const { report, allGroups, release } = runNow(
    runStudy(host, { main: () => wait(scanned) }, settings),
  )
  const streamed = [...(allGroups?.() ?? [])]
  release()
  return { ...report, groups: report.groups ?? [], streamed }
}

/** ROC AUC and DeLong's variance, from every pair. */
function byPairs(rows: Row[]) {
  const [negatives, positives] = [0, 1].map((label) =>
    rows.filter((row) => row.label === label).map(({ score }) => score),
  )
  const win = (positive: number, negative: number) => (Math.sign(positive - negative) + 1) / 2
  const mean = (values: number[]) => sum(values) / values.length
  const sides = [
    positives.map((own) => mean(negatives.map((other) => win(own, other)))),
    negatives.map((own) => mean(positives.map((other) => win(other, own)))),
  ]
  const rocAuc = mean(sides[0])
  const variance = sum(
    sides.map((side) => mean(side.map((value) => (value - rocAuc) ** 2)) / (side.length - 1)),
  )
  const [fpr, recall, flagRate] = [negatives, positives, [...negatives, ...positives]].map(
    (scores) => mean(scores.map((score) => +(score >= 0.5))),
  )
  return { rocAuc, variance, fpr, recall, flagRate }
}

describe.each(backends)('$name', ({ name, api }) => {
  const random = seededRandom(1)
  const parts = [
    draw(random, ['a'], 60, 90),
    draw(random, ['b'], 40, 50, 0.8),
    draw(random, ['c'], 5, 20),
  ].map(rounded)
  const rows = parts.flat()

  test.each(['delong', 'wilson'] as const)(
    'intervals, the reference and the spread match every pair, with ci %s',
    (ci) => {
      const result = studyOf(name, rows, {
        ci,
        threshold: 0.5,
        referenceGroup: 'b',
        groups: 'streamed',
      })
      const own = parts.map(byPairs)
      const base = own[1]
      const groups = own.map(({ rocAuc, variance, fpr, recall, flagRate }, index) => ({
        models: [
          {
            rocAucInterval: { method: 'delong', standardError: Math.sqrt(variance) },
            operatingPoint: { fpr, fnr: 1 - recall, intervals: { recall: { method: 'wilson' } } },
            standing: index === 2 ? 'few' : undefined,
            versusReference:
              index === 1
                ? undefined
                : {
                    difference: rocAuc - base.rocAuc,
                    z: (rocAuc - base.rocAuc) / Math.sqrt(variance + base.variance),
                    flagRateRatio: flagRate / base.flagRate,
                    recallRatio: recall / base.recall,
                    fprRatio: fpr / base.fpr,
                  },
          },
        ],
      }))
      const mean = sum(own.map(({ rocAuc }) => rocAuc)) / 3
      const rocAuc = Math.sqrt(sum(own.map((each) => (each.rocAuc - mean) ** 2)) / 2)
      expectFigures(result, {
        groups,
        streamed: groups,
        models: [{ acrossGroups: { standardDeviation: { rocAuc } } }],
      })
      expect(
        result.warnings.filter((warning) =>
          warning.includes('In 1 group, a class has fewer than 30'),
        ),
      ).toHaveLength(1)
    },
  )

  test('a large group, or a reweighted one, has the interval of its rows alone', () => {
    const large = draw(random, ['large'], 30_000, 120_000)
    const { labels, scores } = {
      labels: large.map(({ label }) => Number(label)),
      scores: large.map(({ score }) => score),
    }
    const { rocAucInterval } = api.evaluate(labels, scores, { ci: 'delong' })
    const { groups } = api.evaluate([...labels, 0], [...scores, 0], {
      ci: 'delong',
      truePrevalence: 0.01,
      by: [...labels.map(() => 1), 2],
    })
    expectFigures(groups?.[0].models[0], { rocAucInterval })
    expect(Object.keys(groups?.[0] ?? {})).toEqual([
      'group',
      'rows',
      'positives',
      'negatives',
      'models',
    ])
  })

  test('with weights, the bootstrap gives intervals and the test against the reference', () => {
    const weighted = rows.map((row) => ({ ...row, weight: 2 }))
    const { groups } = studyOf(name, weighted, {
      weight: true,
      ci: 'bootstrap',
      replicates: 20,
      threshold: 0.5,
      referenceGroup: 'b',
    })
    const [a, b] = parts.map(byPairs)
    const versusReference = {
      difference: a.rocAuc - b.rocAuc,
      fprRatio: a.fpr / b.fpr,
    }
    const [model] = groups[0].models
    expectFigures(model, { versusReference })
    for (const { method, standardError } of [
      model.rocAucInterval,
      model.operatingPoint.intervals.recall,
      model.versusReference.interval,
    ])
      expect([method, standardError > 0]).toEqual(['bootstrap', true])
  })

  test('slicings come in turn, and a reference belongs to the one that has it', () => {
    const slicings = [
      { by: 'x:1,2', facets: [{ edges: [1, 2] }] },
      { by: 'p+q', facets: [{}, {}] },
    ]
    const crossed = [
      ...draw(random, [null, '["BR","app"]'], 9, 9),
      ...draw(random, [bandCode(2), '["BR",null]'], 20, 20),
      ...draw(random, [bandCode(0), '["BR",null]'], 3, 3),
    ]
    for (const referenceGroup of ['BR,app', 'BR+app', 'BR, app']) {
      const result = studyOf(name, crossed, { referenceGroup, groups: 'streamed' }, slicings)
      expect(result.streamed).toEqual(result.groups)
      expect(
        result.groups.map(({ by, keys, models }) => [by, keys, !!models[0].versusReference]),
      ).toEqual([
        ['x:1,2', ['under 1'], false],
        ['x:1,2', ['2 and over'], false],
        ['x:1,2', [null], false],
        ['p+q', ['BR', null], true],
        ['p+q', ['BR', 'app'], false],
      ])
      expectFigures(result, {
        slicings: [{ groups: 3 }, { groups: 2 }],
        models: [{ acrossGroups: { groups: 3 } }],
      })
    }
    expect(errorOf(() => studyOf(name, crossed, { referenceGroup: 'US' }, slicings))).toMatchObject(
      {
        code: 'INVALID_OPTION',
        message: expect.stringMatching(/matches no group.*"BR, app"/),
      },
    )
  })

  test('a short report keeps the marked groups and the reference, beside the largest or the last', () => {
    const many = Array.from({ length: 410 }, (_, index) => {
      const by = [`g${index}`, bandCode(index)]
      return index === 0
        ? draw(random, by, 12, 12, -3)
        : draw(random, by, 10, index === 1 ? 10 : 20)
    }).flat()
    const edges = Array.from({ length: 409 }, (_, edge) => edge + 1)
    const { groups } = studyOf(name, many, { groups: 'largest', referenceGroup: 'g1' }, [
      plain('g'),
      { by: 'x', facets: [{ edges }] },
    ])
    const names = groups.map(({ group }) => group)
    expect(names).toHaveLength(32 + 401)
    expect(names.slice(30, 34)).toEqual(['g0', 'g1', 'under 1', '10 to under 11'])
    expect(
      groups.filter(({ models }) => models[0].standing === 'worse').map(({ group }) => group),
    ).toEqual(['g0', 'under 1'])
  })

  const bins = { edges: [0, 1], weights: [5, 3, 2], rows: 10, effectiveRows: 10 }
  const groupBins = [new Map(['a', 'b', 'c', 'new'].map((name) => [name, [bins]]))]
  function psiByCounting(own: Row[]): number {
    const binOf = ({ score }: Row) => +(score > 0) + +(score > 1)
    const weights = [0, 1, 2].map((bin) =>
      sum(own.filter((row) => binOf(row) === bin).map(({ weight = 1 }) => weight)),
    )
    return stabilityOf(bins, { weights, rows: own.length, effectiveRows: own.length }).psi
  }

  test.each([undefined, true] as const)(
    'rows without labels count only in drift, with weight %s',
    (weight) => {
      const weigh = (own: Row[]) =>
        weight ? own.map((row) => ({ ...row, weight: 1 + random() })) : own
      const known = weigh(rows)
      const unknown = weigh(
        [...draw(random, ['b'], 50, 50), ...draw(random, ['new'], 0, 7)].map((row) => ({
          ...row,
          label: null,
        })),
      )
      const asked = { weight, threshold: 0.5, ci: weight ? undefined : ('delong' as const) }
      const all = [...known, ...unknown]
      const joined = studyOf(name, all, {
        ...asked,
        isJoined: true,
        referenceBins: [bins],
        groupBins,
      })
      const alone = studyOf(name, known, asked)
      expectFigures(joined.groups.slice(0, 3), alone.groups)
      expectFigures(joined.models[0].acrossGroups, alone.models[0].acrossGroups)
      expectFigures(joined.groups[3], {
        rows: 0,
        negatives: 0,
        models: [{ rocAuc: NaN, operatingPoint: null }],
      })
      expectFigures(
        joined.groups,
        Object.entries({ a: 0, b: 100, c: 0, new: 7 }).map(([group, unlabelled]) => ({
          group,
          unlabelled,
          models: [{ drift: { psi: psiByCounting(all.filter(({ by }) => by[0] === group)) } }],
        })),
      )
    },
  )

  test('without labels, a group has only its rows and its drift', () => {
    const result = studyOf(
      name,
      rows.map((row) => ({ ...row, label: 0 })),
      { hasNoLabels: true, referenceBins: [bins], groupBins },
    )
    const models = [
      { score: 'm', drift: { psi: psiByCounting(parts[0]), psiByChance: expect.any(Number) } },
    ]
    expect(result.groups[0]).toEqual({ group: 'a', by: 'g', keys: ['a'], rows: 150, models })
    expect(result.models[0]?.acrossGroups).toBeUndefined()
    expect(result.warnings.join()).not.toMatch(/group/)
  })
})

describe('simulations', () => {
  const alike = (
    random: Random,
    count: number,
    positives: number,
    negatives: number,
    shift?: number,
  ) =>
    Array.from({ length: count }, (_, group) =>
      draw(random, [`${group}`], positives, negatives, shift),
    ).flat()

  test.each([
    { positives: 40, least: 0.92, isWarned: false },
    { positives: 8, least: 0.86, isWarned: true },
  ])(
    '95% intervals cover at least $least with $positives positives',
    ({ positives, least, isWarned }) => {
      const { groups, warnings } = studyOf('wasm', alike(seededRandom(2), 1000, positives, 100), {
        ci: 'delong',
      })
      const covered = groups.filter(
        ({ models: [{ rocAucInterval: own }] }) => own && own.lower <= 0.8 && own.upper >= 0.8,
      )
      expect(covered.length / 1000).toBeGreaterThan(least)
      expect(covered.length / 1000).toBeLessThan(0.97)
      expect(warnings.join().includes('In 1,000 groups')).toBe(isWarned)
    },
  )

  test.each([0, SHIFT, 3])(
    'at most one study in 20 marks one of 20 identical groups, at a shift of %d',
    (shift) => {
      const random = seededRandom(3)
      const studies = Array.from({ length: 150 }, () =>
        studyOf('js', alike(random, 20, 10, 30, shift), { groups: 'largest' }),
      )
      expect(studies[0].groups).toHaveLength(20)
      const marking = studies.filter(({ groups }) =>
        groups.some(({ models }) => models[0].standing === 'worse'),
      )
      expect(marking.length / 150).toBeLessThanOrEqual(0.05)
    },
  )
})
