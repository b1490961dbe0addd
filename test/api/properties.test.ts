import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { type Api, backends } from '../support/backends.js'
import { expectClose } from '../support/close.js'
import {
  confusionColumns,
  type Point,
  pairwiseAuc,
  partialArea,
  pointsByDefinition,
  pointsBySorting,
  rankingFigures,
  type Sample,
} from '../support/oracle.js'
import { makeSample, type Recipe, shapeNames } from '../support/shapes.js'

const SEEDED = { seed: 20_240_229, numRuns: 200 }
const EVERY_POINT = { dropIntermediate: false }
const MAX_FPR = 0.3

const variants = [
  { float32: false, weighted: false },
  { float32: true, weighted: false },
  { float32: false, weighted: true },
  { float32: true, weighted: true },
]

const optionsOf = ({ weights }: Sample) => (weights ? { weights } : {})

/** Holds both backends to the oracle's points, and so to each other. */
function expectBackendsToMatch(sample: Sample, points: Point[]): void {
  const { labels, scores } = sample
  const options = optionsOf(sample)
  const figures = rankingFigures(points)
  const columns = confusionColumns(points)
  const raw = partialArea(points, MAX_FPR)
  const middle = points[points.length >> 1] as Point
  const { threshold } = middle
  for (const { name, api } of backends) {
    const report = api.evaluate(labels, scores, { ...options, threshold, maxFpr: MAX_FPR })
    expectClose(report, figures)
    expectClose(report.partialAuc, { raw })
    expectClose(report.operatingPoint, { ...middle })
    expectClose(api.confusionCurve(labels, scores, options), columns)

    // A figure asked for alone may take a shorter path than the full report.
    const rocAuc = api.rocAuc(labels, scores, options)
    const averagePrecision = api.averagePrecision(labels, scores, options)
    expectClose({ ...figures, rocAuc, averagePrecision }, figures)
    if (!sample.weights) {
      expect([rocAuc, report.rocAuc], name).toEqual([figures.rocAuc, figures.rocAuc])
    }
  }
}

function expectRecipeToMatch(recipe: Recipe): void {
  const sample = makeSample(recipe)
  try {
    expectBackendsToMatch(sample, pointsBySorting(sample))
  } catch (cause) {
    throw new Error(`Wrong result for ${JSON.stringify(recipe)}`, { cause })
  }
}

const anyScore = fc.oneof(
  fc.double({ noNaN: true }),
  fc.integer({ min: -3, max: 3 }),
  fc.constantFrom(0, -0, Infinity, -Infinity, Number.MIN_VALUE, -Number.MIN_VALUE),
)
const anyRow = fc.record({
  label: fc.constantFrom(0, 1),
  score: anyScore,
  weight: fc.integer({ min: 0, max: 30 }).map((tenths) => tenths / 10),
})
const anySample = fc
  .tuple(fc.array(anyRow, { minLength: 1, maxLength: 80, size: 'max' }), fc.boolean(), fc.boolean())
  .filter(([rows]) => rows.some((row) => row.weight > 0))
  .map(([rows, float32, weighted]): Sample => {
    const scores = rows.map((row) => row.score)
    return {
      labels: rows.map((row) => row.label),
      scores: float32 ? Float32Array.from(scores) : scores,
      weights: weighted ? rows.map((row) => row.weight) : undefined,
    }
  })
const anyShapedSample = fc
  .record({
    shape: fc.constantFrom(...shapeNames),
    rows: fc.integer({ min: 1, max: 300 }),
    seed: fc.nat(),
    float32: fc.boolean(),
    weighted: fc.boolean(),
  })
  .map(makeSample)

describe('both backends match the O(n²) definition', () => {
  it.each([
    { name: 'arbitrary rows', samples: anySample },
    { name: 'small samples of every shape', samples: anyShapedSample },
  ])('on $name', ({ samples }) => {
    const property = fc.property(samples as fc.Arbitrary<Sample>, (sample) => {
      const points = pointsByDefinition(sample)
      expectBackendsToMatch(sample, points)
      // The oracles check each other, since large samples rely on the quicker one alone.
      expectClose(rankingFigures(pointsBySorting(sample)), {
        ...rankingFigures(points),
        rocAuc: pairwiseAuc(sample),
      })
    })
    fc.assert(property, SEEDED)
  })
})

describe('both backends match the built-in sort', () => {
  it('at every size up to 70 rows', () => {
    for (let rows = 1; rows <= 70; rows++) {
      for (const variant of variants) expectRecipeToMatch({ shape: 'logits', rows, ...variant })
    }
  })

  // Windows, blocks, buckets and tables all change at powers of two.
  const exponents = Array.from({ length: 12 }, (_, index) => index + 7)
  it.each(exponents)('on either side of 2^%d rows', (exponent) => {
    for (const offset of [-1, 0, 1]) {
      const rows = 2 ** exponent + offset
      // The oracle is slow on the largest sizes, so there the variants take turns.
      const turn = (exponent + offset) % variants.length
      for (const variant of exponent <= 14 ? variants : variants.slice(turn, turn + 1)) {
        expectRecipeToMatch({ shape: 'standard', rows, ...variant })
      }
    }
  })

  it.each(shapeNames)('on scores shaped as: %s', (shape) => {
    for (const variant of variants) expectRecipeToMatch({ shape, rows: 3001, ...variant })
    // Enough rows for several buckets.
    const turn = 1 + (shapeNames.indexOf(shape) % 3)
    expectRecipeToMatch({ shape, rows: 140_001 })
    expectRecipeToMatch({ shape, rows: 70_001, ...variants[turn] })
  })

  // No cut can part equal scores, so these ties outgrow the most that is sorted at once.
  it.each(variants.slice(1, 3))('on a tie of over 2^18 rows, with %o', (variant) => {
    expectRecipeToMatch({ shape: 'all equal', rows: 2 ** 18 + 1, ...variant })
    expectRecipeToMatch({ shape: 'heavy ties among distinct values', rows: 600_000, ...variant })
  })
})

function everyCurve(api: Api, sample: Sample): Float64Array[] {
  return [api.rocCurve, api.prCurve, api.detCurve, api.confusionCurve].flatMap((curve) =>
    Object.values(curve(sample.labels, sample.scores, optionsOf(sample))),
  )
}

describe.each(backends)('$name', ({ api }) => {
  it('reads a whole-number weight as that many copies of the row', () => {
    const property = fc.property(anyShapedSample, ({ labels, scores }) => {
      const weights = Array.from(labels, (_, index) => (index + 1) % 4)
      const copies = (values: ArrayLike<number>) =>
        weights.flatMap((weight, index) => new Array<number>(weight).fill(values[index] as number))
      expect(api.rocCurve(labels, scores, { weights })).toEqual(
        api.rocCurve(copies(labels), copies(scores)),
      )
    })
    fc.assert(property, { ...SEEDED, numRuns: 50 })
  })

  it.each([100, 20_000])('leaves %d rows of input unchanged', (rows) => {
    for (const variant of variants) {
      const recipe: Recipe = { shape: 'signed zeros', rows, ...variant }
      const sample = makeSample(recipe)
      api.rocAuc(sample.labels, sample.scores, optionsOf(sample))
      everyCurve(api, sample)
      expect(sample).toEqual(makeSample(recipe))
    }
  })

  it('returns curves that own their memory', () => {
    const columns = everyCurve(api, makeSample({ shape: 'standard', rows: 500 }))
    const copies = columns.map((column) => column.slice())
    // A larger call overwrites any scratch memory, and may grow it.
    everyCurve(api, makeSample({ shape: 'logits', rows: 100_000, weighted: true }))
    expect(columns).toEqual(copies)
    expect(new Set(columns.map((column) => column.buffer)).size).toBe(columns.length)
    for (const column of columns) expect(column.buffer.byteLength).toBe(column.byteLength)
  })

  describe.each([4, 5, 50, 1000])('with maxPoints %d', (maxPoints) => {
    const shapes = ['standard', 'rare positives', 'heavy ties among distinct values'] as const
    const samples = shapes.flatMap((shape) => [
      makeSample({ shape, rows: 5000 }),
      makeSample({ shape, rows: 5000, weighted: true }),
    ])

    /** A curve's points as text, so that they can be looked up in another curve. */
    function pointsOf(curve: object): string[] {
      const columns: Float64Array[] = Object.values(curve)
      return Array.from(columns[0] ?? [], (_, at) => columns.map((column) => column[at]).join())
    }

    it.each(['rocCurve', 'prCurve', 'detCurve'] as const)('%s keeps true points', (curve) => {
      for (const sample of samples) {
        const { labels, scores } = sample
        const unthinned = { ...optionsOf(sample), ...(curve === 'rocCurve' && EVERY_POINT) }
        const all = pointsOf(api[curve](labels, scores, unthinned))
        const kept = pointsOf(api[curve](labels, scores, { ...optionsOf(sample), maxPoints }))
        const isKept = new Set(kept)
        expect(kept.length).toBeLessThanOrEqual(maxPoints)
        expect(kept).toEqual(all.filter((point) => isKept.has(point)))
        expect([kept[0], kept.at(-1)]).toEqual([all[0], all.at(-1)])
      }
    })

    it('leaves no ROC point far from a kept one', () => {
      const progress = ({ fpr, tpr }: { fpr: Float64Array; tpr: Float64Array }) =>
        fpr.map((rate, at) => rate + (tpr[at] as number))
      for (const sample of samples) {
        const options = { ...optionsOf(sample), ...EVERY_POINT }
        const all = progress(api.rocCurve(sample.labels, sample.scores, options))
        const kept = progress(api.rocCurve(sample.labels, sample.scores, { ...options, maxPoints }))
        const isNearKept = (point: number) =>
          kept.some((other) => Math.abs(other - point) <= 4 / (maxPoints - 2))
        expect(all.filter((point) => !isNearKept(point))).toHaveLength(0)
      }
    })
  })
})
